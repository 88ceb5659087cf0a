// A value as rows that fold, each in the colour of the pack that set it.
import { contrast } from './contrast.js';
import { h } from './dom.js';
import { folds } from './folds.js';
import { differences, entriesOf, isContainer, Numeral, oneLine, placeIn, sizeOf } from './json.js';
import { addressLink, clipped, counted, filePlace, packColour, packLink } from './parts.js';
import { splitAddress } from './urls.js';

const ROWS_OPEN_AT_FIRST = 300;
const MEMBERS_AT_FIRST = 100;
const CHARACTERS_AT_FIRST = 400;
const INLINE_CHARACTERS = 60;

const VIA = {
  super: 'through super', parent: 'inherited', patch: 'by a patch', container: 'from its container',
  generated: 'generated', covered: 'covered',
};

/** Remembers a value, to tell which of its places the last edit changed. */
export class Changes {
  #value = null;
  #places = new Map();
  #edits = 0;

  notice(value) {
    const places = this.#value && value ? differences(this.#value, value) : new Map();
    this.#value = value ?? this.#value;
    if (!places.size) return;
    this.#places = places;
    this.#edits++;
  }

  /** The class alternates, so that a second edit of one field starts the flash again. */
  classAt(place, hidesMembers) {
    const change = this.#places.get(place);
    return (change === 'here' || (change && hidesMembers)) && `changed ${this.#edits % 2 ? 'odd' : 'even'}`;
  }
}

/** EXPLAIN lists the leaves in order, which identifies them even where their names hold dots. */
export function originsByPlace(value, fields) {
  const origins = new Map();
  (function visit(inner, place) {
    if (origins.size === fields.length) return;
    if (inner instanceof Map && inner.size) inner.forEach((member, name) => visit(member, placeIn(place, name)));
    else origins.set(place, fields[origins.size]);
  })(value, '');
  return origins;
}

/** Finds the link that some text at a field is, in the answer of ASSET.LINKS. */
export function linkFinder(links) {
  const byField = new Map(links.map((link) => [JSON.stringify([link.field, link.written]), link]));
  return (field, written) => typeof written === 'string' && byField.get(JSON.stringify([field, written]));
}

function fieldIn(field, step) {
  if (typeof step === 'number') return `${field}[${step}]`;
  // The daemon leaves a name's escapes in.
  const name = JSON.stringify(step).slice(1, -1);
  return field ? `${field}.${name}` : name;
}

function fitsOneRow(value) {
  if (!isContainer(value) || !sizeOf(value)) return true;
  return Array.isArray(value) && value.length <= INLINE_CHARACTERS && !value.some(isContainer) &&
    oneLine(value).length <= INLINE_CHARACTERS;
}

function inlineValue(tree, { value, place, field }) {
  if (Array.isArray(value)) {
    return ['[', value.map((element, at) =>
      [at > 0 && ', ', inlineValue(tree, { value: element, place, field: fieldIn(field, at) })]), ']'];
  }
  const link = tree.findLink?.(field, value);
  if (link) return addressLink(link.address, { label: oneLine(value), missing: link.missing });
  if (typeof value === 'string') {
    return h('span.string', folds.text(`text ${place}`, oneLine(value), CHARACTERS_AT_FIRST));
  }
  return h(value instanceof Numeral ? 'span.number' : 'span.word', oneLine(value));
}

function originLine(tree, verb, origin, replacedValue) {
  return h('div', verb, replacedValue && [replacedValue, ' from '],
    packLink(origin.pack), VIA[origin.via] && `, ${VIA[origin.via]}`,
    origin.address !== tree.address && [', in ', addressLink(origin.address)], ' ', filePlace(origin));
}

const isDefault = (origin) => origin.via === 'default';

function setterLines(tree, { set_by: origin, defaults }) {
  if (isDefault(origin)) return h('div', 'The default in the store’s schema');
  return [originLine(tree, 'Set by ', origin),
    defaults && h('div', 'With the schema’s default for ', h('code', clipped(defaults.join(', '), 400)))];
}

function originButton(tree, id, { set_by: origin, replaced }) {
  if (isDefault(origin)) {
    return h('button.origin', { ...folds.toggler(id), title: 'The default in the store’s schema' },
      h('span.via', 'default'));
  }
  const source = origin.address === tree.address
    ? origin.via === 'patch' && 'patch'
    : `↑ ${splitAddress(origin.address)[1]}`;
  const title = `Set by ${origin.pack}${replaced.length ? `, over ${counted(replaced.length, 'other value')}` : ''}`;
  return h('button.origin', { ...folds.toggler(id), title },
    source && h('span.via', source), h('span.by', origin.pack));
}

function memberView(tree, member) {
  const { step, value, place, field, depth } = member;
  const origin = tree.origins?.get(place);
  const pack = origin ? origin.set_by.pack : member.pack;
  const canFold = !fitsOneRow(value);
  const foldId = `value ${place}`;
  const originId = `origin ${place}`;
  const isOpen = canFold &&
    folds.isOpen(foldId, !tree.startsFolded && tree.rows + sizeOf(value) < ROWS_OPEN_AT_FIRST);
  const keyLink = step !== value && tree.findLink?.(field, step);
  const label = typeof step === 'number' ? h('span.position', step) : clipped(step, 200) || '""';
  const name = keyLink && addressLink(keyLink.address, { label, missing: keyLink.missing });
  const classes = [pack && 'owned', tree.changes?.classAt(place, !isOpen)].filter(Boolean).join(' ');
  tree.rows++;
  return h('li', { key: place, '--depth': depth },
    h('div.field', { ...(pack && packColour(pack)), class: classes, 'data-field': field },
      h('span.member',
        canFold
          ? [h('button.fold', { ...folds.toggler(foldId), 'aria-label': name && step }, !name && label), name,
            h('span.size', value instanceof Map ? ` {${value.size}}` : ` [${value.length}]`)]
          : [h('span.label', name || label, ': '), h('span.value', inlineValue(tree, member))]),
      origin && originButton(tree, originId, origin)),
    origin && folds.isOpen(originId) && h('div.history',
      setterLines(tree, origin), origin.replaced.map((each, at) =>
        originLine(tree, 'Over ', each, contrast(`${originId} ${at}`, each.value, value)[0]))),
    isOpen && membersView(tree, { ...member, pack, depth: depth + 1 }));
}

function membersView(tree, { value, place, field, depth, pack }) {
  const [some, more] = folds.take(`members ${place}`, entriesOf(value), MEMBERS_AT_FIRST);
  return h('ul.tree',
    some.map(([step, member]) =>
      memberView(tree, { step, value: member, place: placeIn(place, step), field: fieldIn(field, step), depth, pack })),
    more && h('li.rest', { '--depth': depth }, more));
}

/**
 * The options are any of `address` with `origins`, `findLink`, `changes` and `startsFolded`.
 * For a part of a value, `place` and `field` say where it lies.
 */
export function valueTree(value, { place = '', field = '', ...options } = {}) {
  if (!sizeOf(value)) return h('p.quiet', 'It has no fields.');
  return membersView({ ...options, rows: 0 }, { value, place, field, depth: 0 });
}
