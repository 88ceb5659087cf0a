// One asset: its value, layers, relations and problems.
import { loadAsset } from './asset-data.js';
import { h } from './dom.js';
import { folds } from './folds.js';
import { entityTree, openSubScenes } from './entity-tree.js';
import { findStore, holdsScenes, placeholderOf } from './game.js';
import { referenceGraph } from './graph.js';
import { layersCard } from './layers.js';
import { badge, breakable, card, counted, facts, filePlace, linkButton, notice, packLink } from './parts.js';
import { previewCards } from './previews.js';
import { problemList } from './problem-list.js';
import { ofKind, relationLists } from './relations.js';
import { reload } from './screen.js';
import { deleteUrl, editUrl, historyUrl, indexUrl, newUrl, renameUrl, searchUrl, withQuery } from './urls.js';
import { Changes, linkFinder, valueTree } from './value-tree.js';

const TAGS_AT_FIRST = 12;
const ORIGINS = 'origins';

/** A badge's label, its tone and a sentence, unless all is well. */
function condition({ info, layers, index }, store, wasServed) {
  const number = index === null ? '' : ` Its index, ${index}, serves ${placeholderOf(store)}.`;
  const hasFailedLayer = layers.some(({ state }) => state === 'failed');
  if (!info && hasFailedLayer) return ['failed', 'error', `No layer of it loads, so it has no value.${number}`];
  if (!info && number) return ['removed', 'warning', `No pack has it any more.${number}`];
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

function problemsView({ address, trouble }) {
  const problems = trouble.problems.filter(({ excused }) => !excused);
  const unseen = trouble.total - trouble.counts.excused - problems.length;
  return [problemList(problems), unseen > 0 && h('p', problemsLink(counted(unseen, 'more problem'), address))];
}

function relationsCard({ info, children, contained, used, users }) {
  const addresses = (list) => list.map((address) => ({ address }));
  const lists = relationLists([
    ['Parent', ofKind(used, 'parent')],
    ['Inline in', addresses(info?.container ? [info.container] : [])],
    // What inherits from a key with no value is not served, and so is only among its users.
    ['Children', info ? addresses(children) : ofKind(users, 'parent')],
    ['Inline assets', addresses(contained)],
    ['Refers to', ofKind(used, 'ref')],
    ['Files', ofKind(used, 'file')],
    ['Used by', ofKind(users, 'ref')],
  ]);
  return lists && card('Relations', null, lists);
}

function actions(store, { address, info, layers }) {
  const derive = (start) => newUrl({ store, start, from: info.key });
  return h('nav.controls.last', { 'aria-label': 'Actions' },
    linkButton(info || layers.length ? 'Edit' : 'Create', editUrl({ address })),
    info && [linkButton('Patch', editUrl({ address, patch: '1' })),
      !holdsScenes(store) && linkButton('New child', derive('child')), linkButton('Copy', derive('copy')),
      linkButton('Rename', renameUrl(address))],
    layers.length > 0 && linkButton('Delete', deleteUrl({ address })),
    linkButton('History', historyUrl(address)));
}

export function assetPage(typedStore, typedKey) {
  const typedAddress = `${typedStore}:${typedKey}`;
  const changes = new Changes();
  let wasServed = false;

  function heading(data) {
    const { address, info, index } = data;
    const { excused } = data.trouble.counts;
    const store = findStore(typedStore)?.name ?? typedStore;
    const [label, tone, sentence] = condition(data, store, wasServed) || [];
    const tagLink = (tag) => h('a.tag', { key: tag, href: searchUrl({ tag }) }, tag);
    // `Type=Rock` also gives the tags `Type` and `Rock`, which would say it three times.
    const implied = new Set(info?.tags.flatMap((tag) => (tag.includes('=') ? tag.split('=') : [])));
    const tags = info?.tags.filter((tag) => !implied.has(tag)) ?? [];
    return [
      h('div.title',
        h('h1', h('a.crumb', { href: searchUrl({ store }) }, store), h('span.crumb', ':'),
          breakable(info?.key ?? typedKey)),
        label && badge(label, tone),
        actions(store, data)),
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
    const { onclick } = folds.toggler(ORIGINS, reload);
    if (truncated) return h('span.hint', `only the first ${counted(origins.size, 'field')} name their pack`);
    if (isExplained) return h('span.hint', 'with the pack that set each field');
    return [h('span.hint', 'so large that tracing it can take seconds'),
      h('button.more', { type: 'button', onclick }, 'Show who set each field')];
  }

  function valueCards(data) {
    const { address, value, links, origins, subScenes: loaded } = data;
    const isScene = holdsScenes(typedStore);
    const tree = valueTree(value,
      { address, changes, origins, findLink: linkFinder(links), startsFolded: isScene });
    return [
      isScene && card('Entities', null, entityTree({ address, value, links }, { changes, loaded })),
      card('Value', originsHint(data), tree),
    ];
  }

  function render(data) {
    const { address, value, layers, used, users, previews } = data;
    return [
      heading(data),
      problemsView(data),
      h('div.asset',
        h('div.column.previewed', previewCards(previews)),
        h('div.column.resolved', value && valueCards(data), layersCard(address, layers),
          used.length + users.length > 0 &&
            card('References', h('span.hint', 'each uses what is to its right'), referenceGraph(address, users, used))),
        h('div.column.related', relationsCard(data))),
    ];
  }

  return {
    title: typedAddress,
    load: (_query, signal) =>
      loadAsset(typedAddress, { subScenes: openSubScenes(), insistsOnOrigins: folds.isOpen(ORIGINS) }, signal),
    accept({ value }) {
      changes.notice(value);
      wasServed ||= Boolean(value);
    },
    render,
  };
}
