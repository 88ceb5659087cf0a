// Small pieces that many views use.
import { h } from './dom.js';
import { findStore, packRank } from './game.js';
import { navigate } from './navigation.js';
import { addressUrl, currentQuery, FILE_PREFIX, hereWith, packUrl, splitAddress } from './urls.js';

// Neighbours in the load order get hues far apart, and none is the red of errors.
const HUES = [255, 160, 65, 315, 205, 115, 350, 285, 180, 90, 230, 140];

export const formatCount = (count) => count.toLocaleString('en');

export const counted = (count, noun, plural = `${noun}s`) => `${formatCount(count)} ${count === 1 ? noun : plural}`;

export const clipped = (text, length) => (text.length > length ? `${text.slice(0, length)}…` : text);

/** The props that give an element a pack's colour. The built-ins are grey. */
export function packColour(name) {
  const rank = packRank(name);
  return { '--hue': HUES[Math.max(rank, 0) % HUES.length], '--chroma': rank < 0 ? 0 : 1 };
}

export const packName = (name) => h('span.pack', { ...packColour(name), title: name }, name);

export const packLink = (name) =>
  (packRank(name) < 0 ? packName(name) : h('a.pack', { ...packColour(name), href: packUrl(name), title: name }, name));

export const badge = (label, tone, title) => h('span.badge', { class: tone, title }, label);

/** Lets a long name wrap between its words. */
export const breakable = (name) => name.split(/(?<=[/_])|(?=\.[A-Z])/).map((word) => [word, h('wbr')]);

function addressLabel(address) {
  const cut = (address.startsWith(FILE_PREFIX) ? address.lastIndexOf('/') : address.indexOf(':')) + 1;
  return [h('span.crumb', breakable(address.slice(0, cut))), breakable(address.slice(cut))];
}

/** Null for what has no page, such as a translation. */
export const pageOfAddress = (address) =>
  (address.startsWith(FILE_PREFIX) || findStore(splitAddress(address)[0]) ? addressUrl(address) : null);

export const addressLink = (address, { label = addressLabel(address), missing = false } = {}) => h('a.address',
  { href: pageOfAddress(address), class: missing && 'missing', title: missing && `${address} is missing` }, label);

/** `file:line:column`, which editors can open, and one click selects. */
export const filePlace = ({ file, line, column }) =>
  file && h('code.place', breakable([file, line, column].filter(Boolean).join(':')));

export const notice = (tone, ...content) => h('div.notice', { class: tone }, content);

export const button = (label, onclick) => h('button.button', { key: label, type: 'button', onclick }, label);

/** It stays in the order of Tab while it is off, so that it keeps the focus. */
export const mainButton = (label, isOn, onclick, props = {}) => h('button.button.primary',
  { type: 'button', 'aria-disabled': String(!isOn), onclick: isOn ? onclick : null, ...props }, label);

export const linkButton = (label, href) => h('a.button', { key: label, href }, label);

export const wayBack = () => h('p', h('a', { href: '/' }, 'Search the assets'));

/** `choices` are names, or pairs of a value and its label. */
export const choice = (label, value, choices, onChoice) =>
  h('select', { 'aria-label': label, value, onchange: ({ target }) => onChoice(target.value) },
    choices.map((each) => (Array.isArray(each) ? each : [each, each]))
      .map(([option, text]) => h('option', { key: option, value: option }, text)));

/** Such as "Rename Block:Stone". */
export const verbTitle = (verb, address) =>
  h('div.title', h('h1', h('span.crumb', `${verb} `), addressLink(address)));

export const timeOf = (time) =>
  h('time', { datetime: time, title: time },
    new Date(time).toLocaleString([], { dateStyle: 'medium', timeStyle: 'medium' }));

export const card = (title, aside, ...content) =>
  h('section.card', { key: title, 'aria-label': title }, h('header', h('h2', title), aside), content);

/** From pairs of a term and its content. Those with no content are left out. */
export const facts = (pairs) => h('dl.facts', pairs.map(([term, content]) =>
  content && h('div', { key: term }, h('dt', term), h('dd', content))));

export const tab = (href, isOpen, label, count) =>
  h('a.tab', { key: label, href, 'aria-current': isOpen && 'true' },
    h('span', label), count !== undefined && h('small', formatCount(count)));

/** Edits the URL's `q`. */
export const filterBox = (label) => h('input.filter', {
  type: 'search', placeholder: label, 'aria-label': label, spellcheck: 'false', value: currentQuery().q ?? '',
  oninput: ({ target }) => navigate(hereWith({ q: target.value, page: null }), { replace: true }),
});

/** The part of a list that the URL's `page` asks for, or the last page if the list has shrunk. */
export function pageRange(query, total, size) {
  const last = Math.max(Math.ceil(total / size), 1);
  const number = Math.min(Math.max(parseInt(query.page, 10) || 1, 1), last);
  return { number, last, total, start: (number - 1) * size, end: Math.min(number * size, total) };
}

export function pager({ number, last, total, start, end }) {
  const link = (label, page) => page !== number && page >= 1 && page <= last &&
    linkButton(label, hereWith({ page }));
  return last > 1 && h('nav.pager', { 'aria-label': 'Pages' },
    h('span', `${formatCount(start + 1)}–${formatCount(end)} of ${formatCount(total)}`),
    link('First', 1), link('Previous', number - 1), link('Next', number + 1), link('Last', last));
}

/** The daemon's cursors lead only onward, so the URL keeps those of all pages so far. */
const cursorsOf = (query) => query.cursors?.split('\n') ?? [];

export const cursorOption = (query) => (query.cursors ? ['CURSOR', cursorsOf(query).at(-1)] : []);

export function cursorPager(query, next) {
  const link = (label, cursors) => linkButton(label, hereWith({ cursors: cursors.join('\n') }));
  const passed = cursorsOf(query);
  return h('nav.pager', { 'aria-label': 'Pages' },
    passed.length > 0 && [link('First', []), link('Previous', passed.slice(0, -1))],
    next && link('Next', [...passed, next]));
}
