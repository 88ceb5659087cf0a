// Lists of the assets and files that something is tied to.
import { h } from './dom.js';
import { folds } from './folds.js';
import { addressLink, badge, card, formatCount } from './parts.js';

const LINKS_AT_FIRST = 8;

/** USES and USED.BY repeat an edge for each file that has it. */
export const distinctEdges = (edges) =>
  [...new Map(edges.map((edge) => [`${edge.kind} ${edge.address}`, edge])).values()];

export const ofKind = (edges, kind) => edges.filter((edge) => edge.kind === kind);

/** From pairs of a title and its items, which are edges or have just an `address`. False if all are empty. */
export function relationLists(groups) {
  const lists = groups.filter(([, items]) => items.length).map(([title, items]) => {
    const [some, more] = folds.take(title, items, LINKS_AT_FIRST);
    return h('section.relation', { key: title, 'aria-label': title },
      h('h3', title, items.length > 1 && h('small', formatCount(items.length))),
      h('ul', some.map(({ address, missing, inherited_from: parent }) =>
        h('li', { key: address }, addressLink(address, { missing }), missing && badge('missing'),
          parent && badge('inherited', '', `It has the use from ${parent}`)))),
      more);
  });
  return lists.length > 0 && lists;
}

/** What is to be seen before an asset is deleted or renamed, from the answer of USED.BY. */
export function usersCard(edges) {
  const users = distinctEdges(edges);
  const lists = relationLists([['Children', ofKind(users, 'parent')], ['Used by', ofKind(users, 'ref')]]);
  return card('Its users', null, lists ||
    h('p.quiet', 'No loaded asset inherits from it, or names it in a field that has a rule.'));
}
