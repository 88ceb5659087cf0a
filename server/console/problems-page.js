// All problems, the gravest first.
import { ask, given } from './api.js';
import { h } from './dom.js';
import { counted, filterBox, notice, pageRange, pager, tab } from './parts.js';
import { problemList } from './problem-list.js';
import { hereWith } from './urls.js';

const PAGE_SIZE = 50;
// In the order that the daemon sorts them, so each kind is one run of its list.
const KINDS = { error: 'Errors', warning: 'Warnings', note: 'Notes', excused: 'Excused' };

const unexcused = (counts) => counts.error + counts.warning + counts.note;

async function load(query, signal) {
  const search = ['PROBLEM.SEARCH', ...given({ TEXT: query.q, ADDRESS: query.address })];
  const { counts } = await ask([...search, 'COUNT', 0], signal);
  const kinds = Object.keys(KINDS);
  const kind = kinds.find((each) => each === query.kind);
  const offset = kind ? kinds.slice(0, kinds.indexOf(kind)).reduce((sum, each) => sum + counts[each], 0) : 0;
  const range = pageRange(query, kind ? counts[kind] : unexcused(counts), PAGE_SIZE);
  const { problems } = await ask([...search, 'OFFSET', offset + range.start, 'COUNT', range.end - range.start], signal);
  return { query, kind, counts, range, problems };
}

function nothingView({ query, kind, counts }) {
  if (query.q || query.address || kind) return h('div.empty', h('h2', 'No problem matches'));
  return h('div.empty.clear', h('h2', 'No problems'),
    h('p', counts.excused
      ? `Only ${counted(counts.excused, 'excused one')}.`
      : 'One would appear here as soon as its file is saved.'));
}

export function problemsPage() {
  function render(data) {
    const { query, kind, counts, range, problems } = data;
    return [
      h('div.title', h('h1', 'Problems'),
        query.address && h('a.tag', { href: hereWith({ address: null, page: null }), title: 'Remove this filter' },
          `${query.address} ×`)),
      h('div.controls',
        h('nav.tabs', { 'aria-label': 'Severity' },
          tab(hereWith({ kind: null, page: null }), !kind, 'All', unexcused(counts)),
          Object.entries(KINDS).map(([each, label]) => (each !== 'excused' || counts.excused > 0) &&
            tab(hereWith({ kind: each, page: null }), each === kind, label, counts[each]))),
        filterBox('Filter by text, file or pack')),
      kind === 'excused' && notice('note', 'These name something that no loaded pack has. ', h('code', '--partial'),
        ' excuses them, since the base game may have it.'),
      problemList(problems) || nothingView(data),
      pager(range),
    ];
  }

  return { title: 'Problems', load, render };
}
