// Moves between URLs without loading the document again.

let onArrival;

/** With `replace` it makes no entry in the history, and leaves the scroll and the focus alone: for typing. */
export function navigate(url, { replace = false } = {}) {
  if (replace) {
    history.replaceState(history.state, '', url);
    onArrival(null);
    return;
  }
  history.replaceState({ scroll: scrollY }, '');
  history.pushState(null, '', url);
  onArrival(0);
}

function followLink(event) {
  const link = event.target.closest('a[href^="/"]');
  if (!link || event.button || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  navigate(link.href, { replace: link.href === location.href });
}

/** `listener` gets how far to scroll once the page is drawn, or null. */
export function startNavigation(listener) {
  onArrival = listener;
  history.scrollRestoration = 'manual';
  document.addEventListener('click', followLink);
  addEventListener('popstate', () => onArrival(history.state?.scroll ?? 0));
  addEventListener('pagehide', () => history.replaceState({ scroll: scrollY }, ''));
  onArrival(history.state?.scroll ?? 0);
}
