// One asset: its value, layers, relations and problems.
import { loadAsset } from './asset-data.js';
import { h } from './dom.js';
import { entityTree } from './entity-tree.js';
import { Folds } from './folds.js';
import { findStore, holdsScenes } from './game.js';
import { referenceGraph } from './graph.js';
import { layersCard } from './layers.js';
import { badge, breakable, card, counted, facts, filePlace, notice, packLink } from './parts.js';
import { previewCards } from './previews.js';
import { problemList } from './problem-list.js';
import { relationLists } from './relations.js';
import { reload } from './screen.js';
import { editUrl, indexUrl, searchUrl, withQuery } from './urls.js';
import { Changes, linkFinder, valueTree } from './value-tree.js';

const TAGS_AT_FIRST = 12;

/** A badge's label, its tone and a sentence, unless all is well. */
function condition({ info, layers, index }, wasServed) {
  const hasFailedLayer = layers.some(({ state }) => state === 'failed');
  if (!info && hasFailedLayer) return ['failed', 'error', 'No layer of it loads, so no value is served.'];
  if (!info && index !== null) {
    return ['removed', 'warning', `No pack has it any more. Its index, ${index}, serves the placeholder.`];
  }
  if (!info && wasServed) return ['removed', 'warning', 'No pack has it any more. This page follows if it comes back.'];
  if (!info) return ['not loaded', 'note', 'No loaded pack gives this key a value. This page follows if one does.'];
  if (info.stale) {
    return ['stale', 'warning', 'This is the last good value. It, or something that it is built on, fails now.'];
  }
  if (hasFailedLayer) return ['a layer fails', 'error', 'The value comes from the layers that do load.'];
  return info.incomplete &&
    ['incomplete', 'note', 'Something that it needs is in no loaded pack, so fields may be lacking.'];
}

const problemsLink = (label, address, kind) => h('a', { href: withQuery('/problems', { address, kind }) }, label);

function problemsView({ address, trouble }, folds) {
  const problems = trouble.problems.filter(({ excused }) => !excused);
  const unseen = trouble.total - trouble.counts.excused - problems.length;
  return [problemList(problems, folds), unseen > 0 && h('p', problemsLink(counted(unseen, 'more problem'), address))];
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
  const typedAddress = `${typedStore}:${typedKey}`;
  const folds = new Folds();
  const changes = new Changes();
  const subScenes = new Set();
  let wasServed = false;
  let insistsOnOrigins = false;

  function heading(data) {
    const { address, info, index, layers } = data;
    const { excused } = data.trouble.counts;
    const store = findStore(typedStore)?.name ?? typedStore;
    const [label, tone, sentence] = condition(data, wasServed) || [];
    const tagLink = (tag) => h('a.tag', { key: tag, href: searchUrl({ tag }) }, tag);
    // `Type=Rock` also gives the tags `Type` and `Rock`, which would say it three times.
    const implied = new Set(info?.tags.flatMap((tag) => (tag.includes('=') ? tag.split('=') : [])));
    const tags = info?.tags.filter((tag) => !implied.has(tag)) ?? [];
    return [
      h('div.title',
        h('h1', h('a.crumb', { href: searchUrl({ store }) }, store), h('span.crumb', ':'),
          breakable(info?.key ?? typedKey)),
        label && badge(label, tone),
        h('a.button.last', { href: editUrl(address) }, info || layers.length ? 'Edit' : 'Create')),
      info && facts([
        ['Pack', packLink(info.pack)],
        ['File', filePlace(info)],
        ['Index', index !== null && h('a', { href: indexUrl(store, { q: `#${index}` }) }, `#${index}`)],
        ['Tags', tags.length > 0 && folds.list('tags', tags, TAGS_AT_FIRST, tagLink)],
        ['Excused', excused > 0 && problemsLink(counted(excused, 'problem'), address, 'excused')],
      ]),
      sentence && notice(tone, sentence),
    ];
  }

  function originsHint({ isExplained, truncated, origins }) {
    const onclick = () => {
      insistsOnOrigins = true;
      reload();
    };
    if (truncated) return h('span.hint', `only the first ${counted(origins.size, 'field')} name their pack`);
    if (isExplained) return h('span.hint', 'with the pack that set each field');
    return [h('span.hint', 'so large that tracing it can take seconds'),
      h('button.more', { type: 'button', onclick }, 'Show who set each field')];
  }

  function valueCards(data) {
    const { address, value, links, origins, subScenes: loaded } = data;
    const isScene = holdsScenes(typedStore);
    const tree = valueTree(value,
      { address, folds, changes, origins, findLink: linkFinder(links), startsFolded: isScene });
    return [
      isScene && card('Entities', null, entityTree({ value, links }, { folds, changes, wanted: subScenes, loaded })),
      card('Value', originsHint(data), tree),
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
    title: typedAddress,
    load: (_query, signal) => loadAsset(typedAddress, { subScenes: [...subScenes], insistsOnOrigins }, signal),
    accept({ value }) {
      changes.notice(value);
      wasServed ||= Boolean(value);
    },
    render,
  };
}
