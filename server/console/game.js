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

export const holdsScenes = (name) => findStore(name)?.extension === '.hvescn';

/** Its place in the load order, or -1 for the built-ins. */
export const packRank = (name) => game.packs.findIndex((pack) => pack.name === name);
