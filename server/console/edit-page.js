// Edits an asset into a writable pack, and shows what a save would bring.
import { h } from './dom.js';
import { dropDraft, findDraft, keepDraft, listDrafts } from './drafts.js';
import { choosePack, readFile, saveText, startingText, tryText, writablePacks } from './editing.js';
import { Folds } from './folds.js';
import { navigate } from './navigation.js';
import { addressLink, badge, card, counted, filePlace, notice } from './parts.js';
import { problemList } from './problem-list.js';
import { redraw, reload } from './screen.js';
import { excerptOf, moveCaretTo, textEditor } from './text-editor.js';
import { tokenForm } from './token-form.js';
import { editUrl } from './urls.js';
import { Changes, valueTree } from './value-tree.js';

const TYPING_PAUSE_MS = 200;

const noWritablePack = () => card('No pack is writable', null, h('div.prose',
  h('p', 'The console saves only into a folder that ', h('code', 'assetd.yaml'), ' marks as writable. ',
    'That may be the pack that you work on, or a new folder:'),
  h('pre', 'packs:\n  - {path: overrides, writable: true}\ntoken_file: token   # saving also needs a token')));

const noTokenFile = () => h('div.notice.error', { role: 'alert' },
  'Not saved: this daemon has no token, so it takes no writes over HTTP. Put a secret in a file, and name that as ',
  h('code', 'token_file'), ' in ', h('code', 'assetd.yaml'), ', or with ', h('code', '--token-file'),
  '. Your text stays here.');

function verdict(trial) {
  if (trial.refusal) return notice('error', trial.refusal);
  if (trial.failed) return notice('error', 'This would not load, so it cannot be saved.');
  const effect = trial.changed
    ? `Saving changes ${counted(trial.changed, 'asset')}.`
    : 'Saving changes no served value.';
  return notice(trial.problems.some(({ excused }) => !excused) ? 'warning' : 'good', 'It loads. ', effect,
    trial.covered && ' A higher pack has this asset too, so only what that inherits from here is served.');
}

