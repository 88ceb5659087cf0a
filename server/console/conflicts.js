// The edits that one pack loses to another, as a table for each asset and pair of packs.
import { h } from './dom.js';
import { oneLine } from './json.js';
import { addressLink, badge, breakable, card, clipped, counted, filePlace, packColour, packLink } from './parts.js';

const TABLES_AT_FIRST = 20;
const FIELDS_AT_FIRST = 12;

function grouped(conflicts) {
  const groups = new Map();
  for (const conflict of conflicts) {
    const id = JSON.stringify([conflict.address, conflict.lost.file, conflict.lost.pack, conflict.winner.file]);
    if (!groups.has(id)) groups.set(id, []);
    groups.get(id).push(conflict);
  }
  return [...groups];
}

const sideHeading = (side, label, tone) => h('th.side', { ...packColour(side.pack), scope: 'col' },
  h('div', badge(label, tone), packLink(side.pack)), filePlace({ file: side.file }));

const sideCell = (side, isFile) => h('td', { title: side.line && `Line ${side.line}` }, 'value' in side
  ? h('code', clipped(oneLine(side.value), 200)) : h('span.hint', isFile ? 'the whole file' : 'no such field'));

function table(id, conflicts, folds) {
  const [{ address, lost, winner, whole_file: isFile }] = conflicts;
  const [some, more] = folds.take(id, conflicts, FIELDS_AT_FIRST);
  return h('div.conflict', { key: id },
    h('h3', isFile ? breakable(address) : addressLink(address)),
    h('table',
      h('thead', h('tr',
        h('th.hint', { scope: 'col' }, 'Field'), sideHeading(lost, 'lost', 'warning'),
        sideHeading(winner, 'wins', 'good'))),
      h('tbody', some.map((each) => h('tr', { key: each.field },
        h('th', { scope: 'row' }, h('code', breakable(each.field))),
        sideCell(each.lost, isFile), sideCell(each.winner, isFile))))),
    more);
}

export function conflictsCard(conflicts, folds) {
  if (!conflicts.length) return card('Conflicts', null, h('p.quiet', 'No edit is lost.'));
  return card('Conflicts', h('span.hint', `${counted(conflicts.length, 'edit')} that another pack discards`),
    folds.list('conflicts', grouped(conflicts), TABLES_AT_FIRST, ([id, group]) => table(id, group, folds)));
}
