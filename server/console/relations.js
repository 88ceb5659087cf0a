// Lists of the assets and files that something is tied to.
import { h } from './dom.js';
import { addressLink, badge, formatCount } from './parts.js';

const LINKS_AT_FIRST = 8;

/** USES and USED.BY repeat an edge for each file that has it. */
export const distinctEdges = (edges) =>
  [...new Map(edges.map((edge) => [`${edge.kind} ${edge.address}`, edge])).values()];

/** From pairs of a title and its items, each with an `address` and perhaps `missing`. False if all are empty. */
export function relationLists(groups, folds) {
  const lists = groups.filter(([, items]) => items.length).map(([title, items]) => {
    const [some, more] = folds.take(title, items, LINKS_AT_FIRST);
    return h('section.relation', { key: title, 'aria-label': title },
      h('h3', title, items.length > 1 && h('small', formatCount(items.length))),
      h('ul', some.map(({ address, missing }) =>
        h('li', { key: address }, addressLink(address, { missing }), missing && badge('missing')))),
      more);
  });
  return lists.length > 0 && lists;
}
