// A store's index table, with its placeholders.
import { ask } from './api.js';
import { h } from './dom.js';
import { findStore, game, largestOf, placeholderOf } from './game.js';
import { navigate } from './navigation.js';
import { addressLink, badge, breakable, choice, filterBox, pageRange, pager, tab } from './parts.js';
import { hereWith, indexUrl } from './urls.js';

const PAGE_SIZE = 100;

const indexedStores = () => game.stores.filter(({ indexed }) => indexed);

function matcher(typed = '') {
  const text = typed.trim().toLowerCase();
  const number = /^#\d+$/.test(text) ? Number(text.slice(1)) : null;
  return ({ index, key }) =>
    (number === null ? key.toLowerCase().includes(text) || String(index) === text : index === number);
}

const storeChoice = (open) =>
  choice('Store', open, indexedStores().map(({ name }) => name), (name) => navigate(indexUrl(name)));

function row(store, { index, key, isPlaceholder }) {
  return h('tr', { key: index, class: isPlaceholder && 'gone' },
    h('td.rank', index),
    h('td', addressLink(`${store}:${key}`, { label: breakable(key) }),
      isPlaceholder && [badge('no value', 'warning'), h('span.hint', ` served by ${placeholderOf(store)}`)]));
}

function render({ store, table, onlyPlaceholders, rows, range }) {
  if (!store) {
    return h('div.empty', h('h1', 'No store has indexes'),
      h('p', 'A store gets them with ', h('code', 'indexed: true'), '.'));
  }
  return [
    h('div.title', h('h1', 'Indexes'), storeChoice(store), h('span.hint.last', 'Ledger ', h('code.place', table.id))),
    h('div.controls',
      h('nav.tabs', { 'aria-label': 'Rows' },
        tab(hereWith({ only: null, page: null }), !onlyPlaceholders, 'All', table.keys.length),
        tab(hereWith({ only: 'placeholders', page: null }), onlyPlaceholders, 'Placeholders',
          table.placeholders.length)),
      filterBox('Filter by key or #index')),
    rows.length
      ? h('div.card', h('table.indexes',
        h('thead', h('tr', h('th', 'Index'), h('th', 'Key'))), h('tbody', rows.map((each) => row(store, each)))))
      : h('div.empty', h('h2', 'No index matches')),
    pager(range),
  ];
}

export function indexPage(typedStore) {
  async function load(query, signal) {
    const store = typedStore ? findStore(typedStore)?.name ?? typedStore : largestOf(indexedStores())?.name;
    if (!store) return {};
    const table = await ask(['INDEX.TABLE', store], signal);
    const placeholders = new Set(table.placeholders);
    const onlyPlaceholders = query.only === 'placeholders';
    const matches = table.keys.map((key, index) => ({ index, key, isPlaceholder: placeholders.has(index) }))
      .filter(({ isPlaceholder }) => isPlaceholder || !onlyPlaceholders).filter(matcher(query.q));
    const range = pageRange(query, matches.length, PAGE_SIZE);
    return { store, table, onlyPlaceholders, range, rows: matches.slice(range.start, range.end) };
  }
  return { title: 'Indexes', key: 'indexes', load, render };
}
