// The textures and sounds of an asset.
import { askAll, unlessRefused } from './api.js';
import { h } from './dom.js';
import { folds } from './folds.js';
import { stringsIn } from './json.js';
import { canPreview, isImage, isSound, media } from './media.js';
import { addressLink, breakable, card } from './parts.js';
import { FILE_PREFIX, fileUrl, splitAddress } from './urls.js';

// Enough for an item, its block, the block's set of sounds, and a sound of that.
const HOPS = 3;
const ASKED_AT_ONCE = 24;
const PREVIEWS_AT_FIRST = 6;

// An ingredient's icon is not how this asset looks, so most references are not followed.
const isPart = ({ kind, address, missing }) =>
  !missing && (kind === 'contains' || (kind === 'ref' && /sound|audio|model|texture/i.test(splitAddress(address)[0])));

const filesOf = (links, through) => links.filter(({ kind, missing }) => kind === 'file' && !missing)
  .map(({ address }) => ({ path: address.slice(FILE_PREFIX.length), through }));

/** A store may have no rule for a field that holds a path. */
async function filesWithoutRule(value, links, signal) {
  const linked = new Set(links.map(({ written }) => written));
  const paths = [...new Set(stringsIn(value))]
    .filter((text) => canPreview(text) && !linked.has(text)).slice(0, ASKED_AT_ONCE);
  const replies = await askAll(paths.map((path) => ['FILE.INFO', path]), signal);
  return paths.filter((_, at) => unlessRefused(replies[at], null)).map((path) => ({ path }));
}

async function filesOfParts(links, signal) {
  const files = [];
  const seen = new Set();
  for (let hop = 0; hop < HOPS; hop++) {
    const parts = [...new Set(links.filter(isPart).map(({ address }) => address))]
      .filter((address) => !seen.has(address)).slice(0, ASKED_AT_ONCE);
    parts.forEach((address) => seen.add(address));
    const replies = (await askAll(parts.map((address) => ['ASSET.LINKS', address]), signal))
      .map((reply) => unlessRefused(reply, []));
    files.push(replies.flatMap((reply, at) => filesOf(reply, parts[at])));
    links = replies.flat();
  }
  return files.flat();
}

/** Each has a `path`, and if another asset names it, that one as `through`. */
export async function findPreviews(value, links, signal) {
  const others = await Promise.all([filesWithoutRule(value, links, signal), filesOfParts(links, signal)]);
  const byPath = new Map();
  for (const file of [...filesOf(links), ...others.flat()]) {
    if (canPreview(file.path) && !byPath.has(file.path)) byPath.set(file.path, file);
  }
  return [...byPath.values()];
}

export const preview = (path) => media(path, isSound(path) ? { class: 'sound' } : { class: 'texture', watched: true });

function figure({ path, through }) {
  return h('figure', { key: path }, preview(path),
    h('figcaption', h('a', { href: fileUrl(path), title: path }, breakable(path.split('/').pop())),
      through && h('small', 'through ', addressLink(through))));
}

export function previewCards(previews) {
  return [['Textures', isImage], ['Sounds', isSound]].map(([title, belongs]) => {
    const files = previews.filter(({ path }) => belongs(path));
    return files.length > 0 &&
      card(title, null,
        h('div.previews', { class: title.toLowerCase() }, folds.list(title, files, PREVIEWS_AT_FIRST, figure)));
  });
}
