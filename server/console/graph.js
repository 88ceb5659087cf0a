// An asset between what uses it and what it uses. The nodes are ordinary links, and only the edges are drawn.
import { h } from './dom.js';
import { formatCount, pageOfAddress } from './parts.js';
import { FILE_PREFIX, splitAddress } from './urls.js';

const NODES_A_SIDE = 7;
const NAME_TAIL = 12;
const KIND_ORDER = ['parent', 'contains', 'ref', 'file'];
const USER_ROLES = { parent: 'child', contains: 'container' };
const USED_ROLES = { parent: 'parent', contains: 'inline' };

function nodeText(address, role) {
  const [group, name] = address.startsWith(FILE_PREFIX) ? ['File', address.split('/').pop()] : splitAddress(address);
  // Long keys tend to differ at the end, so it is the middle that is cut.
  const characters = [...name];
  const tail = characters.splice(-NAME_TAIL);
  return [h('small', group, role && ` · ${role}`), h('span.cut', h('span', characters.join('')), tail.join(''))];
}

/** Takes from the kinds in turn, so that one of them cannot crowd out the others. */
function sample(edges, count) {
  const byKind = KIND_ORDER.map((kind) =>
    edges.filter((edge) => edge.kind === kind).sort((a, b) => a.missing - b.missing));
  const inTurn = Array.from({ length: count }, (_, turn) => byKind.map((list) => list[turn])).flat().filter(Boolean);
  return inTurn.slice(0, count).sort((a, b) => KIND_ORDER.indexOf(a.kind) - KIND_ORDER.indexOf(b.kind));
}

function side(edges, roles) {
  const shown = sample(edges, edges.length > NODES_A_SIDE ? NODES_A_SIDE - 1 : NODES_A_SIDE);
  const nodes = shown.map(({ address, kind, missing }) =>
    h('a.node',
      { key: `${kind} ${address}`, href: pageOfAddress(address), title: address, class: missing && 'missing' },
      nodeText(address, missing ? 'missing' : roles[kind])));
  const kinds = shown.map(({ kind }) => kind);
  const rest = edges.length - shown.length;
  if (!rest) return { nodes, kinds };
  return { nodes: [...nodes, h('span.node.rest', `${formatCount(rest)} more`)], kinds: [...kinds, 'ref'] };
}

/** One unit of the drawing's height is one node's row. */
function curves(kinds, pointsInward) {
  const middle = kinds.length / 2;
  return h('svg.edges', {
    viewBox: `0 0 1 ${kinds.length}`, preserveAspectRatio: 'none', 'aria-hidden': 'true', '--rows': kinds.length,
  }, kinds.map((kind, at) => {
    const [from, to] = pointsInward ? [at + 0.5, middle] : [middle, at + 0.5];
    return h('path', { class: kind, d: `M0 ${from} C.5 ${from} .5 ${to} 1 ${to}` });
  }));
}

export function referenceGraph(address, users, used) {
  const left = side(users, USER_ROLES);
  const right = side(used, USED_ROLES);
  return h('div.graph',
    users.length > 0 &&
      [h('div.nodes.users', { role: 'group', 'aria-label': 'Used by' }, left.nodes), curves(left.kinds, true)],
    h('div.nodes.centre',
      h('span.node', { title: address, class: users.length > 0 && 'pointed-at' }, nodeText(address))),
    used.length > 0 &&
      [curves(right.kinds, false), h('div.nodes.used', { role: 'group', 'aria-label': 'Uses' }, right.nodes)]);
}
