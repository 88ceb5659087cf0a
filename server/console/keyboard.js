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

export function handleKey(event) {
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
