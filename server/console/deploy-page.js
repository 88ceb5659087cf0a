// What is held, with Commit or Resume, and the generations that one can go back to.
import { Action, inPlainWords } from './action.js';
import { ask, askOrRefusal, given, Refusal, required } from './api.js';
import { causeInWords, changeList } from './change-list.js';
import { h } from './dom.js';
import { folds } from './folds.js';
import { game } from './game.js';
import { gateHolds } from './holds.js';
import {
  badge, button, card, counted, cursorOption, cursorPager, facts, formatCount, linkButton, mainButton, notice, timeOf,
} from './parts.js';
import { problemList } from './problem-list.js';
import { focusPage, redraw } from './screen.js';
import { hereWith, rollbackUrl, withQuery } from './urls.js';

const PAGE_SIZE = 50;
const GENERATIONS_A_PAGE = 20;
const PROBLEMS_AT_FIRST = 10;

const GATES = {
  auto: 'auto: each change is served at once',
  clean: 'clean: a change that brings a new error is held',
  manual: 'manual: each change is held',
};

async function load(query, signal) {
  const pendingFrom = (options) => askOrRefusal(['GENERATION.PENDING', ...options, 'COUNT', PAGE_SIZE], signal);
  let pending = await pendingFrom(cursorOption(query));
  // The cursor was of another change.
  if (pending instanceof Refusal) [query, pending] = [{ older: query.older }, await pendingFrom([])];
  const list = ['GENERATION.LIST', ...given({ CURSOR: query.older }), 'COUNT', GENERATIONS_A_PAGE];
  return { query, pending: required(pending), kept: await askOrRefusal(list, signal) };
}

function otherChanges({ packs, settings }) {
  const names = (kind) => packs?.[kind]?.length > 0 && packs[kind].join(', ');
  return (packs || settings) && h('div.prose', facts([
    ['Packs that come', names('added')], ['Packs that go', names('removed')], ['Packs that change', names('changed')],
    ['New order', names('order')], ['Settings', settings && 'the stores or their rules change']]));
}

/** No gate holds these back, and yet they are not served as their files say. */
function shortfalls({ stale, failed, failed_files: failedFiles, stale_packs: stalePacks, stale_config: isBroken }) {
  const parts = [failed > 0 && `${counted(failed, 'asset')} with a layer that fails`,
    stale > 0 && `${counted(stale, 'asset')} with a last good value`,
    stalePacks > 0 && `${counted(stalePacks, 'pack')} that cannot be read`,
    failedFiles > 0 && `${counted(failedFiles, 'other file')} that cannot be loaded`,
    isBroken && 'a configuration with a mistake'].filter(Boolean);
  return parts.length > 0 && notice('warning', `Not served as the files say: ${parts.join(', ')}. `,
    h('a', { href: '/problems' }, 'See the problems'));
}

function pendingCards({ query, pending }) {
  const { changes, change_count: count, problems, problem_count: problemCount } = pending;
  const [some, more] = folds.take('pending problems', problems.filter(({ excused }) => !excused), PROBLEMS_AT_FIRST);
  return [
    some.length > 0 && [h('h2', 'The problems that it brings'), problemList(some), more && h('p', more)],
    problemCount > problems.length && h('p.hint', `${formatCount(problemCount - problems.length)} are not listed.`),
    card('Pending changes', h('span.hint', counted(count, 'asset')), otherChanges(pending),
      changes.length ? changeList(changes) : h('p.quiet', 'No value changes.')),
    cursorPager(query, pending.cursor),
  ];
}

function generationRow({ generation, time, cause, changes, assets, errors, names }, earlier, served) {
  const difference = withQuery('/history', { from: earlier, to: generation });
  return h('tr', { key: generation },
    h('td', generation, ' ', generation === served && badge('served', 'good'),
      names.map((name) => h('span.tag', name))),
    h('td', timeOf(time)),
    h('td', causeInWords(cause)),
    h('td', changes && earlier ? h('a', { href: difference }, formatCount(changes)) : formatCount(changes)),
    h('td', formatCount(assets)),
    h('td', formatCount(errors)),
    h('td', generation !== served && h('a', { href: rollbackUrl(generation) }, 'Roll back…')));
}