export function editPage(store, key) {
  const address = `${store}:${key}`;
  const folds = new Folds();
  const changes = new Changes();
  let shown = {};
  let typingTimer;
  // Null, 'saving', 'saved', or the error of the last save.
  let outcome = null;

  async function load(query, signal) {
    // Once chosen it stays, or a file that appears in another pack would swap the text under the caret.
    const pack = query.pack ?? shown.pack ?? await choosePack(address, signal);
    if (!pack) return {};
    const isWritable = writablePacks().includes(pack);
    // A draft stays in sight even if its pack has gone.
    const file = isWritable ? await readFile(address, pack, signal) : { source: null, layers: [] };
    const original = file.source ?? await startingText(address, pack, file.layers, signal);
    const tried = findDraft(address, pack)?.text ?? original;
    return { ...file, pack, original, tried, trial: await tryText(address, pack, tried, signal) };
  }

  const draft = () => findDraft(address, shown.pack);
  const currentEdit = () => draft() ?? { address, pack: shown.pack, text: shown.original, base: shown.source };
  const hasConflict = () => currentEdit().base !== shown.source;
  const isChecked = () => currentEdit().text === shown.tried;
  const canSave = () => outcome !== 'saving' && !hasConflict() && (draft() || shown.source === null) &&
    !(isChecked() && shown.trial.failed);

  function type(text) {
    // During a save, the original is about to stop being what the file says.
    if (text === shown.original && outcome !== 'saving') dropDraft(address, shown.pack);
    else keepDraft({ ...currentEdit(), text });
    if (outcome !== 'saving') outcome = null;
    clearTimeout(typingTimer);
    typingTimer = setTimeout(reload, TYPING_PAUSE_MS);
    redraw();
  }

  function settle(edit) {
    const latest = findDraft(address, edit.pack);
    if (latest && latest.text !== edit.text) keepDraft({ ...latest, base: edit.text });
    else dropDraft(address, edit.pack);
    if (shown.pack === edit.pack) Object.assign(shown, { source: edit.text, original: edit.text });
  }

  async function save(force = false) {
    const edit = currentEdit();
    outcome = 'saving';
    redraw();
    try {
      await saveText(edit, force);
      settle(edit);
      outcome = 'saved';
    } catch (error) {
      outcome = error;
    }
    redraw();
    document.querySelector('.token input')?.focus();
    reload();
  }

  function resolveWith(change) {
    return () => {
      change();
      outcome = null;
      redraw();
      document.getElementById('source').focus();
      reload();
    };
  }

  const discard = resolveWith(() => dropDraft(address, shown.pack));
  const keepMine = resolveWith(() => keepDraft({ ...draft(), base: shown.source }));
  const button = (label, onclick) => h('button.button', { key: label, type: 'button', onclick }, label);

  function conflictView() {
    return h('div.notice.warning.disk-conflict', { role: 'alert' },
      h('p', shown.source === null
        ? 'The file was removed while you were editing.'
        : 'The file changed on disk while you were editing. It now says:'),
      shown.source !== null && h('pre', { tabindex: 0 }, shown.source),
      h('div.controls', button('Keep my text', keepMine), button('Take the disk’s, and drop mine', discard)));
  }

  function failureView() {
    if (!(outcome instanceof Error) || hasConflict()) return null;
    const retry = () => {
      document.getElementById('source').focus();
      save();
    };
    if (outcome.code === 'NOAUTH') return tokenForm('Saving writes to the daemon’s disk.', retry, redraw);
    if (outcome.code === 'NOPERM') {
      return outcome.message.includes('token_file')
        ? noTokenFile()
        : tokenForm(`Not saved: ${outcome.message}.`, retry, redraw);
    }
    return h('div.notice.error', { role: 'alert' }, h('p', `Not saved: ${outcome.message}`),
      outcome.code === 'INVALID' && !shown.trial.failed && button('Save anyway', () => save(true)));
  }

  function toolbar() {
    const packs = new Set([...writablePacks(), shown.pack]);
    const onchange = ({ target }) => navigate(editUrl(address, target.value), { replace: true });
    const state = (outcome === 'saving' && badge('saving')) || (draft() && badge('not saved', 'warning')) ||
      (outcome === 'saved' && badge('saved', 'good')) ||
      (shown.source === null && !shown.isUnreadable && badge('new file', 'note'));
    return h('div.controls',
      h('label', 'Into ', h('select', { value: shown.pack, onchange },
        [...packs].map((pack) => h('option', { key: pack, value: pack }, pack)))),
      h('span.save-state', { role: 'status' }, state),
      h('span.last', draft() && button('Discard', () => confirm('Discard what you typed?') && discard())),
      h('button.button.primary',
        { type: 'button', title: 'Ctrl+S', 'aria-disabled': String(!canSave()), onclick: () => canSave() && save() },
        'Save'));
  }

  function onkeydown(event) {
    if (event.key !== 's' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    if (canSave()) save();
  }

  function render({ pack, trial, tried }) {
    const title = h('div.title', h('h1', h('span.crumb', 'Edit '), addressLink(address)));
    if (!pack) return [title, noWritablePack()];
    const lines = tried.split('\n');
    const isHere = (problem) => problem.line && problem.pack === pack && (problem.file ?? null) === trial.file;
    const problems = trial.problems.filter(({ excused }) => !excused)
      .map((problem) => (isHere(problem) ? { ...problem, source: excerptOf(lines, problem) } : problem));
    const excused = trial.problems.length - problems.length;
    const goTo = (problem) => isHere(problem) &&
      h('button.more', { type: 'button', onclick: () => moveCaretTo(problem) }, `Go to line ${problem.line}`);
    const container = shown.layers.findLast(({ patch }) => !patch)?.container;
    const others = listDrafts().filter((each) => each !== draft());
    return h('div.page', { onkeydown },
      title,
      toolbar(),
      others.length > 0 && h('p.controls.hint', 'Also not saved:',
        others.map((each) => h('a', { href: editUrl(each.address, each.pack) }, `${each.address} in ${each.pack}`))),
      outcome !== 'saving' && hasConflict() && conflictView(),
      shown.isUnreadable &&
        notice('warning', 'The file cannot be read as text, so this is not its content. A save replaces it whole.'),
      shown.source === null && container && notice('note', 'This asset is inline in ',
        h('a', { href: editUrl(container) }, container), ', which is the place to edit it.'),
      failureView(),
      h('div.halves',
        h('section.card', { key: pack, 'aria-label': 'File' }, h('header', filePlace(trial) || h('h2', 'File')),
          textEditor(currentEdit().text, problems.filter(isHere).map(({ line }) => line), type)),
        h('div.column.trial', { 'aria-busy': String(!isChecked()) },
          h('div', { role: 'status' }, verdict(trial)),
          problemList(problems, folds, goTo),
          excused > 0 && h('p.hint', `${counted(excused, 'problem')} excused by --partial`),
          trial.value && card('What it comes to', null, valueTree(trial.value, { folds, changes })))));
  }

  return {
    title: `Edit ${address}`,
    load,
    accept(data) {
      shown = data;
      // As when a save went through and its answer was lost.
      if (data.pack && draft()?.text === data.source) dropDraft(address, data.pack);
      changes.notice(data.trial?.value);
    },
    render,
  };
}
