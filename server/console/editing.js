// Opening, trying and saving one file of a writable pack. A `target` names the file, as for editUrl().
import { ask, askAll, askOrRefusal, Refusal, unlessRefused } from './api.js';
import { listDrafts } from './drafts.js';
import { findStore, writablePacks } from './game.js';

const wordsFor = ({ address, pack, patch }) => [pack, address, patch === '1' ? 'PATCH' : patch || 'ASSET'];

export const isFile = (layer) => !layer.patch && !layer.container;

// Other patches, such as Hytalor's, are not of one key.
const isPatchFile = (layer) => layer.patch && !layer.container && /\.(patch|put)$/i.test(layer.file);

export const isError = ({ severity, excused }) => severity === 'error' && !excused;

/** A text area knows no others. */
export const withPlainLineEnds = (text) => text.replace(/\r\n?/g, '\n');

/** People type a file's name for its key. */
export function keyOfName(store, name) {
  const extension = findStore(store)?.extension.toLowerCase();
  const key = name.trim();
  return extension && key.toLowerCase().endsWith(extension) ? key.slice(0, -extension.length) || key : key;
}

export async function readLayers(address, signal) {
  const [stack] = await askAll([['ASSET.LAYERS', address]], signal);
  return unlessRefused(stack, { layers: [] }).layers;
}

/** Null unless the console can edit that layer's file. */
export function targetOfLayer(address, layer, layers) {
  const { pack } = layer;
  if (!writablePacks().includes(pack)) return null;
  if (isFile(layer)) return layer.state === 'duplicate' ? null : { address, pack };
  const isOnly = layers.filter((each) => each.pack === pack && isPatchFile(each)).length === 1;
  return isPatchFile(layer) ? { address, pack, patch: isOnly ? '1' : layer.file } : null;
}

/** The pack of the last draft, or the highest writable one that has such a file, or else the highest. */
export function choosePack({ address, patch }, layers) {
  const packs = writablePacks();
  const has = (pack) => layers.some((layer) => layer.pack === pack && (patch ? isPatchFile : isFile)(layer));
  return listDrafts(address).findLast((draft) => (draft.patch ?? '') === (patch ?? ''))?.pack ??
    packs.findLast(has) ?? packs.at(-1);
}

/** The answer of EDIT.OPEN, or a Refusal. The file's first `lineEnd` is the one that a save writes. */
export async function openFile(target, signal) {
  const file = await askOrRefusal(['EDIT.OPEN', ...wordsFor(target)], signal);
  if (file instanceof Refusal) return file;
  return { ...file, text: withPlainLineEnds(file.text), lineEnd: /\r\n?|\n/.exec(file.text)?.[0] ?? '\n' };
}

/** The answer of EDIT.TRY, or else the `refusal` that a write would meet too. Without a text, it tries a deletion. */
export async function tryText(target, text, signal) {
  const trial = await askOrRefusal(['EDIT.TRY', ...wordsFor(target), ...(text === null ? [] : [text])], signal);
  return trial instanceof Refusal ? { refusal: trial, failed: true, problems: [], removed: [] } : trial;
}

export const askForOffers = (target, before, after, signal) =>
  ask(['EDIT.COMPLETE', ...wordsFor(target), before, after], signal);

const forced = (insists) => (insists ? ['FORCE'] : []);

/** Refuses with CONFLICT if the file no longer has the draft's `base`. */
export const saveText = (draft, { lineEnd }, insists) => ask(['EDIT.SAVE', ...wordsFor(draft), draft.base ?? '0',
  draft.text.replaceAll('\n', lineEnd), ...forced(insists)]);

export const deleteFile = (target, { hash }, insists) =>
  ask(['EDIT.DELETE', ...wordsFor(target), hash, ...forced(insists)]);