function generationsCard({ query, kept }) {
  if (kept instanceof Refusal) return notice('error', 'The history cannot be read: ', inPlainWords(kept));
  const { generations, served, cursor } = kept;
  const earlierThan = (at) => generations[at + 1]?.generation ?? (cursor && generations[at].generation - 1);
  const headings = ['Generation', 'Time', 'Cause', 'Changes', 'Assets', 'Errors', 'Action'];
  return [
    card('Generations', null, h('div.wide', h('table.grid.generations',
      h('thead', h('tr', headings.map((name) => h('th', { scope: 'col' }, name)))),
      h('tbody', generations.map((each, at) => generationRow(each, earlierThan(at), served)))))),
    h('nav.pager', { 'aria-label': 'Generations' },
      query.older && linkButton('Newest', hereWith({ older: null })),
      cursor && linkButton('Older', hereWith({ older: cursor }))),
  ];
}

/** Resuming takes no id, so the files are looked at first. Under a rollback, that serves nothing. */
async function resume(reviewed) {
  await ask(['RELOAD']);
  const { id } = await ask(['GENERATION.PENDING', 'COUNT', 1]);
  if (id !== reviewed) throw new Refusal({ code: 'CONFLICT', error: 'the files have changed' });
  await ask(['GENERATION.RESUME']);
}

function afterResuming({ held, commit, new_errors: errors }) {
  if (!held) return 'The files are as what is served, so resuming changes no value.';
  return gateHolds(commit, errors > 0)
    ? 'After resuming, the changes below are still held, until they are committed.'
    : 'Resuming serves the changes below.';
}

export function deployPage() {
  const actions = { commit: new Action('committed'), resume: new Action('resumed'), scan: new Action('loaded') };
  // The id of the held change that the user has been shown, so that another cannot slip in before a click.
  let reviewed = null;

  function decision(pending) {
    const { held, id, rolled_back_to: rolledBackTo, new_errors: errors } = pending;
    if (!held && !rolledBackTo) return notice('good', 'Nothing is held.');
    const isReviewed = !held || id === reviewed;
    const review = () => {
      reviewed = id;
      Object.values(actions).forEach((action) => action.forget());
      redraw();
      document.querySelector('.decision .primary').focus();
    };
    const [label, action, work] = rolledBackTo
      ? ['Resume', actions.resume, () => resume(id)]
      : [errors ? 'Commit anyway' : 'Commit', actions.commit, () => ask(['GENERATION.COMMIT', id])];
    const run = async () => {
      await work();
      focusPage();
    };
    return h('div.notice.warning.decision',
      h('p', rolledBackTo ? afterResuming(pending) : 'Committing serves the changes below.',
        errors > 0 && ` They bring ${counted(errors, 'new error')}.`),
      !isReviewed && h('p', { role: 'alert' }, 'What is held has changed. Look it over again.'),
      action.view(),
      h('div.controls',
        mainButton(label, isReviewed && !action.isBusy, () => action.run(run)),
        !isReviewed && button('I have looked it over', review)));
  }

  function render(data) {
    const { pending } = data;
    const scan = () => actions.scan.run(() => ask(['RELOAD']));
    const effect = pending.commit === 'manual' || pending.rolled_back_to
      ? 'Look at the files'
      : 'Load and serve the files';
    return [
      h('div.title', h('h1', 'Deploy')),
      facts([['Served', `generation ${pending.generation}`], ['Gate', GATES[pending.commit]], ['Held as', pending.id]]),
      game.status.watch === 'off' && h('div.notice.note.controls',
        'The daemon does not watch the files, so this is as of its last look.', button(effect, scan)),
      actions.scan.view(),
      decision(pending),
      shortfalls(game.status),
      pending.held && pendingCards(data),
      generationsCard(data),
    ];
  }

  return {
    title: 'Deploy',
    load,
    accept({ pending }) {
      reviewed = pending.held ? reviewed ?? pending.id : null;
      if (!pending.held) actions.commit.forget();
      if (!pending.rolled_back_to) actions.resume.forget();
    },
    render,
  };
}
