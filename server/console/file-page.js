// A file under Common/. What is no raster image or sound is shown as text, so that nothing in it can run.
import { askAll, requestFile, required, unlessRefused } from './api.js';
import { h } from './dom.js';
import { canPreview } from './media.js';
import { badge, card, counted, facts, notice, packLink } from './parts.js';
import { preview } from './previews.js';
import { distinctEdges, relationLists } from './relations.js';
import { FILE_PREFIX } from './urls.js';

const TEXT_BYTES = 32768;

/** Null if it is binary. */
async function readStart(path, signal) {
  const text = await (await requestFile(path, { signal, headers: { Range: `bytes=0-${TEXT_BYTES - 1}` } })).text();
  return text.includes('\0') ? null : text;
}

export function filePage(path) {
  async function load(_query, signal) {
    const [info, users] = await askAll([['FILE.INFO', path], ['USED.BY', FILE_PREFIX + path, 'INHERITED']], signal);
    const text = required(info)?.size && !canPreview(path) ? await readStart(path, signal) : null;
    return { info, text, users: distinctEdges(unlessRefused(users, [])) };
  }

  function content({ info, text }) {
    if (canPreview(path)) return h('div.large-preview', preview(path));
    if (text) return h('pre.file-text', { tabindex: 0 }, text);
    return h('p.quiet', info.size ? 'A binary file, with no preview.' : 'It is empty.');
  }

  function render(data) {
    const { info, text, users } = data;
    const name = path.split('/').pop();
    return [
      h('div.title', h('h1', h('span.crumb', FILE_PREFIX + path.slice(0, -name.length)), name),
        !info && badge('missing', 'warning')),
      info
        ? facts([['Pack', packLink(info.pack)], ['Size', counted(info.size, 'byte')],
          ['SHA-256', h('code.place', info.sha256)]])
        : notice('warning', 'No loaded pack has this file.'),
      h('div.asset',
        h('div.column.resolved',
          info && card('Content', text && info.size > TEXT_BYTES && h('span.hint', 'only its start'), content(data))),
        h('div.column.related',
          card('Relations', null, relationLists([['Used by', users]]) ||
            h('p.quiet', 'No loaded asset names it in a field that has a rule.')))),
    ];
  }

  return { title: path, load, render };
}
