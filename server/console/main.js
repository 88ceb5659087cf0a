// Starts the console, and chooses the page for each URL.
import { assetPage } from './asset-page.js';
import { drawBar, setConnection } from './bar.js';
import { h } from './dom.js';
import { editPage } from './edit-page.js';
import { followCommits } from './feed.js';
import { filePage } from './file-page.js';
import { game } from './game.js';
import { indexPage } from './index-page.js';
import { handleKey } from './keyboard.js';
import { startNavigation } from './navigation.js';
import { packPage, packsPage } from './pack-pages.js';
import { problemsPage } from './problems-page.js';
import { refresh, show } from './screen.js';
import { searchPage } from './search-page.js';
import { currentSteps } from './urls.js';

const unknownPage = {
  title: 'No such page',
  load: async () => ({}),
  render: () => h('div.empty', h('h1', 'No such page'), h('p', h('a', { href: '/' }, 'Search the assets'))),
};

function pageFor([section, ...steps]) {
  const [first, ...rest] = steps;
  if (!section) return searchPage();
  if (section === 'assets') return rest.length ? assetPage(first, rest.join('/')) : searchPage(first);
  if (section === 'edit' && rest.length) return editPage(first, rest.join('/'));
  if (section === 'files' && first) return filePage(steps.join('/'));
  if (section === 'indexes') return indexPage(first);
  if (section === 'packs') return first ? packPage(steps.join('/')) : packsPage();
  return section === 'problems' ? problemsPage() : unknownPage;
}

let openSteps;

function arrive(scroll) {
  const steps = currentSteps();
  const isNewPage = JSON.stringify(steps) !== openSteps;
  openSteps = JSON.stringify(steps);
  drawBar();
  show(isNewPage ? pageFor(steps) : null, () => {
    if (scroll === null) return;
    scrollTo(0, scroll);
    // The link that had the focus is gone or out of sight, and Tab should go on from the page's start.
    if (!document.activeElement.matches('body, .pager a')) return;
    document.getElementById('page').focus({ preventScroll: true });
  });
}

document.addEventListener('redraw', drawBar);
document.addEventListener('keydown', handleKey);
startNavigation(arrive);
document.addEventListener('redraw', () => {
  followCommits({ cursor: game.status?.cursor, onNews: refresh, onState: setConnection });
}, { once: true });
