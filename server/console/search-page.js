// Search across the stores, a page at a time.
import { ask, askAll, given, unlessRefused } from './api.js';
import { h } from './dom.js';
import { findStore, game, placeholderOf } from './game.js';
import { media } from './media.js';
import { navigate } from './navigation.js';
import {
  addressLink, badge, breakable, choice, counted, linkButton, notice, packName, pageRange, pager, tab,
} from './parts.js';
import { addressUrl, hereWith, newUrl, searchUrl, splitAddress, tableUrl } from './urls.js';

const PAGE_SIZE = 50;
const MOST_RESULTS = 2 ** 31 - 1;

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
    menu: choice('Store', open, choices.map(({ name }) => [name, label(name)]), (name) => navigate(url(name))),
  };
}

/** A number, or a key that is gone, is not among the assets that a search finds. */
async function findNumbers({ q = '', store }, found, signal) {
  const stores = game.stores.filter(({ name, indexed }) => indexed && (!store || name === findStore(store)?.name));
  const [, storeName, number] = /^([^\s#]*)#(\d{1,9})$/.exec(q.trim()) ?? [];
  if (number) {
    const asked = storeName ? stores.filter(({ name }) => name === findStore(storeName)?.name) : stores;
    const replies = await askAll(asked.map(({ name }) => ['ASSET.INFO', `${name}#${number}`]), signal);
    return replies.filter((info) => unlessRefused(info, null));
  }
  const key = q.trim();
  if (!key || found.total) return [];
  const numbers = await askAll(stores.map(({ name }) => ['INDEX.OF', `${name}:${key}`]), signal);
  return stores
    .map(({ name }, at) => ({ store: name, key, index: unlessRefused(numbers[at], null), placeholder: true }))
    .filter(({ index }) => index !== null);
}

const numberNotice = ({ store, key, index, placeholder }) => notice(placeholder ? 'warning' : 'note',
  `${store}#${index} is the number of `, addressLink(`${store}:${key}`),
  placeholder ? `, which has no value now. It is served by ${placeholderOf(store)}.` : '.');

function nothingFound({ q = '', store }) {
  const named = q.includes(':') && findStore(splitAddress(q)[0].trim());
  const key = (named ? splitAddress(q)[1] : q).trim();
  return h('div.empty', h('h2', 'Nothing found'),
    h('p', 'Each word must be part of the address, or of a whole tag such as Type=Rock.'),
    key && h('p', h('a.button.create', { href: newUrl({ store: named ? named.name : store, key }) }, `Create ${key}`)));
}

function render({ query, found, range, numbers }) {
  const { q = '', tag, store } = query;
  const words = q.split(' ').filter(Boolean);
  const stores = storeChoice(query);
  return h('div.search-page',
    h('section',
      h('div.title',
        h('h1', { 'aria-live': 'polite' }, counted(found.total, 'asset'), store && ` in ${store}`),
        stores.menu,
        tag && h('a.tag', { href: hereWith({ tag: null, page: null }), title: 'Remove this filter' }, `Tag ${tag} ×`),
        h('div.controls.last',
          found.assets.length > 0 &&
            h('span.hint', h('kbd', '↓'), h('kbd', '↑'), ' to choose, ', h('kbd', 'Enter'), ' to open'),
          store && linkButton('As a table', tableUrl(store)),
          linkButton('New asset', newUrl({ store })))),
      numbers.map(numberNotice),
      found.assets.length
        ? h('ul.results.card', found.assets.map((asset) => result(asset, words)))
        : nothingFound(query),
      pager(range)),
    stores.list);
}

export function searchPage(storeInPath) {
  async function load({ q, tag, page, store = storeInPath }, signal) {
    const query = { q, tag, store };
    const search = ({ start }) => ask(['SEARCH', ...given({ TEXT: q, STORE: store, TAG: tag, OFFSET: start }),
      'COUNT', PAGE_SIZE, 'FAILED'], signal);
    const asked = pageRange({ page }, MOST_RESULTS, PAGE_SIZE);
    let found = await search(asked);
    const range = pageRange({ page }, found.total, PAGE_SIZE);
    if (range.start !== asked.start) found = await search(range);
    return { query, found, range, numbers: await findNumbers(query, found, signal) };
  }
  return { title: 'Assets', key: 'search', load, render };
}
