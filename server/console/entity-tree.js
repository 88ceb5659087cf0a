// A scene's entities, with their components and sub-scenes.
import { h } from './dom.js';
import { folds } from './folds.js';
import { memberOf, placeIn } from './json.js';
import { addressLink, badge } from './parts.js';
import { reload } from './screen.js';
import { linkFinder, valueTree } from './value-tree.js';

const ENTITIES_AT_FIRST = 100;
const ROWS_OPEN_AT_FIRST = 200;
const SUB_SCENE = 'sub-scene ';

const arrayOf = (value) => (Array.isArray(value) ? value : []);

function entityView(tree, entity, { place, field, findLink, ownRoot }) {
  const { changes } = tree;
  const components = memberOf(entity, 'components');
  const types = components instanceof Map ? [...components.keys()] : [];
  const children = arrayOf(memberOf(entity, 'children'));
  const name = [memberOf(entity, 'name'), memberOf(components, 'Tag', 'name')]
    .find((each) => each && typeof each === 'string');
  const link = findLink(`${field}.components.SceneRoot.scene_path`, memberOf(components, 'SceneRoot', 'scene_path'));
  // The engine's editor saves a scene's root as its first entry, which names the scene itself.
  const isRoot = Boolean(ownRoot) && link?.address === ownRoot;
  const subScene = link && !link.missing && !isRoot && !memberOf(entity, 'expanded_from') && link.address;
  const foldId = subScene ? `${SUB_SCENE}${JSON.stringify([subScene, place])}` : `entity ${place}`;
  const componentsId = `components ${place}`;
  const canFold = children.length > 0 || subScene;
  const isOpen = canFold && folds.isOpen(foldId, !subScene && tree.rows + children.length < ROWS_OPEN_AT_FIRST);
  const componentsPlace = placeIn(place, 'components');
  const label = name ?? h('i', 'Unnamed');
  const flash = changes.classAt(place, canFold && !isOpen) || changes.classAt(placeIn(place, 'name')) ||
    changes.classAt(placeIn(place, 'enabled')) || changes.classAt(componentsPlace, !folds.isOpen(componentsId));
  tree.rows++;
  return h('li', { key: place },
    h('div.entity', { class: flash },
      canFold
        ? h('button.fold', folds.toggler(foldId, subScene ? reload : undefined), label)
        : h('span.leaf', label),
      memberOf(entity, 'enabled') === false && badge('disabled'),
      isRoot ? badge('root') : link && addressLink(link.address, link),
      types.length > 0 && h('button.components', { ...folds.toggler(componentsId), title: 'Show its components' },
        types.slice(0, 12).map((type) => h('span.tag', type)))),
    folds.isOpen(componentsId) && types.length > 0 && h('div.component-values',
      valueTree(components, { changes, findLink, place: componentsPlace, field: `${field}.components` })),
    isOpen && tree.loaded.has(subScene) && sceneView(tree, tree.loaded.get(subScene), `${place} sub-scene`),
    isOpen &&
      entitiesView(tree, children, { place: placeIn(place, 'children'), field: `${field}.children`, findLink }));
}

function entitiesView(tree, entities, { place, field, findLink, address }) {
  const [some, more] = folds.take(`entities ${place}`, entities, ENTITIES_AT_FIRST);
  return some.length > 0 && h('ul.entities', { key: place },
    some.map((entity, at) => entityView(tree, entity,
      { place: placeIn(place, at), field: `${field}[${at}]`, findLink, ownRoot: at === 0 && address })),
    more && h('li', more));
}

function sceneView(tree, { address, value, links }, place) {
  return entitiesView(tree, arrayOf(memberOf(value, 'scene', 'entities')),
    { place: placeIn(placeIn(place, 'scene'), 'entities'), field: 'scene.entities', findLink: linkFinder(links),
      address });
}

/** The addresses of the sub-scenes that are open. */
export const openSubScenes = () => [...new Set(folds.openUnder(SUB_SCENE).map((id) => JSON.parse(id)[0]))];

/** `loaded` has the address, value and links of each of those. */
export function entityTree(scene, { changes, loaded }) {
  return sceneView({ changes, loaded, rows: 0 }, scene, '') || h('p.quiet', 'It has no entities.');
}
