// Renames a key with its uses, once its users and the plan have been shown.
import { Action } from './action.js';
import { ask, askAll, askOrRefusal, Refusal, unlessRefused } from './api.js';
import { h } from './dom.js';
import { draftName, listDrafts } from './drafts.js';
import { keyOfName } from './editing.js';
import { folds } from './folds.js';
import { game } from './game.js';
import { navigate } from './navigation.js';
import { addressLink, badge, card, filePlace, mainButton, notice, verbTitle } from './parts.js';
import { problemList } from './problem-list.js';
import { usersCard } from './relations.js';
import { focusPage } from './screen.js';
import { editUrl, hereWith } from './urls.js';

const ROWS_AT_FIRST = 20;
const HARMLESS = ['look-alike', 'note'];

const listCard = (title, items, view) => items.length > 0 &&
  card(title, null, h('div.rows', folds.list(title, items, ROWS_AT_FIRST, (item) => h('div', view(item)))));

const arrow = (from, to) => h('span', from && [h('code', from), ' → '], h('code', to));

function planCards({ keys, moves, edits, left, new_problems: problems, lines_to_add: lines }) {
  return [
    listCard('Left to you', left, ({ kind, message, ...place }) =>
      [h('span', badge(kind, HARMLESS.includes(kind) ? 'note' : 'warning'), ' ', message), filePlace(place)]),
    problemList(problems),
    lines && notice('warning', h('p', 'Add these lines to the configuration:'), h('pre', lines)),
    listCard('Keys', keys, ({ store, from, to }) => arrow(`${store}:${from}`, to)),
    listCard('Files that move', moves, ({ from, to }) => arrow(from, to.split('/').pop())),
    listCard('Edits', edits, (edit) => [arrow(edit.from, edit.to), filePlace(edit)]),
  ];
}

export function renamePage(store, key) {
  const address = `${store}:${key}`;
  const renaming = new Action('renamed');
  let done = null;
  let typed = null;

  async function load({ to = '' }, signal) {
    const [users] = await askAll([['USED.BY', address, 'INHERITED']], signal);
    const newKey = keyOfName(store, to);
    const plan = newKey && !done && await askOrRefusal(['RENAME.PLAN', address, newKey], signal);
    return { to, newKey, plan, users: unlessRefused(users, []) };
  }

  function form(to) {
    const onsubmit = (event) => {
      event.preventDefault();
      renaming.forget();
      navigate(hereWith({ to: typed ?? to }), { replace: true });
    };
    const oninput = ({ target }) => {
      typed = target.value;
      // The plan on the page is of another name now.
      if (to) navigate(hereWith({ to: null }), { replace: true });
    };
    return h('form.controls', { onsubmit },
      h('label', 'New key ',
        h('input', { name: 'to', autocomplete: 'off', spellcheck: 'false', value: typed ?? to, oninput })),
      h('button.button', 'Preview'));
  }

  function planView({ plan, newKey }) {
    if (plan instanceof Refusal) return notice('error', 'This cannot be done: ', h('span.lines', plan.message));
    const apply = () => renaming.run(async () => {
      await ask(['RENAME.APPLY', address, newKey, plan.id]);
      done = plan;
      focusPage();
    });
    return [
      plan.complete
        ? notice('good', 'No use of the old key is known to remain. A plugin’s code is not searched.')
        : notice('warning', 'This leaves something for you to mend.'),
      renaming.view(),
      h('div.controls', mainButton(`Rename to ${newKey}`, true, apply)),
      planCards(plan),
    ];
  }

  function doneView() {
    const [{ store: name, to }] = done.keys;
    return [
      h('div.notice', { class: done.complete ? 'good' : 'warning', role: 'status' },
        'Renamed to ', addressLink(`${name}:${to}`), '.', !done.complete && ' Something is left for you to mend.',
        game.status.held && ' The change is held, and not served yet.'),
      planCards(done),
    ];
  }

  const render = (data) => [
    verbTitle('Rename', address),
    listDrafts(address).map((draft) => notice('warning', 'Your draft of ',
      h('a', { href: editUrl(draft) }, draftName(draft)), ' stays with the old key.')),
    done
      ? doneView()
      : [form(data.to), h('div.halves', usersCard(data.users), h('div.column', data.plan && planView(data)))],
  ];

  return { title: `Rename ${address}`, load, render };
}
