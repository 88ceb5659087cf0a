// The bar on top: the search box, the sections, and whether the page is live.
import { h, patch } from './dom.js';
import { draftName, listDrafts } from './drafts.js';
import { game } from './game.js';
import { holdSentence } from './holds.js';
import { navigate } from './navigation.js';
import { counted, formatCount } from './parts.js';
import { currentQuery, currentSteps, editUrl, hereWith, searchUrl } from './urls.js';

const CONNECTION_LABELS = {
  connecting: 'Connecting', live: 'Live', paused: 'Paused', locked: 'Locked', offline: 'Offline',
};

let connection = 'connecting';
// Enter was pressed before the results for the last letter had come.
let opensFirstResult = false;

function isSearching() {
  const [section, ...steps] = currentSteps();
  return !section || (section === 'assets' && steps.length < 2);
}

function search({ target }) {
  opensFirstResult = false;
  if (isSearching()) navigate(hereWith({ q: target.value, page: null }), { replace: true });
  else navigate(searchUrl({ q: target.value }));
  scrollTo(0, 0);
}

function openFirstResult() {
  opensFirstResult = isSearching() && document.getElementById('page').getAttribute('aria-busy') === 'true';
  const result = !opensFirstResult && document.querySelector('a.result');
  if (!result) return;
  result.focus();
  result.click();
}

function searchBox() {
  const submit = (event) => {
    event.preventDefault();
    openFirstResult();
  };
  return h('form.search', { role: 'search', onsubmit: submit },
    h('input', {
      id: 'search', type: 'search', placeholder: 'Search by key or tag', 'aria-label': 'Search assets',
      autocomplete: 'off', spellcheck: 'false', value: (isSearching() && currentQuery().q) || '', oninput: search,
    }),
    h('kbd', { 'aria-hidden': 'true' }, '/'));
}

function problemCount() {
  const severity = ['error', 'warning'].find((name) => game.counts?.[name]);
  const count = game.counts?.[severity];
  return severity && h('span.count', { class: severity, title: counted(count, severity) }, formatCount(count));
}

function sections() {
  const [open] = currentSteps();
  const link = (href, isOpen, ...label) => h('a', { href, 'aria-current': isOpen && 'page' }, label);
  return h('nav', { 'aria-label': 'Sections' },
    link('/', !open || ['assets', 'edit', 'files', 'new', 'rename', 'delete'].includes(open), 'Assets'),
    link('/tables', open === 'tables', 'Tables'),
    link('/problems', open === 'problems', 'Problems', problemCount()),
    link('/packs', open === 'packs', 'Packs'),
    link('/indexes', open === 'indexes', 'Indexes'),
    link('/history', open === 'history', 'History'),
    link('/deploy', open === 'deploy', 'Deploy'));
}

function strips() {
  const drafts = currentSteps()[0] === 'edit' ? [] : listDrafts();
  const hold = game.status && holdSentence(game.status);
  return [
    connection === 'offline' && h('p.strip.error', { role: 'alert' },
      'The daemon does not answer. This page may be out of date, and catches up when it is back.'),
    game.status?.reload_error &&
      h('p.strip.error', { role: 'alert' }, `The last reload failed: ${game.status.reload_error}`),
    hold && h('p.strip.warning.hold', { role: 'status' }, hold, h('a', { href: '/deploy' }, 'Review')),
    drafts.length > 0 && h('p.strip.note', 'Not saved yet:',
      drafts.map((draft) => h('a', { href: editUrl(draft), title: draft.pack }, draftName(draft)))),
  ];
}

export function drawBar() {
  patch(document.getElementById('bar'), [
    h('div.bar',
      h('a.brand', { href: '/', 'aria-label': 'assetd' },
        h('img', { src: '/console/icon.svg', alt: '' }), h('span', 'assetd')),
      searchBox(),
      sections(),
      h('span.connection',
        { class: connection, role: 'status', title: game.status && `Generation ${game.status.generation}` },
        CONNECTION_LABELS[connection])),
    strips(),
  ]);
  if (opensFirstResult) openFirstResult();
}

export function setConnection(state) {
  if (connection === state) return;
  connection = state;
  drawBar();
}
