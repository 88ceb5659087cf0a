// A store as a table, with chosen fields as columns, and a filter as in FIND.
import { ask, askAll, askOrRefusal, Refusal } from './api.js';
import { h } from './dom.js';
import { folds } from './folds.js';
import { findStore, game, largestOf } from './game.js';
import { Numeral, oneLine } from './json.js';
import { navigate } from './navigation.js';
import { addressLink, badge, breakable, choice, counted, notice, pageRange, pager } from './parts.js';
import { hereWith, tableUrl } from './urls.js';

const PAGE_SIZE = 100;
const SAMPLED = 40;
const SAMPLED_DEPTH = 3;
const COLUMNS_AT_FIRST = 4;
const SUGGESTED = 300;
const CELL_CHARACTERS = 80;
// Sorts by the key. No path is written so.
const KEY = '*key';

function stepTo(path, name) {
  if (!/^[A-Za-z_]\w*$/.test(name)) return `${path}[${JSON.stringify(name)}]`;
  return path ? `${path}.${name}` : name;
}

function* pathsIn(value, path = '', depth = 0) {
  if (!(value instanceof Map) || depth === SAMPLED_DEPTH) yield { path, isBrief: oneLine(value).length < 30 };
  else for (const [name, member] of value) yield* pathsIn(member, stepTo(path, name), depth + 1);
}

/** The fields of the store's first assets, the commonest first. */
async function sampleFields(store, signal) {
  const { assets } = await ask(['SEARCH', 'STORE', store, 'COUNT', SAMPLED], signal);
  const values = await askAll(assets.map(({ address }) => ['GET', address]), signal);
  const found = values.filter((value) => value instanceof Map).flatMap((value) => [...pathsIn(value)]);
  return [...Map.groupBy(found, ({ path }) => path)].sort(([, a], [, b]) => b.length - a.length).slice(0, SUGGESTED)
    .map(([path, uses]) => ({ path, isBrief: uses.every(({ isBrief }) => isBrief) }));
}

/** Numbers come before texts, and a row that lacks the field is last either way. */
function sorted(rows, { sort = KEY, descending }) {
  const { compare } = new Intl.Collator('en', { numeric: true });
  const sign = descending ? -1 : 1;
  if (sort === KEY) return descending ? rows.toReversed() : rows;
  const weigh = (value) => (value instanceof Numeral ? Number(value.digits) : oneLine(value));
  const order = (a, b) => compare(typeof a, typeof b) || (typeof a === 'number' ? a - b : compare(a, b));
  const { true: having = [], false: lacking = [] } = Object.groupBy(rows, ({ values }) => values.has(sort));
  return [...having.map((row) => [weigh(row.values.get(sort)), row]).sort(([a], [b]) => sign * order(a, b))
    .map(([, row]) => row), ...lacking];
}

// A path may hold any other mark. The last one keeps an empty list in the URL.
const withFields = (fields, more) => hereWith({ fields: `${fields.join('\n')}\n`, ...more });

function heading(field, { query, fields }) {
  const isSorted = (query.sort ?? KEY) === field;
  const direction = query.descending ? 'descending' : 'ascending';
  const href = hereWith({ sort: field, descending: isSorted && !query.descending && '1', page: null });
  return h('th', { key: field, scope: 'col', 'aria-sort': isSorted && direction },
    h('a', { href, title: 'Sort by this' }, field === KEY ? 'Key' : field),
    field !== KEY && h('a.remove', {
      href: withFields(fields.filter((each) => each !== field), isSorted && { sort: null, descending: null }),
      'aria-label': `Remove the column ${field}`,
    }, '×'));
}

function row({ key, stale, values }, { store, fields }) {
  const cell = (field) => (values.has(field)
    ? h('code', folds.text(`cell ${key} ${field}`, oneLine(values.get(field)), CELL_CHARACTERS))
    : h('span.hint', { title: 'It has no such field' }, '–'));
  return h('tr', { key },
    h('th', { scope: 'row' }, addressLink(`${store}:${key}`, { label: breakable(key) }),
      stale && badge('stale', 'warning', 'This is its last good value')),
    fields.map((field) => h('td', { key: field }, cell(field))));
}

