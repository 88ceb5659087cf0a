// Text that was typed and not yet saved. It lasts through navigation and a reload of the tab.
// A draft has its `address`, `pack` and `text`, and as `base` the file's text that it started from.

const STORAGE_KEY = 'drafts';

let drafts = JSON.parse(sessionStorage.getItem(STORAGE_KEY)) ?? [];

const isFor = (address, pack) => (draft) =>
  draft.address.toLowerCase() === address.toLowerCase() && draft.pack === pack;

function replaceDrafts(list) {
  drafts = list;
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(drafts));
  } catch {
    // Too large to store. They stay in memory, where the question on leaving guards them.
    sessionStorage.removeItem(STORAGE_KEY);
  }
}

export const listDrafts = () => drafts;

export const findDraft = (address, pack) => drafts.find(isFor(address, pack));

const allBut = (address, pack) => drafts.filter((draft) => !isFor(address, pack)(draft));

export const dropDraft = (address, pack) => replaceDrafts(allBut(address, pack));

export const keepDraft = (draft) => replaceDrafts([...allBut(draft.address, draft.pack), draft]);

addEventListener('beforeunload', (event) => drafts.length && event.preventDefault());
