// The packs in load order with their conflicts, and one pack with its assets.
import { ask, askAll, required } from './api.js';
import { conflictsCard, isLost } from './conflicts.js';
import { h } from './dom.js';
import { game, packRank } from './game.js';
import { addressLink, badge, card, counted, facts, filePlace, filterBox, packLink, pageRange, pager } from './parts.js';
import { withQuery } from './urls.js';

const ASSETS_A_PAGE = 100;

const packBadges = ({ writable, archive, stale, path }) => [
  writable && badge('writable', 'good'),
  archive && badge('archive'),
  !path && badge('in memory'),
  stale && badge('stale', 'warning', 'It cannot be read now, and its last content is kept'),
];

function packRow(pack, rank, conflicts) {
  const count = (side) => conflicts.filter(isLost).filter((conflict) => conflict[side].pack === pack.name).length;
  const [lost, won] = [count('lost'), count('winner')];
  return h('li', { key: pack.name },
    h('span.rank', rank + 1),
    h('div', h('div', packLink(pack.name), h('span.hint', pack.version)), filePlace({ file: pack.path })),
    h('div.badges', lost > 0 && badge(`loses ${counted(lost, 'edit')}`, 'warning'),
      won > 0 && badge(`discards ${counted(won, 'edit')}`), packBadges(pack)));
}

export function packsPage() {
  return {
    title: 'Packs',
    load: async (_query, signal) => ({ conflicts: await ask(['CONFLICTS'], signal) }),
    render: ({ conflicts }) => [
      h('div.title', h('h1', 'Packs')),
      h('div.packs-page',
        card('Load order', h('span.hint', 'a later pack wins'),
          h('ol.packs', game.packs.map((pack, rank) => packRow(pack, rank, conflicts)))),
        conflictsCard(conflicts)),
    ],
  };
}

export function packPage(name) {
  async function load(query, signal) {
    const [addresses, conflicts] = (await askAll([['PACK.KEYS', name], ['CONFLICTS']], signal)).map(required);
    const wanted = query.q?.toLowerCase() ?? '';
    const matches = addresses.filter((address) => address.toLowerCase().includes(wanted));
    const range = pageRange(query, matches.length, ASSETS_A_PAGE);
    return {
      range,
      total: addresses.length,
      addresses: matches.slice(range.start, range.end),
      conflicts: conflicts.filter(({ lost, winner }) => lost.pack === name || winner.pack === name),
    };
  }

  function render({ range, total, addresses, conflicts }) {
    const pack = game.packs[packRank(name)];
    return [
      h('div.title', h('h1', h('a.crumb', { href: '/packs' }, 'Packs'), h('span.crumb', ' / '), name),
        pack && packBadges(pack),
        h('a.button.last', { href: withQuery('/problems', { q: name }) }, 'Its problems')),
      pack && facts([['Order', `${packRank(name) + 1} of ${game.packs.length}`], ['Version', pack.version],
        ['Path', filePlace({ file: pack.path })]]),
      conflictsCard(conflicts),
      card('Assets', [h('span.hint', `it gives ${counted(total, 'asset')} a value`), filterBox('Filter by address')],
        addresses.length
          ? h('ul.address-grid', addresses.map((address) => h('li', { key: address }, addressLink(address))))
          : h('p.quiet', 'None.')),
      pager(range),
    ];
  }

  return { title: name, load, render };
}
