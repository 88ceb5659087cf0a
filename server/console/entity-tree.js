// A scene's entities, with their components and sub-scenes.
import { h } from './dom.js';
import { memberOf, placeIn } from './json.js';
import { addressLink, badge } from './parts.js';
import { reload } from './screen.js';
import { linkFinder, valueTree } from './value-tree.js';

const ENTITIES_AT_FIRST = 100;
const ROWS_OPEN_AT_FIRST = 200;

const arrayOf = (value) => (Array.isArray(value) ? value : []);

function entityView(tree, entity, { place, field, findLink }) {
  const { folds, changes } = tree;
  const components = memberOf(entity, 'components');
  const types = components instanceof Map ? [...components.keys()] : [];
  const children = arrayOf(memberOf(entity, 'children'));
  const name = [memberOf(entity, 'name'), memberOf(components, 'Tag', 'name')]
    .find((each) => each && typeof each === 'string');
  const link = findLink(`${field}.components.SceneRoot.scene_path`, memberOf(components, 'SceneRoot', 'scene_path'));
  const subScene = link && !link.missing && link.address;
  const foldId = `entity ${place}`;
  const componentsId = `components ${place}`;
  const canFold = children.length > 0 || subScene;
  const isOpen = canFold && folds.isOpen(foldId, !subScene && tree.rows + children.length < ROWS_OPEN_AT_FIRST);
  const componentsPlace = placeIn(place, 'components');
  const label = name ?? h('i', 'Unnamed');
  const loadSubScene = () => {
    tree.wanted.add(subScene);
    reload();
  };
  const flash = changes.classAt(place, canFold && !isOpen) || changes.classAt(placeIn(place, 'name')) ||
    changes.classAt(placeIn(place, 'enabled')) || changes.classAt(componentsPlace, !folds.isOpen(componentsId));
  tree.rows++;
  return h('li', { key: place },
    h('div.entity', { class: flash },
      canFold
        ? h('button.fold', folds.toggler(foldId, subScene ? loadSubScene : undefined), label)
        : h('span.leaf', label),
      memberOf(entity, 'enabled') === false && badge('disabled'),
      link && addressLink(link.address, link),
      types.length > 0 && h('button.components', { ...folds.toggler(componentsId), title: 'Show its components' },
        types.slice(0, 12).map((type) => h('span.tag', type)))),
    folds.isOpen(componentsId) && types.length > 0 && h('div.component-values',
      valueTree(components, { folds, changes, findLink, place: componentsPlace, field: `${field}.components` })),
    isOpen && tree.loaded.has(subScene) && sceneView(tree, tree.loaded.get(subScene), `${place} sub-scene`),
    isOpen &&
      entitiesView(tree, children, { place: placeIn(place, 'children'), field: `${field}.children`, findLink }));
}

function entitiesView(tree, entities, { place, field, findLink }) {
  const [some, more] = tree.folds.take(`entities ${place}`, entities, ENTITIES_AT_FIRST);
  return some.length > 0 && h('ul.entities', { key: place },
    some.map((entity, at) =>
      entityView(tree, entity, { place: placeIn(place, at), field: `${field}[${at}]`, findLink })),
    more && h('li', more));
}

function sceneView(tree, { value, links }, place) {
  return entitiesView(tree, arrayOf(memberOf(value, 'scene', 'entities')),
    { place: placeIn(placeIn(place, 'scene'), 'entities'), field: 'scene.entities', findLink: linkFinder(links) });
}

/** Opening a sub-scene adds its address to `wanted`, and the page then brings its value and links in `loaded`. */
export function entityTree(scene, { folds, changes, wanted, loaded }) {
  return sceneView({ folds, changes, wanted, loaded, rows: 0 }, scene, '') || h('p.quiet', 'It has no entities.');
}
