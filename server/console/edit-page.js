// Edits an asset's file or patch in a writable pack, and shows what a save would bring.
import { Action, inPlainWords } from './action.js';
import { Completer } from './completer.js';
import { h } from './dom.js';
import { draftName, listDrafts } from './drafts.js';
import { EditSession } from './edit-session.js';
import { askForOffers, keyOfName } from './editing.js';
import { game, holdsScenes, packRank, writablePacks } from './game.js';
import { navigate } from './navigation.js';
import {
  badge, button, card, choice, counted, filePlace, linkButton, mainButton, notice, tab, verbTitle,
} from './parts.js';
import { turnIntoPatch } from './patching.js';
import { problemList } from './problem-list.js';
import { copyAll, excerptOf, moveCaretTo, textEditor } from './text-editor.js';
import { deleteUrl, editUrl } from './urls.js';
import { Changes, valueTree } from './value-tree.js';
import { noWritablePack, verdict } from './verdict.js';

const copyButton = (find) => button('Copy the text', (event) => copyAll(find(event)));

const draftCard = (draft) => card(`Your text for ${draftName(draft)} in ${draft.pack}`,
  h('span.last', copyButton(({ target }) => target.closest('.card').querySelector('textarea'))),
  h('div.editor', h('textarea.kept', { readonly: true, wrap: 'off', 'aria-label': 'Your text', value: draft.text })));

function stateBadge({ saving, draft, isSaved, data: { file, trial } }) {
  if (saving.isBusy) return badge('saving');
  if (draft) return badge('not saved', 'warning');
  if (!isSaved) return file && !file.hash && badge('new file', 'note');
  if (game.status.held) return badge('saved, but held', 'warning');
  if (trial.skipped) return badge('saved, but not applied', 'warning');
  return trial.covered_by ? badge('saved, but covered', 'warning') : badge('saved', 'good');
}

function toolbar(session) {
  const { target, file } = session.data;
  const packs = [...new Set([...writablePacks(), target.pack])];
  return h('div.controls',
    h('label', 'Into ',
      choice('Pack', target.pack, packs, (pack) => navigate(editUrl({ ...target, pack }), { replace: true }))),
    h('nav.tabs', { 'aria-label': 'Kind of file' },
      tab(editUrl({ ...target, patch: null }), !target.patch, 'As its own file'),
      tab(editUrl({ ...target, patch: target.patch ?? '1' }), Boolean(target.patch), 'As a patch')),
    h('span.save-state', { role: 'status' }, stateBadge(session)),
    h('div.controls.last',
      file?.hash && linkButton('Delete', deleteUrl(target)),
      session.draft && button('Discard', () => confirm('Discard what you typed?') && session.dropMine()),
      mainButton('Save', session.canSave, () => session.save(),
        { title: 'Ctrl+S', 'aria-keyshortcuts': 'Control+S' })));
}

function conflictView(session) {
  const { file } = session.data;
  return h('div.notice.warning.disk-conflict', { role: 'alert' },
    h('p', file.hash
      ? 'The file changed on disk while you were editing. It now says:'
      : 'The file was removed while you were editing.'),
    file.hash && h('pre', { tabindex: 0 }, file.text),
    h('div.controls', button('Keep my text', () => session.keepMine()),
      button('Take the disk’s, and drop mine', () => session.dropMine())));
}

function failureView(session) {
  const { saving, data: { trial } } = session;
  const save = (insists) => () => {
    document.getElementById('source')?.focus();
    session.save(insists);
  };
  return !session.hasConflict && saving.view({
    retry: save(false),
    waysOut: [saving.refusedAs === 'INVALID' && !trial.failed && button('Save anyway', save(true)),
      copyButton(() => document.getElementById('source'))],
  });
}

function fileNotices({ draft, data: { target, file, layers } }) {
  const container = layers.findLast(({ patch }) => !patch)?.container;
  return [
    file.damage && notice('warning', `The file cannot be read as text: ${file.damage}. What is shown may lack a part, `,
      'and � stands for bytes that are lost. A save replaces it whole, as UTF-8.'),
    !file.hash && container && notice('note', 'This asset is inline in ',
      h('a', { href: editUrl({ address: container, patch: target.patch }) }, container),
      ', which is the place to edit it.'),
    game.packs[packRank(target.pack)]?.path === null &&
      notice('note', 'This pack is in memory. It keeps no comments, and is gone when the daemon ends.'),
    draft?.isInexact && notice('warning',
      'This patch does not come to what you typed as a file, so that text is kept too. Look the value over.'),
  ];
}

