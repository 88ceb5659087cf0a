// Loads and draws the page that is open. A page is an object with:
//   title
//   key                   pages that share one keep their elements, and so the focus
//   load(query, signal)   which gives its data, and changes nothing
//   accept(data)          if it wants to know which data is about to be drawn
//   render(data)
//   salvage()             if it has something that must stay in sight when it cannot be loaded
import { needsToken, Refusal, Unreachable } from './api.js';
import { h, patch } from './dom.js';
import { game, isOtherState, loadGame } from './game.js';
import { wayBack } from './parts.js';
import { tokenForm } from './token-form.js';
import { currentQuery } from './urls.js';

const main = document.getElementById('page');

let shown = null;
let loading = null;
let hasMissedNews = false;
let isGameCurrent = false;
// The last load got no answer, or wanted a token.
let isBehind = false;
let loads = 0;

/** Grows with each load that brings a page its data. */
export const loadCount = () => loads;

/** For when the button that was pressed is about to go. */
export const focusPage = () => main.focus();

function failureView(error) {
  if (error.code === 'NOAUTH') return tokenForm('This daemon needs its token for reading too.', refresh, redraw);
  if (error.code === 'NOPERM') return tokenForm('This token may not read all that is shown here.', refresh, redraw);
  return h('div.empty', h('h1', 'This page cannot be shown'), h('p', error.message), wayBack());
}

export function redraw() {
  const { page, data, error } = shown;
  const content = error ? [failureView(error), page.salvage?.()] : data && page.render(data);
  // Until a new page has its data the last one stays, which is calmer than a blank.
  if (error || data) patch(main, h('div.page', { key: page.key }, content));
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
  isBehind = error instanceof Unreachable || needsToken(error);
  if (data) {
    loads++;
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

/** After a write, which may have changed the packs or what is held. */
export function reloadAll() {
  isGameCurrent = false;
  reload();
}

/** For each beat of the pulse. */
export function catchUp(state, status) {
  const isDue = status ? isBehind || isOtherState(status, game.status) : state === 'locked' && !needsToken(shown.error);
  if (isDue && !loading) refresh();
}

/** Without a page, it keeps the one that is open, and loads it for the new query. */
export function show(page, onDrawn) {
  if (page) shown = { page, onDrawn: shown?.onDrawn };
  shown.onDrawn = onDrawn ?? shown.onDrawn;
  document.title = `${shown.page.title} · assetd`;
  reload();
}
