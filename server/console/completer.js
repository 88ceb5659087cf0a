// The list of members and keys that opens at the caret of the text area.
import { Refusal, Unreachable } from './api.js';
import { h } from './dom.js';
import { redraw } from './screen.js';

const TYPING_PAUSE_MS = 60;
const OFFERS_SHOWN = 50;
const LINE_PX = 20;
const LIST = { width: 420, height: 260 };

const lineBefore = ({ value, selectionStart }) => value.slice(0, selectionStart).split('\n').pop();

const isInString = (area) => lineBefore(area).replace(/\\./g, '').split('"').length % 2 === 0;

/** Below the caret, or above it where the window ends. The font has one width. */
function placeAtCaret(area) {
  const box = area.getBoundingClientRect();
  const { font, paddingLeft } = getComputedStyle(area);
  const ruler = Object.assign(document.createElement('canvas').getContext('2d'), { font });
  const x = box.left + parseFloat(paddingLeft) - area.scrollLeft +
    ruler.measureText(lineBefore(area).replaceAll('\t', '    ')).width;
  const y = box.top + parseFloat(paddingLeft) - area.scrollTop +
    area.value.slice(0, area.selectionStart).split('\n').length * LINE_PX;
  const isAbove = y + LIST.height > innerHeight && y > LIST.height;
  return {
    class: isAbove && 'above',
    '--x': `${Math.max(Math.min(x, innerWidth - LIST.width - LINE_PX), 0)}px`,
    '--y': `${isAbove ? y - LINE_PX : y}px`,
  };
}

export class Completer {
  #askForOffers;
  #timer;
  #asking = null;
  // The daemon's answer, with the `text` and `caret` that it is for.
  #found = null;
  #chosen = -1;

  /** `askForOffers` gets the text before the caret, that after it, and a signal. */
  constructor(askForOffers) {
    this.#askForOffers = askForOffers;
  }

  #stopAsking() {
    clearTimeout(this.#timer);
    this.#asking?.abort();
  }

  #close() {
    this.#stopAsking();
    if (!this.#found) return;
    this.#found = null;
    redraw();
  }

  /** A list that opens by itself has nothing chosen, so that Enter still makes a new line. */
  async #open(area, isAskedFor) {
    this.#stopAsking();
    const { signal } = (this.#asking = new AbortController());
    const { value: text, selectionStart: caret } = area;
    const answer = await this.#askForOffers(text.slice(0, caret), text.slice(caret), signal).catch((error) => {
      if (!(signal.aborted || error instanceof Refusal || error instanceof Unreachable)) throw error;
      return { offers: [], complaint: error.message };
    });
    if (signal.aborted) return;
    const label = this.#found?.offers[this.#chosen]?.label;
    this.#found = answer.offers.length || isAskedFor ? { ...answer, text, caret, place: placeAtCaret(area) } : null;
    const kept = answer.offers.slice(0, OFFERS_SHOWN).findIndex((offer) => offer.label === label);
    this.#chosen = (isAskedFor || label !== undefined) && answer.offers.length ? Math.max(kept, 0) : -1;
    redraw();
  }

  async #accept(area, label) {
    // The list stays in sight while the next is on its way.
    if (this.#found.text !== area.value) await this.#open(area, false);
    const offer = this.#found?.offers.find((each) => each.label === label);
    if (!offer) return;
    const { caret, replaces_before: before, replaces_after: after } = this.#found;
    const [lead, blank] = offer.inserts;
    const start = caret - before.length;
    area.setSelectionRange(start, caret + after.length);
    // Unlike setting the value, this can be undone.
    document.execCommand('insertText', false, offer.inserts.join(''));
    area.setSelectionRange(start + lead.length, start + lead.length + blank.length);
    this.#close();
    if (isInString(area)) this.#open(area, false);
  }

  #move(step) {
    const count = Math.min(this.#found.offers.length, OFFERS_SHOWN);
    this.#chosen = (Math.max(this.#chosen, step > 0 ? -1 : 0) + step + count) % count;
    redraw();
    document.getElementById(`offer-${this.#chosen}`).scrollIntoView({ block: 'nearest' });
  }

  onInput({ target, inputType, data }) {
    const goesOn = inputType === 'insertText' ? data?.length === 1 : inputType?.startsWith('delete') && this.#found;
    if (!goesOn || !isInString(target)) {
      this.#close();
      return;
    }
    this.#stopAsking();
    this.#timer = setTimeout(() => this.#open(target, false), TYPING_PAUSE_MS);
  }

  /** Returns whether the key was the list's. */
  takeKey({ key, ctrlKey, shiftKey, target }) {
    const offers = this.#found?.offers ?? [];
    if (key === ' ' && ctrlKey) {
      this.#open(target, true);
    } else if (offers.length && (key === 'ArrowDown' || key === 'ArrowUp')) {
      this.#move(key === 'ArrowDown' ? 1 : -1);
    } else if (offers.length && ((key === 'Tab' && !shiftKey) || (key === 'Enter' && this.#chosen >= 0))) {
      this.#accept(target, offers[Math.max(this.#chosen, 0)].label);
    } else {
      if (/^(Escape|Arrow.*|Home|End|Page.*)$/.test(key)) this.#close();
      return false;
    }
    return true;
  }

  /** For the text area. */
  props() {
    const close = () => this.#close();
    return {
      'aria-autocomplete': 'list', 'aria-controls': this.#found && 'offers',
      'aria-activedescendant': this.#found && this.#chosen >= 0 && `offer-${this.#chosen}`,
      onblur: close, onmousedown: close, onwheel: close,
    };
  }

  view() {
    if (!this.#found) return null;
    const { offers, truncated, complaint, place } = this.#found;
    const option = ({ label, detail }, at) => h('li', {
      key: label, id: `offer-${at}`, role: 'option', 'aria-selected': String(at === this.#chosen),
      onclick: () => this.#accept(document.getElementById('source'), label),
    }, h('code', label), h('small', detail));
    const hasMore = truncated || offers.length > OFFERS_SHOWN;
    const footer = complaint ?? offers[this.#chosen]?.documentation ??
      (offers.length ? hasMore && 'Type on to see others.' : 'Nothing is known to fit here.');
    // The text area keeps the focus.
    return h('div.offers', { ...place, onmousedown: (event) => event.preventDefault() },
      h('ul', { id: 'offers', role: 'listbox', tabindex: -1, 'aria-label': 'Completions' },
        offers.slice(0, OFFERS_SHOWN).map(option)),
      footer && h('p.hint', { role: 'status' }, footer));
  }
}
