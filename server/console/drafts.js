// Text that was typed and not yet saved. It lasts through navigation and a reload of the tab.
// A draft has its file's `address`, `pack` and `patch`, its `text`, and as `base` the hash that the file had.
import { store, stored } from './storage.js';

const STORAGE_KEY = 'drafts';

let drafts = stored(STORAGE_KEY) ?? [];

const isOf = (address) => (draft) => draft.address.toLowerCase() === address.toLowerCase();

export const isSameFile = (a, b) => isOf(a.address)(b) && a.pack === b.pack && (a.patch ?? '') === (b.patch ?? '');

// If they are too large to store, they stay in memory, where the question on leaving guards them.
function replaceDrafts(list) {
  drafts = list;
  store(STORAGE_KEY, drafts);
}

/** All, or those of one asset. */
export const listDrafts = (address) => (address ? drafts.filter(isOf(address)) : drafts);

export const findDraft = (target) => drafts.find((draft) => isSameFile(draft, target));

const allBut = (target) => drafts.filter((draft) => !isSameFile(draft, target));

export const dropDraft = (target) => replaceDrafts(allBut(target));

export const keepDraft = (draft) => replaceDrafts([...allBut(draft), draft]);

export const draftName = ({ address, patch }) => (patch ? `a patch of ${address}` : address);

addEventListener('beforeunload', (event) => drafts.length && event.preventDefault());
