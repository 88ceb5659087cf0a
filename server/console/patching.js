// Turns what was typed into an asset's file into a patch that makes the same change.
import { required } from './api.js';
import { dropDraft, findDraft, keepDraft } from './drafts.js';
import { openFile, tryText } from './editing.js';
import { differences, indented, parseStrict } from './json.js';

const isAlike = (a, b) => differences(a, b).size === 0;

/** A null deletes a member, and an object is merged. */
function patchBetween(before, after) {
  const patch = new Map();
  for (const [name, value] of after) {
    const old = before.get(name);
    if (isAlike(old, value)) continue;
    patch.set(name, old instanceof Map && value instanceof Map ? patchBetween(old, value) : value);
  }
  for (const name of before.keys()) if (!after.has(name)) patch.set(name, null);
  return patch;
}

/** In a patch, "super" would be the Parent of the file that is patched. */
const withoutSuper = (own) => new Map([...own ?? []].filter(([name, value]) => name !== 'Parent' || value !== 'super'));

function merged(older, newer) {
  const both = new Map(older);
  for (const [name, value] of newer) {
    both.set(name, both.get(name) instanceof Map && value instanceof Map ? merged(both.get(name), value) : value);
  }
  return both;
}

/** A text with comments cannot be laid out anew without losing them, so the members go above it, for the user. */
function addedTo(text, patch) {
  const older = parseStrict(text);
  if (older instanceof Map) return `${indented(merged(older, patch))}\n`;
  return `// Merge this into the patch below:\n${indented(patch).replace(/^/gm, '// ')}\n${text}`;
}

/**
 * Makes a draft of the pack's patch from the `draft` of a `file`, and returns it. That draft goes only if the patch
 * has all of it. Otherwise the new one has `isInexact`.
 */
export async function turnIntoPatch(draft, file) {
  const target = { address: draft.address, pack: draft.pack, patch: '1' };
  const before = await tryText(draft, file.text);
  const wanted = await tryText(draft, draft.text);
  const old = required(await openFile(target));
  const start = findDraft(target) ?? { ...target, text: old.text, base: old.hash };
  const patch = patchBetween(withoutSuper(before.own), withoutSuper(wanted.own ?? before.own));
  const text = addedTo(start.text, patch);
  const trial = await tryText(target, text);
  // A covered file gives no value to compare with.
  const isExact = Boolean(wanted.own) && !trial.failed && parseStrict(text) !== null &&
    (Boolean(wanted.covered_by) || (isAlike(wanted.value, trial.value) && wanted.changed === trial.changed));
  const hasOwnComments = !parseStrict(draft.text) &&
    draft.text.match(/\/\/.*|\/\*[^]*?\*\//g)?.some((comment) => !file.text.includes(comment));
  if (isExact && !hasOwnComments && findDraft(draft)?.text === draft.text) dropDraft(draft);
  keepDraft({ ...start, text, isInexact: !isExact });
  return target;
}
