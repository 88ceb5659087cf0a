// What the editor says that a save would bring.
import { inPlainWords } from './action.js';
import { h } from './dom.js';
import { isError } from './editing.js';
import { game, packRank, writablePacks } from './game.js';
import { wouldBeHeld } from './holds.js';
import { addressLink, card, counted, linkButton, notice, packLink } from './parts.js';
import { editUrl } from './urls.js';

const REMOVALS_NAMED = 3;

export const noWritablePack = () => card('No pack is writable', null, h('div.prose',
  h('p', 'The console saves only into a folder that ', h('code', 'assetd.yaml'), ' marks as writable. ',
    'That may be the pack that you work on, or a new folder:'),
  h('pre', 'packs:\n  - {path: overrides, writable: true, after_mods: true}\n' +
    'token_file: token   # saving also needs a token')));

export function removals({ removed }) {
  // Inline assets have the long keys.
  const named = removed.toSorted((a, b) => a.length - b.length).slice(0, REMOVALS_NAMED);
  const rest = removed.length - named.length;
  return named.length > 0 && [' No longer served: ', named.map((address, at) => [at > 0 && ', ', addressLink(address)]),
    rest > 0 && ` and ${rest} more`, '.'];
}

export const holdWarning = (trial) => trial.changed > 0 && wouldBeHeld(game.status, trial.problems.some(isError)) &&
  [' The change would be ', h('a', { href: '/deploy' }, 'held'), ', and not served at once.'];

function waysOnTop({ address, pack }, cover) {
  const higher = writablePacks().findLast((name) => packRank(name) > packRank(cover));
  const { path } = game.packs[packRank(pack)] ?? {};
  return [
    h('p', 'A patch applies wherever its pack loads. For a whole file to win, its pack must load later.',
      !higher && [' Mark one like this in ', h('code', 'assetd.yaml'), ':']),
    !higher && h('pre', `packs:\n  - {path: ${packRank(pack) > 0 && path ? JSON.stringify(path) : 'overrides'}, ` +
      'writable: true, after_mods: true}'),
    higher && h('div.controls', linkButton(`Edit it in ${higher}`, editUrl({ address, pack: higher }))),
  ];
}

function coverNotice(target, cover, layers) {
  const isHidden = layers.some(({ patch, pack, parent, value }) =>
    !patch && value && parent !== 'super' && packRank(pack) > packRank(target.pack));
  return h('div.notice.warning.covered',
    h('p', packLink(cover), ' loads later, and has this asset too. ',
      isHidden ? 'The value in this file is not served.' : 'Of this file, only what that pack inherits is served.'),
    waysOnTop(target, cover));
}

/** `isOnDisk` says that the text is the file's. */
export function verdict({ target, trial, layers }, isOnDisk) {
  if (trial.refusal) return notice('error', 'This cannot be tried: ', inPlainWords(trial.refusal));
  if (trial.failed) {
    return notice('error', isOnDisk ? 'This file does not load.' : 'This would not load, so it cannot be saved.');
  }
  const effect = trial.changed
    ? `Saving changes ${counted(trial.changed, 'asset')}.`
    : 'Saving changes no served value.';
  const isPlain = !trial.covered_by && !trial.skipped && !holdWarning(trial) && !trial.removed.length &&
    trial.problems.every(({ excused, severity }) => excused || severity === 'note');
  return [
    notice(isPlain ? 'good' : 'warning',
      trial.skipped ? 'This patch is not applied: it has no target here, or its conditions do not hold.' : 'It loads.',
      !isOnDisk && [` ${effect}`, removals(trial), holdWarning(trial)]),
    trial.covered_by && coverNotice(target, trial.covered_by, layers),
  ];
}
