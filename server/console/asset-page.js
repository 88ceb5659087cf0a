// One asset: its value, layers, relations and problems.
import { askAll, required, unlessRefused } from './api.js';
import { h } from './dom.js';
import { entityTree } from './entity-tree.js';
import { Folds } from './folds.js';
import { findStore, holdsScenes } from './game.js';
import { referenceGraph } from './graph.js';
import { layersCard } from './layers.js';
import { badge, card, counted, facts, filePlace, notice, packLink } from './parts.js';
import { findPreviews, previewCards } from './previews.js';
import { problemList } from './problem-list.js';
import { distinctEdges, relationLists } from './relations.js';
import { editUrl, indexUrl, searchUrl, withQuery } from './urls.js';
import { Changes, linkFinder, originsByPlace, valueTree } from './value-tree.js';

const PROBLEMS_SHOWN = 5;
const TAGS_AT_FIRST = 12;

async function loadAsset(address, subScenes, signal) {
  const questions = ['ASSET.INFO', 'GET', 'EXPLAIN', 'ASSET.LAYERS', 'ASSET.LINKS', 'ASSET.CHILDREN', 'ASSET.CONTAINED',
    'USES', 'USED.BY', 'INDEX.OF'];
  const [info, value, explanation, stack, links, children, contained, used, users, index, trouble, ...scenes] = await askAll([
    ...questions.map((question) => [question, address]),
    ['PROBLEM.SEARCH', 'ADDRESS', address, 'COUNT', PROBLEMS_SHOWN],
    ...subScenes.flatMap((scene) => [['GET', scene], ['ASSET.LINKS', scene]]),
  ], signal);
  required(info);
  const { fields = [], truncated } = unlessRefused(explanation, {});
  return {
    info, value, truncated, children, contained,
    address: unlessRefused(stack, { address }).address,
    layers: unlessRefused(stack, { layers: [] }).layers,
    origins: originsByPlace(value, fields),
    links: required(links),
    used: distinctEdges(unlessRefused(used, [])),
    users: distinctEdges(unlessRefused(users, [])),
    index: unlessRefused(index, null),
    trouble: required(trouble),
    previews: await findPreviews(value, links, signal),
    subScenes: new Map(subScenes.map((scene, at) => [scene, { value: scenes[2 * at], links: unlessRefused(scenes[2 * at + 1], []) }])),
  };
}

/** A badge's label, its tone and a sentence, unless all is well. */
function condition({ info, layers, index }, wasServed) {
  const hasFailedLayer = layers.some(({ state }) => state === 'failed');
  if (!info && hasFailedLayer) return ['failed', 'error', 'No layer of it loads, so no value is served.'];
  if (!info && index !== null) return ['removed', 'warning', `No pack has it any more. Its index, ${index}, serves the placeholder.`];
  if (!info && wasServed) return ['removed', 'warning', 'No pack has it any more. This page follows if it comes back.'];
  if (!info) return ['not loaded', 'note', 'No loaded pack gives this key a value. This page follows if one does.'];
  if (info.stale) return ['stale', 'warning', 'This is the last good value. It, or something that it is built on, fails now.'];
  if (hasFailedLayer) return ['a layer fails', 'error', 'The value comes from the layers that do load.'];
  return info.incomplete && ['incomplete', 'note', 'Something that it needs is in no loaded pack, so fields may be lacking.'];
}

function problemsView({ address, trouble }, folds) {
  const problems = trouble.problems.filter(({ excused }) => !excused);
  const { excused } = trouble.counts;
  const unseen = trouble.total - excused - problems.length;
  const link = (label, kind) => h('a', { href: withQuery('/problems', { address, kind }) }, label);
  return [
    problemList(problems, folds),
    (unseen > 0 || excused > 0) && h('p.controls.hint',
      unseen > 0 && link(counted(unseen, 'more problem')), excused > 0 && link(counted(excused, 'excused problem'), 'excused')),
  ];
}

function relationsCard({ info, children, contained, used, users }, folds) {
  const addresses = (list) => list.map((address) => ({ address }));
  const ofKind = (edges, kind) => edges.filter((edge) => edge.kind === kind);
  const lists = relationLists([
    ['Parent', ofKind(used, 'parent')],
    ['Inline in', addresses(info?.container ? [info.container] : [])],
    // What inherits from a key with no value is not served, and so is only among its users.
    ['Children', info ? addresses(children) : ofKind(users, 'parent')],
    ['Inline assets', addresses(contained)],
    ['Refers to', ofKind(used, 'ref')],
    ['Files', ofKind(used, 'file')],
    ['Used by', ofKind(users, 'ref')],
  ], folds);
  return lists && card('Relations', null, lists);
}

export function assetPage(typedStore, typedKey) {
  const folds = new Folds();
  const changes = new Changes();
  const subScenes = new Set();
  let wasServed = false;

  function heading(data) {
    const { address, info, index, layers } = data;
    const store = findStore(typedStore)?.name ?? typedStore;
    const [label, tone, sentence] = condition(data, wasServed) || [];
    const tagLink = (tag) => h('a.tag', { key: tag, href: searchUrl({ tag }) }, tag);
    // `Type=Rock` also gives the tags `Type` and `Rock`, which would say it three times.
    const implied = new Set(info?.tags.flatMap((tag) => (tag.includes('=') ? tag.split('=') : [])));
    const tags = info?.tags.filter((tag) => !implied.has(tag)) ?? [];
    return [
      h('div.title',
        h('h1', h('a.crumb', { href: searchUrl({ store }) }, store), h('span.crumb', ':'), info?.key ?? typedKey),
        label && badge(label, tone),
        h('a.button.last', { href: editUrl(address) }, info || layers.length ? 'Edit' : 'Create')),
      info && facts([
        ['Pack', packLink(info.pack)],
        ['File', filePlace(info)],
        ['Index', index !== null && h('a', { href: indexUrl(store, { q: `#${index}` }) }, `#${index}`)],
        ['Tags', tags.length > 0 && folds.list('tags', tags, TAGS_AT_FIRST, tagLink)],
      ]),
      sentence && notice(tone, sentence),
    ];
  }

  function valueCards({ address, value, links, origins, truncated, subScenes: loaded }) {
    const isScene = holdsScenes(typedStore);
    const tree = valueTree(value, { address, folds, changes, origins, findLink: linkFinder(links), startsFolded: isScene });
    return [
      isScene && card('Entities', null, entityTree({ value, links }, { folds, changes, wanted: subScenes, loaded })),
      card('Value', h('span.hint', truncated ? `Only the first ${counted(origins.size, 'field')} name their pack` : 'with the pack that set each field'), tree),
    ];
  }

  function render(data) {
    const { address, value, layers, used, users, previews } = data;
    return [
      heading(data),
      problemsView(data, folds),
      h('div.asset',
        h('div.column.previewed', previewCards(previews, folds)),
        h('div.column.resolved', value && valueCards(data), layersCard(layers, folds),
          used.length + users.length > 0 &&
            card('References', h('span.hint', 'each uses what is to its right'), referenceGraph(address, users, used))),
        h('div.column.related', relationsCard(data, folds))),
    ];
  }

  return {
    title: `${typedStore}:${typedKey}`,
    load: (_query, signal) => loadAsset(`${typedStore}:${typedKey}`, [...subScenes], signal),
    accept({ value }) {
      changes.notice(value);
      wasServed ||= Boolean(value);
    },
    render,
  };
}
