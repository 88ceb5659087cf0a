// Search across the stores, a page at a time.
import { ask, given } from './api.js';
import { h } from './dom.js';
import { findStore, game } from './game.js';
import { media } from './media.js';
import { navigate } from './navigation.js';
import { badge, breakable, counted, packName, tab } from './parts.js';
import { addressUrl, hereWith, searchUrl } from './urls.js';

const PAGE_SIZE = 50;

function highlighted(key, words) {
  if (!words.length) return breakable(key);
  const pattern = new RegExp(`(${words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|')})`, 'i');
  return key.split(pattern).map((part, at) => (at % 2 ? h('mark', part) : breakable(part)));
}

const initials = (store) => store.match(/\p{Lu}/gu)?.slice(0, 2).join('') ?? store[0];

function result({ address, store, key, pack, icon, served, failed }, words) {
  return h('li', { key: address }, h('a.result', { href: addressUrl(address) },
    h('span.icon', { 'aria-hidden': 'true' }, icon ? media(icon) : initials(store)),
    h('span.name', h('span.key', highlighted(key, words)),
      failed && badge(served ? 'a layer fails' : 'failed', 'error')),
    h('span.store', store),
    packName(pack)));
}

/** As a list for a wide window, and as a menu for a narrow one. */
function storeChoice({ q, tag, store }) {
  const open = (store && findStore(store)?.name) || '';
  const stores = game.stores.filter(({ name, assets }) => assets || name === open);
  const choices = [{ name: '', assets: game.status.assets }, ...stores.sort((a, b) => a.name.localeCompare(b.name))];
  const url = (name) => searchUrl({ q, tag, store: name });
  const label = (name) => name || 'All stores';
  return {
    // Beside a search, a store's size would pass for its number of results.
    list: h('nav.stores', { 'aria-label': 'Stores' },
      choices.map(({ name, assets }) => tab(url(name), name === open, label(name), q || tag ? undefined : assets))),
    menu: h('select', { 'aria-label': 'Store', value: open, onchange: ({ target }) => navigate(url(target.value)) },
      choices.map(({ name }) => h('option', { key: name, value: name }, label(name)))),
  };
}

function render({ query, found }) {
  const { q = '', tag, store, after } = query;
  const words = q.split(' ').filter(Boolean);
  const stores = storeChoice(query);
  return h('div.search-page',
    h('section',
      h('div.title',
        h('h1', { 'aria-live': 'polite' }, counted(found.total, 'asset'), store && ` in ${store}`),
        stores.menu,
        tag && h('a.tag', { href: hereWith({ tag: null, after: null }), title: 'Remove this filter' }, `Tag ${tag} ×`),
        found.assets.length > 0 &&
          h('span.hint', h('kbd', '↓'), h('kbd', '↑'), ' to choose, ', h('kbd', 'Enter'), ' to open')),
      found.assets.length
        ? h('ul.results.card', found.assets.map((asset) => result(asset, words)))
        : h('div.empty', h('h2', 'Nothing found'),
          h('p', 'Each word must be part of the address, or a whole tag such as Type=Rock.')),
      h('nav.pager', { 'aria-label': 'Pages' },
        after && h('a.button', { key: 'first', href: hereWith({ after: null }) }, 'First'),
        found.next && h('a.button', { key: 'next', href: hereWith({ after: found.next }) }, 'Next'))),
    stores.list);
}

export function searchPage(storeInPath) {
  async function load({ q, tag, after, store = storeInPath }, signal) {
    const options = given({ TEXT: q, STORE: store, TAG: tag, AFTER: after });
    const found = await ask(['SEARCH', ...options, 'COUNT', PAGE_SIZE, 'FAILED'], signal);
    return { query: { q, tag, after, store }, found };
  }
  return { title: 'Assets', load, render };
}
