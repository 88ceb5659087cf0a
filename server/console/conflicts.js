// The edits that one pack loses to another, as a table for each asset and pair of packs.
import { contrast } from './contrast.js';
import { h } from './dom.js';
import { folds } from './folds.js';
import { addressLink, badge, breakable, card, counted, filePlace, packColour, packLink } from './parts.js';

const TABLES_AT_FIRST = 20;
const FIELDS_AT_FIRST = 12;

const grouped = (conflicts) => [...Map.groupBy(conflicts, ({ address, lost, winner, served_as: servedAs }) =>
  JSON.stringify([address, lost.file, lost.pack, winner.file, servedAs]))];

const sideHeading = (side, label, tone) => h('th.side', { ...packColour(side.pack), scope: 'col' },
  h('div', badge(label, tone), packLink(side.pack)), filePlace({ file: side.file }));

function row(id, { field, lost, winner, whole_file: isFile }) {
  const views = contrast(`${id} ${field}`, lost.value, winner.value);
  return h('tr', { key: field },
    h('th', { scope: 'row' }, h('code', breakable(field))),
    [lost, winner].map(({ line }, at) => h('td', { title: line && `Line ${line}` },
      views[at] ?? h('span.hint', isFile ? 'the whole file' : 'no such field'))));
}

/** An asset that was generated from a field outlasts the field. */
export const isLost = (conflict) => !conflict.served_as;

function table(id, conflicts) {
  const [{ address, lost, winner, whole_file: isFile, served_as: servedAs }] = conflicts;
  const [some, more] = folds.take(id, conflicts, FIELDS_AT_FIRST);
  return h('div.conflict', { key: id },
    h('h3', isFile ? breakable(address) : addressLink(address)),
    servedAs && h('p', 'These fields are not in its value, but they are still served as ', addressLink(servedAs), '.'),
    h('table',
      h('thead', h('tr',
        h('th.hint', { scope: 'col' }, 'Field'),
        servedAs ? sideHeading(lost, 'still served', 'good') : sideHeading(lost, 'lost', 'warning'),
        servedAs ? sideHeading(winner, 'covers it') : sideHeading(winner, 'wins', 'good'))),
      h('tbody', some.map((each) => row(id, each)))),
    more);
}

export function conflictsCard(conflicts) {
  if (!conflicts.length) return card('Conflicts', null, h('p.quiet', 'No edit is lost.'));
  const lost = conflicts.filter(isLost).length;
  return card('Conflicts', h('span.hint', `${counted(lost, 'edit')} that another pack discards`),
    folds.list('conflicts', grouped(conflicts), TABLES_AT_FIRST, ([id, group]) => table(id, group)));
}
