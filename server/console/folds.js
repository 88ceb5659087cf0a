// What the user has opened on a page. It outlives the page's data, so a live update closes nothing.
import { h } from './dom.js';
import { formatCount } from './parts.js';
import { redraw } from './screen.js';

const TEXT_STEP = 20000;

export class Folds {
  #open = new Map();
  #limits = new Map();

  /** `atFirst` counts only the first time. */
  isOpen(id, atFirst = false) {
    if (!this.#open.has(id)) this.#open.set(id, atFirst);
    return this.#open.get(id);
  }

  /** The props of a button that opens and closes it. */
  toggler(id, afterwards = redraw) {
    const onclick = () => {
      this.#open.set(id, !this.isOpen(id));
      afterwards();
    };
    return { type: 'button', 'aria-expanded': String(this.isOpen(id)), onclick };
  }

  /** The start of an array or a string, and a button for more of it if there is more. */
  take(id, whole, first, step = 200) {
    const limit = this.#limits.get(id) ?? first;
    const onclick = () => {
      this.#limits.set(id, limit + step);
      redraw();
    };
    const rest = whole.length - limit;
    const button = rest > 0 && h('button.more', { type: 'button', onclick }, `Show more (${formatCount(rest)} left)`);
    return [whole.slice(0, limit), button];
  }

  text(id, text, first) {
    return this.take(id, text, first, TEXT_STEP);
  }

  list(id, items, first, view) {
    const [some, more] = this.take(id, items, first);
    return [some.map(view), more];
  }
}
