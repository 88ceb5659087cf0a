// Problems, each with its source line.
import { h } from './dom.js';
import { folds } from './folds.js';
import { addressLink, badge, filePlace, formatCount, packLink } from './parts.js';

const MARKED_TOKEN = /^(?:"(?:[^"\\]|\\.)*"?|[\w.+-]+|.)/su;

function sourceLine({ line, column, source }) {
  // Columns count characters, which are not a string's units.
  const characters = [...source.text];
  const before = characters.slice(0, column - source.first_column).join('');
  const rest = characters.slice(column - source.first_column).join('');
  const marked = MARKED_TOKEN.exec(rest)?.[0] ?? '';
  return h('pre.source', h('span.line-number', line),
    h('code', source.first_column > 1 && '…',
      before, h('mark', marked || ' '), rest.slice(marked.length), source.cut && '…'));
}

function affectedAssets({ affected, count }, id) {
  return h('div.affected',
    h('button.fold', folds.toggler(id), `Affects ${formatCount(count)}`),
    folds.isOpen(id) && [affected.map((address) => addressLink(address)),
      count > affected.length && `and ${formatCount(count - affected.length)} more`]);
}

/** `action` gives more content for a problem's last line. */
export function problemList(problems, action) {
  return problems.length > 0 && h('ul.problems', problems.map((problem) => {
    const { severity, code, message, address, pack, file, field, excused } = problem;
    const id = JSON.stringify([code, file, address, field]);
    const tone = excused ? 'excused' : severity;
    return h('li.problem', { key: id, class: tone },
      h('p.message', badge(tone, tone), h('span', message), h('small.last', code)),
      problem.source && sourceLine(problem),
      h('div.whereabouts',
        action?.(problem), address && addressLink(address), pack && packLink(pack), filePlace(problem)),
      problem.affected && affectedAssets(problem, `affected ${id}`));
  }));
}
