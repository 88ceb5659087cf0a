// Asks for all that an asset's page shows.
import { askAll, required, unlessRefused } from './api.js';
import { countFields, oneLine } from './json.js';
import { findPreviews } from './previews.js';
import { distinctEdges } from './relations.js';
import { originsByPlace } from './value-tree.js';

const PROBLEMS_SHOWN = 5;
// EXPLAIN's work grows as fields times characters, and the page would wait for it at each commit.
const EXPLAINED_UNASKED = 2e7;

async function isCheapToExplain(address, signal) {
  const [value] = await askAll([['GET', address]], signal);
  return !(value instanceof Map) || countFields(value) * oneLine(value).length < EXPLAINED_UNASKED;
}

/** USES leaves out what is inherited. An inline asset that is only inherited is one more reference. */
function allUsed(used, links) {
  const known = new Set(used.map(({ address }) => address));
  const inherited = links.filter(({ address }) => !known.has(address))
    .map((link) => ({ ...link, kind: link.kind === 'file' ? 'file' : 'ref' }));
  return distinctEdges([...used, ...inherited]);
}

export async function loadAsset(address, { subScenes, insistsOnOrigins }, signal) {
  const isExplained = insistsOnOrigins || await isCheapToExplain(address, signal);
  const questions = ['ASSET.INFO', 'GET', 'ASSET.LAYERS', 'ASSET.LINKS', 'ASSET.CHILDREN', 'ASSET.CONTAINED', 'USES',
    'INDEX.OF'];
  const [info, value, stack, links, children, contained, used, index, users, trouble, ...rest] = await askAll([
    ...questions.map((question) => [question, address]),
    ['USED.BY', address, 'INHERITED'],
    ['PROBLEM.SEARCH', 'ADDRESS', address, 'COUNT', PROBLEMS_SHOWN],
    ...subScenes.flatMap((scene) => [['GET', scene], ['ASSET.LINKS', scene]]),
    ...(isExplained ? [['EXPLAIN', address]] : []),
  ], signal);
  [info, links, children, contained, trouble].forEach(required);
  const { fields = [], truncated } = isExplained ? unlessRefused(rest.pop(), {}) : {};
  const subScene = (at) =>
    ({ address: subScenes[at], value: rest[2 * at], links: unlessRefused(rest[2 * at + 1], []) });
  return {
    info, value, links, children, contained, trouble, isExplained, truncated,
    ...unlessRefused(stack, { address, layers: [] }),
    origins: originsByPlace(value, fields),
    used: allUsed(unlessRefused(used, []), links),
    users: distinctEdges(unlessRefused(users, [])),
    index: unlessRefused(index, null),
    previews: await findPreviews(value, links, signal),
    subScenes: new Map(subScenes.map((scene, at) => [scene, subScene(at)])),
  };
}
