// Where the user was in each entry of the tab's history: the scroll, the folds, the focus and the caret.
import { elementAt, pathOf } from './dom.js';
import { saveFolds } from './folds.js';
import { store, stored } from './storage.js';

const STORAGE_KEY = 'places';
// A browser's history is no longer.
const PLACES_KEPT = 50;

const places = new Map(stored(STORAGE_KEY));

export const findPlace = (entry) => places.get(entry);

export function keepPlace(entry) {
  const { activeElement } = document;
  const scrolled = [...document.querySelectorAll('#page :is(pre, textarea, .layers, .wide)')]
    .filter(({ scrollTop, scrollLeft }) => scrollTop || scrollLeft);
  const area = document.querySelector('textarea');
  places.delete(entry);
  places.set(entry, {
    scroll: scrollY,
    folds: saveFolds(),
    focus: pathOf(activeElement),
    caret: area && [area.selectionStart, area.selectionEnd],
    boxes: scrolled.map((box) => [pathOf(box), box.scrollLeft, box.scrollTop]),
  });
  if (places.size > PLACES_KEPT) places.delete(places.keys().next().value);
}

/** For a reload. They are not stored sooner, and so take no room that a draft needs. */
export const storePlaces = () => store(STORAGE_KEY, [...places]);

/** Once the page is drawn. Without a place, it goes to the page's start. */
export function goToPlace({ scroll = 0, focus, caret, boxes = [] } = {}) {
  const focused = focus && elementAt(focus);
  if (caret) document.querySelector('textarea')?.setSelectionRange(...caret);
  // Where the link that had the focus is gone or out of sight, Tab should go on from the page's start.
  const start = document.activeElement.matches('body, .pager a') ? document.getElementById('page') : null;
  (focused || start)?.focus({ preventScroll: true });
  for (const [path, left, top] of boxes) elementAt(path)?.scrollTo(left, top);
  scrollTo(0, scroll);
}
