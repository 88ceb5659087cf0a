// The keys that work on every page.

function moveAmongResults(event, search) {
  const stops = [search, ...document.querySelectorAll('a.result')];
  const at = stops.indexOf(event.target);
  const step = event.key === 'ArrowDown' ? 1 : -1;
  // From the page itself, as after following a link, down leads to the first result.
  const next = at >= 0 ? stops[at + step] : event.target.id === 'page' && step > 0 && stops[1];
  if (!next) return;
  event.preventDefault();
  next.focus();
}

// On a layout without Latin letters, it goes by the key's place.
const isSaveKey = ({ key = '', code, ctrlKey, metaKey, altKey }) =>
  (ctrlKey || metaKey) && !altKey && (/^[a-z]$/i.test(key) ? key.toLowerCase() === 's' : code === 'KeyS');

export function handleKey(event) {
  const save = isSaveKey(event) && document.querySelector('[aria-keyshortcuts="Control+S"]');
  if (save) {
    event.preventDefault();
    save.click();
  }
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const search = document.getElementById('search');
  if (event.key === '/' && !event.target.matches('input, textarea, select')) {
    event.preventDefault();
    search.focus();
    search.select();
  } else if (event.key === 'ArrowDown' || event.key === 'ArrowUp') {
    moveAmongResults(event, search);
  }
}