function refusalView({ draft, data: { refusal } }) {
  return [
    h('div.notice.error.refusal', { role: 'alert' }, 'This cannot be edited now: ', inPlainWords(refusal),
      draft && ' Your text is kept, and comes back into the editor when it can.'),
    draft && draftCard(draft),
  ];
}

export function editPage(store, key) {
  const address = `${store}:${key}`;
  const session = new EditSession(address);
  const changes = new Changes();
  const completer = new Completer((...question) => askForOffers(session.data.target, ...question));
  const converting = new Action('turned into a patch');

  function patchOffer() {
    const { target, file, trial, layers } = session.data;
    const isOthers = layers.some(({ pack, value }) => value && pack !== target.pack);
    const convert = () => converting.run(async () => navigate(editUrl(await turnIntoPatch(session.draft, file))));
    return session.draft && !target.patch && isOthers && (!file.hash || trial.covered_by) && !holdsScenes(store) &&
      [button('Make my change a patch', convert), converting.view()];
  }

  function halves({ target, file, trial, tried, layers }) {
    const lines = tried.split('\n');
    const isHere = (problem) => problem.line && problem.file === file.file;
    const problems = trial.problems.filter(({ excused }) => !excused)
      .map((problem) => (isHere(problem) ? { ...problem, source: excerptOf(lines, problem) } : problem));
    const excused = trial.problems.length - problems.length;
    const goTo = (problem) => isHere(problem) &&
      h('button.more', { type: 'button', onclick: () => moveCaretTo(problem) }, `Go to line ${problem.line}`);
    const patches = layers.filter(({ patch, state, file: name }) => patch && state !== 'skipped' && name !== file.file);
    return h('div.halves',
      h('section.card', { key: `${target.pack} ${target.patch}`, 'aria-label': 'File' },
        h('header', filePlace(file), !holdsScenes(store) && h('span.hint.last', h('kbd', 'Ctrl+Space'), ' completes')),
        textEditor(session.edit.text, {
          markedLines: problems.filter(isHere).map(({ line }) => line), completer,
          onInput: (text) => session.type(text),
        })),
      h('div.column.trial', { 'aria-busy': String(!session.isChecked) },
        h('div.column', { role: 'status' }, verdict(session.data, !session.hasWork)),
        h('div.controls', patchOffer()),
        problemList(problems, goTo),
        trial.truncated && h('p.hint', 'There are more problems.'),
        excused > 0 && h('p.hint', `${counted(excused, 'problem')} excused by --partial`),
        trial.value && card('What will be served',
          patches.length > 0 && h('span.hint', `with ${counted(patches.length, 'other patch', 'other patches')}`),
          valueTree(trial.value, { changes }))));
  }

  function render(data) {
    if (!data.target.pack) return [verbTitle('Edit', address), noWritablePack()];
    const others = listDrafts().filter((each) => each !== session.draft);
    return [
      verbTitle('Edit', address),
      toolbar(session),
      others.length > 0 && h('p.controls.hint', 'Also not saved:',
        others.map((each) => h('a', { href: editUrl(each) }, `${draftName(each)} in ${each.pack}`))),
      session.dropped && h('div.notice.note.controls.dropped', 'Your text was dropped.',
        button('Bring it back', () => session.undoDrop())),
      data.refusal
        ? refusalView(session)
        : [session.hasConflict && conflictView(session), fileNotices(session), failureView(session), halves(data)],
    ];
  }

  return {
    title: `Edit ${address}`,
    async load(query, signal) {
      const data = await session.load(query, signal);
      const meant = keyOfName(store, key);
      if (meant !== key && !data.layers.length && !data.file?.hash && !listDrafts(address).length) {
        navigate(editUrl({ ...query, address: `${store}:${meant}` }), { replace: true });
      }
      return data;
    },
    accept(data) {
      session.accept(data);
      changes.notice(data.trial?.value);
    },
    render,
    salvage: () => listDrafts(address).map(draftCard),
  };
}
