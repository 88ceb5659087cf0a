// Deletes an asset's file or patch, once its users and the outcome have been shown.
import { Action, inPlainWords } from './action.js';
import { askAll, Refusal, unlessRefused } from './api.js';
import { h } from './dom.js';
import { findDraft, isSameFile, keepDraft } from './drafts.js';
import { deleteFile, isError, openFile, readLayers, targetOfLayer, tryText } from './editing.js';
import { game, placeholderOf } from './game.js';
import { navigate } from './navigation.js';
import {
  button, card, counted, filePlace, linkButton, mainButton, notice, packLink, tab, verbTitle,
} from './parts.js';
import { problemList } from './problem-list.js';
import { usersCard } from './relations.js';
import { focusPage } from './screen.js';
import { addressUrl, deleteUrl, editUrl } from './urls.js';
import { valueTree } from './value-tree.js';
import { holdWarning, removals } from './verdict.js';

const textCard = (file) => card('Its text', filePlace(file), h('pre.file-text', { tabindex: 0 }, file.text));

const refusalNotice = (refusal) => notice('error', 'This cannot be deleted: ', inPlainWords(refusal));

function nothingToDelete(layers) {
  const top = layers.findLast(({ patch }) => !patch);
  return notice('note', 'No writable pack has a file for it.', top && (top.container
    ? [' It is inline in ', h('a', { href: editUrl({ address: top.container }) }, top.container),
      ', so remove it there.']
    : [' It comes from ', packLink(top.pack), '.']));
}

function outcome({ trial, index }, store) {
  if (trial.refusal) return refusalNotice(trial.refusal);
  return notice('warning',
    trial.value && 'The asset stays, with the value below. ', `Deleting changes ${counted(trial.changed, 'asset')}.`,
    removals(trial),
    !trial.value && index !== null && ` Its number, ${index}, is kept, and will be served by ${placeholderOf(store)}.`,
    holdWarning(trial));
}

export function deletePage(store, key) {
  const address = `${store}:${key}`;
  const deleting = new Action('deleted');
  let deleted = null;
  let chosen = null;

  async function load({ pack, patch }, signal) {
    const layers = await readLayers(address, signal);
    const choices = layers.map((layer) => targetOfLayer(address, layer, layers)).filter(Boolean);
    // Once chosen it stays, or the button would come to mean another file.
    const usual = chosen ?? choices.findLast((each) => !each.patch) ?? choices.at(-1);
    const target = pack ? { address, pack, patch } : usual;
    const file = target && await openFile(target, signal);
    if (!file?.hash) return { layers, target, refusal: file instanceof Refusal && file };
    const [users, index] = await askAll([['USED.BY', address, 'INHERITED'], ['INDEX.OF', address]], signal);
    return {
      layers, choices, target, file, trial: await tryText(target, null, signal),
      users: unlessRefused(users, []), index: unlessRefused(index, null),
    };
  }

  function deletedView({ target, file }) {
    const restore = () => {
      if (!findDraft(target)) keepDraft({ ...target, text: file.text, base: null });
      navigate(editUrl(target));
    };
    return [
      h('div.notice.good.controls', { role: 'status' }, `${file.file} is deleted.`,
        game.status.held && ' The change is held, and not served yet.', button('Bring its text back', restore)),
      textCard(file),
    ];
  }

  function previewView(data) {
    const { choices, target, file, trial, users } = data;
    const problems = trial.problems.filter(({ excused }) => !excused);
    const breaks = problems.some(isError);
    const remove = (insists) => () => deleting.run(async () => {
      await deleteFile(target, file, insists);
      deleted = { target, file };
      focusPage();
    });
    const label = ({ pack, patch = 'The file' }) => `${patch === '1' ? 'The patch' : patch} in ${pack}`;
    return [
      choices.length > 1 && h('nav.tabs', { 'aria-label': 'Files' },
        choices.map((each) => tab(deleteUrl(each), isSameFile(each, target), label(each)))),
      h('div.halves', h('div.column', usersCard(users), outcome(data, store), problemList(problems),
        deleting.view({ waysOut: deleting.refusedAs === 'INVALID' && button('Delete anyway', remove(true)) }),
        h('div.controls', mainButton(breaks ? 'Delete anyway' : 'Delete', !trial.refusal, remove(breaks)),
          linkButton('Cancel', addressUrl(address)))),
      h('div.column', textCard(file), trial.value && card('What will be served', null, valueTree(trial.value)))),
    ];
  }

  function render(data) {
    const { layers, file, refusal } = data;
    const instead = refusal ? refusalNotice(refusal) : nothingToDelete(layers);
    return [verbTitle('Delete', address), file ? previewView(data) : (deleted && deletedView(deleted)) || instead];
  }

  return {
    title: `Delete ${address}`,
    load,
    accept({ target }) {
      chosen = target;
    },
    render,
  };
}
