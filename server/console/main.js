// Starts the console, and chooses the page for each URL.
import { assetPage } from './asset-page.js';
import { drawBar, setConnection } from './bar.js';
import { deletePage } from './delete-page.js';
import { deployPage } from './deploy-page.js';
import { h } from './dom.js';
import { editPage } from './edit-page.js';
import { followCommits } from './feed.js';
import { filePage } from './file-page.js';
import { restoreFolds } from './folds.js';
import { historyPage } from './history-page.js';
import { indexPage } from './index-page.js';
import { handleKey } from './keyboard.js';
import { startNavigation } from './navigation.js';
import { newPage } from './new-page.js';
import { packPage, packsPage } from './pack-pages.js';
import { wayBack } from './parts.js';
import { problemsPage } from './problems-page.js';
import { takePulse } from './pulse.js';
import { renamePage } from './rename-page.js';
import { rollbackPage } from './rollback-page.js';
import { catchUp, refresh, show } from './screen.js';
import { searchPage } from './search-page.js';
import { tablePage } from './table-page.js';
import { currentSteps } from './urls.js';

const unknownPage = {
  title: 'No such page',
  load: async () => ({}),
  render: () => h('div.empty', h('h1', 'No such page'), h('p', h('code', location.pathname)), wayBack()),
};

const ASSET_PAGES = new Map(Object.entries({
  assets: assetPage, edit: editPage, delete: deletePage, rename: renamePage, history: historyPage,
}));
const PLAIN_PAGES = new Map(Object.entries({
  assets: searchPage, problems: problemsPage, packs: packsPage, history: historyPage, deploy: deployPage, new: newPage,
  indexes: indexPage, tables: tablePage,
}));
const STORE_PAGES = new Map(Object.entries({ assets: searchPage, indexes: indexPage, tables: tablePage }));

function pageFor([section = 'assets', ...steps]) {
  const [first, ...rest] = steps;
  if (!first) return PLAIN_PAGES.get(section)?.();
  if (section === 'files') return filePage(steps.join('/'));
  if (section === 'packs') return packPage(steps.join('/'));
  if (section === 'deploy') return first === 'rollback' && rest.length === 1 && rollbackPage(rest[0]);
  return rest.length ? ASSET_PAGES.get(section)?.(first, rest.join('/')) : STORE_PAGES.get(section)?.(first);
}

let openSteps;

function arrive(place, onDrawn) {
  const steps = currentSteps();
  const isNewPage = JSON.stringify(steps) !== openSteps;
  openSteps = JSON.stringify(steps);
  if (isNewPage || place) restoreFolds(place?.folds);
  drawBar();
  show(isNewPage ? { key: openSteps, ...(pageFor(steps) || unknownPage) } : null, onDrawn);
}

document.addEventListener('redraw', drawBar);
document.addEventListener('keydown', handleKey);
startNavigation(arrive);
document.addEventListener('redraw', () => {
  const takeNow = takePulse((state, status) => {
    setConnection(state);
    catchUp(state, status);
  });
  followCommits({ onNews: refresh, onBreak: takeNow });
}, { once: true });
