// Text that was typed and not yet saved. It lasts through navigation and a reload of the tab.
// A draft has its file's `address`, `pack` and `patch`, its `text`, and as `base` the hash that the file had.

const STORAGE_KEY = 'drafts';

let drafts = JSON.parse(sessionStorage.getItem(STORAGE_KEY)) ?? [];

const isOf = (address) => (draft) => draft.address.toLowerCase() === address.toLowerCase();

const isFor = ({ address, pack, patch }) => (draft) =>
  isOf(address)(draft) && draft.pack === pack && (draft.patch ?? '') === (patch ?? '');

function replaceDrafts(list) {
  drafts = list;
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(drafts));
  } catch {
    // Too large to store. They stay in memory, where the question on leaving guards them.
    sessionStorage.removeItem(STORAGE_KEY);
  }
}

/** All, or those of one asset. */
export const listDrafts = (address) => (address ? drafts.filter(isOf(address)) : drafts);

export const findDraft = (target) => drafts.find(isFor(target));

const allBut = (target) => drafts.filter((draft) => !isFor(target)(draft));

export const dropDraft = (target) => replaceDrafts(allBut(target));

export const keepDraft = (draft) => replaceDrafts([...allBut(draft), draft]);

export const draftName = ({ address, patch }) => (patch ? `a patch of ${address}` : address);

addEventListener('beforeunload', (event) => drafts.length && event.preventDefault());
