// Starts a new asset: empty, as a child of another, or as a copy. The editor then saves it.
import { Action, inPlainWords } from './action.js';
import { askAll, Refusal, unlessRefused } from './api.js';
import { h } from './dom.js';
import { findDraft, keepDraft } from './drafts.js';
import { isFile, keyOfName, openFile, readLayers, withPlainLineEnds } from './editing.js';
import { findStore, game, holdsScenes, largestOf, writablePacks } from './game.js';
import { entriesOf, indented } from './json.js';
import { navigate } from './navigation.js';
import { addressLink, choice, mainButton, notice } from './parts.js';
import { currentQuery, editUrl, hereWith } from './urls.js';
import { noWritablePack } from './verdict.js';

const STARTS = [['', 'Empty'], ['child', 'A child of'], ['copy', 'A copy of']];

/** Its file, comments and all, if that alone makes the value. Otherwise the value, spelled out. */
async function copyOf(address, layers) {
  const served = layers.filter(({ state }) => state === 'served');
  const isWhole = served.length === 1 && isFile(served[0]) && served[0].parent !== 'super';
  const [source, exported, value] = await askAll([
    ['ASSET.SOURCE', address, served[0]?.pack ?? 'builtin'], ['ASSET.EXPORT', address], ['GET', address]]);
  if (isWhole && served[0].file && unlessRefused(source, null)) return withPlainLineEnds(source);
  // Under another key there is no layer below. The parent may have fields that no loaded pack knows of.
  const bottom = layers.findLast((layer) => !layer.patch && layer.value && layer.parent !== 'super');
  const parent = bottom?.own.has('Parent') ? [['Parent', bottom.parent]] : [];
  // An export has the inline assets in place, but may leave patches out.
  const members = entriesOf(served.some(({ patch }) => patch) ? value : exported).filter(([name]) => name !== 'Parent');
  return `${indented(new Map([...parent, ...members]))}\n`;
}

/** What the URL asks for, with an `obstacle` if that cannot be had. */
async function examine(query, signal) {
  const store = findStore(query.store ?? '')?.name ?? largestOf(game.stores)?.name;
  const pack = writablePacks().includes(query.pack) ? query.pack : writablePacks().at(-1);
  const start = query.start === 'copy' || (query.start === 'child' && !holdsScenes(store)) ? query.start : '';
  const wish = { store, pack, start, key: store && keyOfName(store, query.key ?? '') };
  if (!pack || !wish.key) return wish;
  const target = { address: `${store}:${wish.key}`, pack };
  const [layers, file] = [await readLayers(target.address, signal), await openFile(target, signal)];
  if (file instanceof Refusal) return { ...wish, obstacle: ['This cannot be made: ', inPlainWords(file)] };
  if (layers.some(({ patch }) => !patch) || file.hash) {
    return { ...wish, obstacle: [addressLink(target.address), ' exists already.'] };
  }
  if (findDraft(target)) {
    return { ...wish, obstacle: ['You have ', h('a', { href: editUrl(target) }, 'a draft of it'), ' already.'] };
  }
  const from = keyOfName(store, query.from ?? '');
  const model = `${store}:${from}`;
  const [info] = start ? await askAll([['ASSET.INFO', model]], signal) : [];
  if (start === 'copy' && !unlessRefused(info, null)) return { ...wish, obstacle: `${model} has no value to copy.` };
  if (start && !from) return { ...wish, obstacle: 'Name the asset to start from.' };
  return { ...wish, target, file, model, modelKey: info?.key ?? from };
}

async function begin() {
  const { target, start, model, modelKey } = await examine(currentQuery());
  if (!target) return;
  const text = start === 'copy'
    ? await copyOf(model, await readLayers(model))
    : `${indented(new Map([['Parent', modelKey]]))}\n`;
  if (start) keepDraft({ ...target, text, base: null });
  navigate(editUrl(target));
}

const change = (name) => (value) => navigate(hereWith({ [name]: value }), { replace: true });

const textBox = (label, name) => h('input', {
  name, 'aria-label': label, autocomplete: 'off', spellcheck: 'false', value: currentQuery()[name] ?? '',
  oninput: ({ target }) => change(name)(target.value),
});

export function newPage() {
  const beginning = new Action('started');

  function render({ store, pack, start, target, file, obstacle }) {
    const title = h('div.title', h('h1', 'New asset'));
    if (!pack || !store) return [title, store ? noWritablePack() : notice('note', 'There is no store.')];
    const onsubmit = (event) => {
      event.preventDefault();
      beginning.run(begin);
    };
    const starts = STARTS.filter(([value]) => value !== 'child' || !holdsScenes(store));
    return [title, h('form.card.form', { onsubmit },
      h('label', 'Key', textBox('Key', 'key')),
      h('label', 'Store', choice('Store', store, game.stores.map(({ name }) => name).sort(), change('store'))),
      h('label', 'Pack', choice('Pack', pack, writablePacks(), change('pack'))),
      h('label', 'Start as', h('span.controls',
        choice('Start as', start, starts, change('start')), start && textBox('The key to start from', 'from'))),
      h('div', { role: 'status' },
        obstacle ? notice('warning', obstacle) : file && h('p.hint', 'It will be saved as ', h('code', file.file))),
      beginning.view(),
      h('div.controls', mainButton('Open in the editor', Boolean(target), null, { type: 'submit' })))];
  }

  return { title: 'New asset', load: examine, render };
}
