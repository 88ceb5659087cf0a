// What the user has opened on the page. It outlives the page's data, so a live update closes nothing.
import { h } from './dom.js';
import { formatCount } from './parts.js';
import { redraw } from './screen.js';

const TEXT_STEP = 20000;

let open = new Map();
let limits = new Map();

export const folds = {
  /** `atFirst` counts only the first time. */
  isOpen(id, atFirst = false) {
    if (!open.has(id)) open.set(id, atFirst);
    return open.get(id);
  },

  /** The props of a button that opens and closes it. */
  toggler(id, afterwards = redraw) {
    const onclick = () => {
      open.set(id, !folds.isOpen(id));
      afterwards();
    };
    return { type: 'button', 'aria-expanded': String(folds.isOpen(id)), onclick };
  },

  /** What follows the prefix, in the ids of those that are open. */
  openUnder: (prefix) =>
    [...open].filter(([id, isOpen]) => isOpen && id.startsWith(prefix)).map(([id]) => id.slice(prefix.length)),

  /** The start of an array or a string, and a button for more of it if there is more. */
  take(id, whole, first, step = 200) {
    const limit = limits.get(id) ?? first;
    const onclick = () => {
      limits.set(id, limit + step);
      redraw();
    };
    const rest = whole.length - limit;
    const button = rest > 0 && h('button.more', { type: 'button', onclick }, `Show more (${formatCount(rest)} left)`);
    return [whole.slice(0, limit), button];
  },

  text: (id, text, first) => folds.take(id, text, first, TEXT_STEP),

  list(id, items, first, view) {
    const [some, more] = folds.take(id, items, first);
    return [some.map(view), more];
  },
};

export const saveFolds = () => ({ open: [...open], limits: [...limits] });

/** Without `saved`, all are as at first. */
export function restoreFolds(saved) {
  open = new Map(saved?.open);
  limits = new Map(saved?.limits);
}