function tableView(data) {
  const { table, fields, rows, range, query } = data;
  const unseen = fields.filter((field) => table.rows.every(({ values }) => !values.has(field)));
  return [
    table.failed > 0 && notice('warning', `${counted(table.failed, 'asset')} with no value could not be searched.`),
    table.rows.length > 0 && unseen.length > 0 &&
      notice('note', `No row has ${unseen.join(', ')}. Names must match in case.`),
    h('p.hint', { role: 'status' }, `${counted(table.rows.length, 'row')} of ${counted(table.searched, 'asset')}`),
    h('div.card.wide', h('table.grid.assets',
      h('thead', h('tr', [KEY, ...fields].map((field) => heading(field, data)))),
      h('tbody', rows.map((each) => row(each, data))))),
    !rows.length && query.filter && h('p.hint', 'A misspelt name in the filter finds nothing, and gives no error.'),
    pager(range),
  ];
}

function forms({ query, fields, sample }, typed) {
  const box = (name, label, props) => h('input', {
    name, 'aria-label': label, autocomplete: 'off', spellcheck: 'false', ...props,
    oninput: ({ target }) => Object.assign(typed, { [name]: target.value }),
  });
  const submitter = (name, urlFor) => (event) => {
    event.preventDefault();
    const url = urlFor(event.target.elements[name].value.trim());
    delete typed[name];
    navigate(url, { replace: true });
  };
  return h('div.controls.table-forms',
    h('form.controls', { key: 'filter', onsubmit: submitter('filter', (filter) => hereWith({ filter, page: null })) },
      box('filter', 'Filter',
        { placeholder: "@.MaxStack > 10 && @.Quality == 'Rare'", value: typed.filter ?? query.filter ?? '' }),
      h('button.button', 'Filter')),
    h('form.controls', {
      key: 'column', onsubmit: submitter('column', (field) => withFields([...new Set([...fields, field])])),
    },
    box('column', 'A field to add', { placeholder: 'Drops[0].Item', list: 'fields', value: typed.column ?? '' }),
    h('datalist', { id: 'fields' }, sample.map(({ path }) => h('option', { key: path }, path))),
    h('button.button', 'Add column')));
}

export function tablePage(typedStore) {
  // What is in the boxes and not yet sent.
  const typed = {};

  async function load(query, signal) {
    const store = typedStore ? findStore(typedStore)?.name ?? typedStore : largestOf(game.stores)?.name;
    if (!store) return {};
    const sample = await sampleFields(store, signal);
    const fields = query.fields?.split('\n').filter(Boolean) ??
      sample.filter(({ isBrief }) => isBrief).slice(0, COLUMNS_AT_FIRST).map(({ path }) => path);
    const table = await askOrRefusal(['FIND.TABLE', store, query.filter || '@', ...fields], signal);
    if (table instanceof Refusal) return { query, store, sample, fields, table };
    const range = pageRange(query, table.rows.length, PAGE_SIZE);
    const rows = sorted(table.rows, query).slice(range.start, range.end);
    return { query, store, sample, fields, table, range, rows };
  }

  function render(data) {
    const { store, table, fields } = data;
    if (!store) return h('div.empty', h('h1', 'There is no store'));
    const stores = game.stores.filter(({ name, assets }) => assets || name === store).map(({ name }) => name).sort();
    return [
      h('div.title', h('h1', 'Table'), choice('Store', store, stores, (name) => navigate(tableUrl(name)))),
      forms(data, typed),
      table instanceof Refusal
        ? [h('div.notice.error', { role: 'alert' }, table.message),
          h('div.card.wide', h('table.grid', h('thead', h('tr', [KEY, ...fields].map((each) => heading(each, data))))))]
        : tableView(data),
    ];
  }

  return { title: 'Table', key: 'tables', load, render };
}
