// Shows what a rollback would change, and makes it.
import { Action } from './action.js';
import { ask, Refusal } from './api.js';
import { changeList } from './change-list.js';
import { h } from './dom.js';
import { game } from './game.js';
import { navigate } from './navigation.js';
import { card, cursorOption, cursorPager, linkButton, mainButton } from './parts.js';

const PAGE_SIZE = 50;

async function rollBack({ from, to }) {
  const { generation } = await ask(['STATUS']);
  if (generation !== from) throw new Refusal({ code: 'CONFLICT', error: 'another generation is served' });
  await ask(['GENERATION.ROLLBACK', to]);
  navigate('/deploy');
}

export function rollbackPage(generation) {
  const rolling = new Action('rolled back');

  async function load(query, signal) {
    const question = ['GENERATION.DIFF', game.status.generation, generation, ...cursorOption(query)];
    return { query, found: await ask([...question, 'COUNT', PAGE_SIZE], signal) };
  }

  const render = ({ query, found }) => [
    h('div.title',
      h('h1', h('a.crumb', { href: '/deploy' }, 'Deploy'), h('span.crumb', ' / '),
        `Roll back to generation ${found.to}`)),
    h('div.notice.warning.decision',
      h('p', 'This serves the assets of that generation again, and holds every change until someone resumes. ',
        'It touches no file, and moves no number. Textures, models and sounds stay as they are on disk.'),
      rolling.view(),
      h('div.controls', mainButton('Roll back', !rolling.isBusy, () => rolling.run(() => rollBack(found))),
        linkButton('Cancel', '/deploy'))),
    card('What it changes', h('span.hint', `from generation ${found.from}, which is served`),
      found.changes.length ? changeList(found.changes) : h('p.quiet', 'No value differs.')),
    cursorPager(query, found.cursor),
  ];

  return { title: `Roll back to ${generation}`, load, render };
}
