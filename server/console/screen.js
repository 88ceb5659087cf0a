// Loads and draws the page that is open. A page is an object with:
//   title
//   load(query, signal)   which gives its data, and changes nothing
//   accept(data)          if it wants to know which data is about to be drawn
//   render(data)
import { Refusal, Unreachable } from './api.js';
import { h, patch } from './dom.js';
import { loadGame } from './game.js';
import { tokenForm } from './token-form.js';
import { currentQuery } from './urls.js';

const main = document.getElementById('page');

let shown = null;
let pagesShown = 0;
let loading = null;
let hasMissedNews = false;
let isGameCurrent = false;

function failureView(error) {
  if (error.code === 'NOAUTH') return tokenForm('This daemon needs its token for reading too.', refresh, redraw);
  if (error.code === 'NOPERM') return tokenForm(error.message, refresh, redraw);
  return h('div.empty', h('h1', 'This page cannot be shown'), h('p', error.message));
}

export function redraw() {
  const { page, key, data, error } = shown;
  // Until a new page has its data the last one stays, which is calmer than a blank.
  if (error || data) patch(main, h('div.page', { key }, error ? failureView(error) : page.render(data)));
  main.setAttribute('aria-busy', Boolean(loading));
  document.dispatchEvent(new Event('redraw'));
}

async function fetchData(page, signal) {
  if (!isGameCurrent) {
    await loadGame(signal);
    isGameCurrent = !hasMissedNews;
  }
  return page.load(currentQuery(), signal);
}

/** Asks again at once. The answer that was awaited is dropped, so it cannot replace a newer one. */
export async function reload() {
  loading?.abort();
  const { signal } = (loading = new AbortController());
  hasMissedNews = false;
  main.setAttribute('aria-busy', true);
  const { data, error } = await fetchData(shown.page, signal).then((data) => ({ data }), (error) => ({ error }));
  if (signal.aborted) return;
  loading = null;
  if (data) {
    shown.page.accept?.(data);
    Object.assign(shown, { data, error: null });
  } else if (!(error instanceof Unreachable && shown.data)) {
    shown.error = error;
    if (!(error instanceof Refusal || error instanceof Unreachable)) reportError(error);
  }
  redraw();
  shown.onDrawn?.();
  shown.onDrawn = null;
  if (hasMissedNews) reload();
}

/** For news from the daemon. It lets a load finish first, or a run of commits would starve the page. */
export function refresh() {
  isGameCurrent = false;
  if (loading) hasMissedNews = true;
  else reload();
}

/** Without a page, it keeps the one that is open, with its folds, and loads it for the new query. */
export function show(page, onDrawn) {
  if (page) shown = { page, key: ++pagesShown };
  shown.onDrawn = onDrawn;
  document.title = `${shown.page.title} · assetd`;
  reload();
}
