// What all pages share: the packs, the stores, and how many problems there are.
import { askAll, required } from './api.js';

export const game = { status: null, packs: [], stores: [], counts: null };

export async function loadGame(signal) {
  const replies = await askAll([['STATUS'], ['PACK.LIST'], ['STORE.LIST'], ['PROBLEM.SEARCH', 'COUNT', 0]], signal);
  const [status, packs, stores, { counts }] = replies.map(required);
  signal.throwIfAborted();
  Object.assign(game, { status, packs, stores, counts });
}

export const findStore = (name) => game.stores.find((store) => store.name.toLowerCase() === name.toLowerCase());

/** The first of those that have the most assets. */
export const largestOf = (stores) => stores.toSorted((a, b) => b.assets - a.assets)[0];

export const holdsScenes = (name) => findStore(name)?.extension === '.hvescn';

/** Its place in the load order, or -1 for the built-ins. */
export const packRank = (name) => game.packs.findIndex((pack) => pack.name === name);

/** The daemon's own pack of edits through references is no place for a file. */
export const writablePacks = () =>
  game.packs.filter(({ name, writable }) => writable && name !== 'assetd:edits').map(({ name }) => name);

/** What a number serves while its key has no value. */
export function placeholderOf(storeName) {
  const store = findStore(storeName);
  return store?.placeholder ? `the placeholder ${store.name}:${store.placeholder}` : 'the placeholder of its store';
}

const STATE_MEMBERS = ['cursor', 'changes_noticed', 'errors', 'warnings', 'held_reason', 'rolled_back_to',
  'reload_error', 'history'];

/** Whether a page may have to show something else under one status than under the other. */
export const isOtherState = (status, other) => STATE_MEMBERS.some((name) => status[name] !== other?.[name]);
