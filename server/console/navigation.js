// Moves between URLs without loading the document again.
import { findPlace, goToPlace, keepPlace, storePlaces } from './places.js';

let onArrival;
let entry;
// Until then, what is on the screen belongs to another entry of the history.
let isDrawn = false;

const newEntry = () => `${Date.now()} ${Math.random()}`;

function leave() {
  if (isDrawn) keepPlace(entry);
}

function arrive() {
  if (!history.state?.entry) history.replaceState({ entry: newEntry() }, '');
  ({ entry } = history.state);
  isDrawn = false;
  const place = findPlace(entry);
  onArrival(place, () => {
    isDrawn = true;
    goToPlace(place);
  });
}

/** With `replace` it makes no entry in the history, and leaves the scroll and the focus alone: for typing. */
export function navigate(url, { replace = false } = {}) {
  if (replace) {
    history.replaceState(history.state, '', url);
    onArrival();
    return;
  }
  leave();
  history.pushState(null, '', url);
  arrive();
}

function followLink(event) {
  const link = event.target.closest('a[href^="/"]');
  if (!link || event.button || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  navigate(link.href, { replace: link.href === location.href });
}

/** `listener` gets the place that the user comes back to, and what to call once the page is drawn. Each if any. */
export function startNavigation(listener) {
  onArrival = listener;
  history.scrollRestoration = 'manual';
  document.addEventListener('click', followLink);
  addEventListener('popstate', () => {
    leave();
    arrive();
  });
  addEventListener('pagehide', () => {
    leave();
    storePlaces();
  });
  arrive();
}
