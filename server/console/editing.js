// Reading, trying and saving one pack's file for an asset.
import { ask, askAll, putAsset, Refusal, required, unlessRefused } from './api.js';
import { findDraft } from './drafts.js';
import { game, holdsScenes, packRank } from './game.js';
import { splitAddress } from './urls.js';

export const writablePacks = () => game.packs.filter(({ writable }) => writable).map(({ name }) => name);

const isFile = (layer) => !layer.patch && !layer.container;

// A text area knows only \n.
const withPlainLineEnds = (text) => text.replace(/\r\n?/g, '\n');

async function readLayers(address, signal) {
  const [stack] = await askAll([['ASSET.LAYERS', address]], signal);
  return unlessRefused(stack, { layers: [] }).layers;
}

/** The highest writable pack with a draft or a file for it, or else the highest. */
export async function choosePack(address, signal) {
  const packs = writablePacks();
  const layers = await readLayers(address, signal);
  return packs.findLast((pack) => findDraft(address, pack)) ??
    packs.findLast((pack) => layers.some((layer) => layer.pack === pack && isFile(layer))) ?? packs.at(-1);
}

/** `source` is null if the pack has no file for it, or one that cannot be read. */
export async function readFile(address, pack, signal) {
  const [text, stack] = await askAll([['ASSET.SOURCE', address, pack], ['ASSET.LAYERS', address]], signal);
  const { layers, version } = unlessRefused(stack, { layers: [], version: '0' });
  const file = layers.find((layer) => layer.pack === pack && isFile(layer));
  return {
    layers,
    version,
    source: required(text) && withPlainLineEnds(text),
    hasCrlf: text?.includes('\r\n'),
    isUnreadable: Boolean(file) && text === null,
  };
}

/** What a new file starts as: one that changes nothing, where that can be had. */
export async function startingText(address, pack, layers, signal) {
  const isScene = holdsScenes(splitAddress(address)[0]);
  const isOverriding = layers.some((layer) => !layer.patch && layer.value && packRank(layer.pack) < packRank(pack));
  if (isOverriding && !isScene) return '{\n  "Parent": "super"\n}\n';
  const model = layers.findLast(isFile);
  const text = model && await ask(['ASSET.SOURCE', address, model.pack], signal);
  return text ? withPlainLineEnds(text) : `${isScene ? 'scene:\n  entities: []' : '{\n}'}\n`;
}

/** The answer of ASSET.TRY, or else the `refusal` that a save would meet too. */
export async function tryText(address, pack, text, signal) {
  try {
    return await ask(['ASSET.TRY', pack, address, text], signal);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { refusal: error.message, failed: true, problems: [] };
  }
}

/** Refuses with CONFLICT if the file no longer says `base`. */
export async function saveText({ address, pack, text, base }, force) {
  // The version misses an edit of only comments, and counts those of other packs. So the text decides,
  // and the version guards the moment between this look and the write.
  const { source, version, hasCrlf } = await readFile(address, pack);
  if (source !== base) throw new Refusal({ code: 'CONFLICT', error: 'the file has changed on disk' });
  const [store, key] = splitAddress(address);
  await putAsset({ store, key, pack, version, force, text: hasCrlf ? text.replaceAll('\n', '\r\n') : text });
}
