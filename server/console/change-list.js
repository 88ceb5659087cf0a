// Changes to assets, each with its fields before and after.
import { contrast } from './contrast.js';
import { h } from './dom.js';
import { folds } from './folds.js';
import { findStore, placeholderOf } from './game.js';
import { addressLink, badge, breakable, filePlace } from './parts.js';
import { splitAddress } from './urls.js';

const FIELDS_AT_FIRST = 8;
const TONES = { added: 'good', removed: 'error', changed: 'note' };
const LEFT_OUT = { 'too-large': 'Its fields are too large to be shown.', unknown: 'Its fields are not known.' };
const OTHER_CAUSES = {
  restart: 'at a restart', packs: 'by the order of the packs', settings: 'by the settings',
  reference: 'since something that it needs came or went',
};
const COMMANDS = {
  'EDIT.SAVE': 'a save', 'EDIT.DELETE': 'a deletion', 'RENAME.APPLY': 'a rename', 'GENERATION.COMMIT': 'a commit',
  'GENERATION.RESUME': 'the end of a rollback', 'GENERATION.ROLLBACK': 'a rollback to', start: 'the start',
};

/** A generation's cause, or a change's. A plugin's command keeps its name. */
export const causeInWords = (cause) =>
  cause.replace(/^\S+/, (word) => (Object.hasOwn(COMMANDS, word) ? COMMANDS[word] : word));

function causeView({ cause, cause_kind: kind }) {
  if (!cause) return null;
  if (kind === 'file') return filePlace({ file: cause });
  if (kind === 'parent') return h('span.hint', 'from ', addressLink(cause));
  return h('span.hint', kind === 'command' ? `by ${causeInWords(cause)}` : OTHER_CAUSES[cause] ?? cause);
}

function fieldsTable(id, fields) {
  const [some, more] = folds.take(id, fields, FIELDS_AT_FIRST);
  const row = ({ field, before, after }) => h('tr', { key: field },
    h('th', { scope: 'row' }, field ? h('code', breakable(field)) : h('span.hint', 'the whole value')),
    contrast(`${id} ${field}`, before, after).map((view) => h('td', view ?? h('span.hint', 'none'))));
  const headings = ['Field', 'Before', 'After'].map((name) => h('th.hint', { scope: 'col' }, name));
  return [h('table', h('thead', h('tr', headings)), h('tbody', some.map(row))), more];
}

function changeView(item) {
  const { generation, address, change, fields, fields_left_out: leftOut } = item;
  const [store] = splitAddress(address);
  const id = `change ${generation} ${address}`;
  return h('div.change', { key: id },
    h('h3.controls', badge(change, TONES[change]), addressLink(address), causeView(item)),
    change === 'removed' && findStore(store)?.indexed &&
      h('p.hint', `Unless it was renamed, its number is then served by ${placeholderOf(store)}.`),
    fields.length
      ? fieldsTable(id, fields)
      : h('p.hint', LEFT_OUT[leftOut] ?? 'Only the order of its members or the spelling differs.'));
}

export const changeList = (changes) => changes.map(changeView);
