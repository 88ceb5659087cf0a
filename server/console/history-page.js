// What has changed, newest first: in one asset, in all, or between two generations.
import { ask } from './api.js';
import { changeList } from './change-list.js';
import { h } from './dom.js';
import { game } from './game.js';
import { card, cursorOption, cursorPager, notice, timeOf, verbTitle } from './parts.js';
import { rollbackUrl } from './urls.js';

const PAGE_SIZE = 50;

function generationCards(changes) {
  return [...Map.groupBy(changes, ({ generation }) => generation)].map(([generation, group]) =>
    card(`Generation ${generation}`,
      [h('span.hint', timeOf(group[0].time)), generation !== game.status.generation &&
        h('a.more', { href: rollbackUrl(generation) }, 'Roll back to this')],
      changeList(group)));
}

/** What the history cannot vouch for. */
const gaps = ({ recorded, complete_after: completeAfter, cursor }) => [
  recorded < game.status.generation && notice('warning', `Nothing after generation ${recorded} is recorded yet.`,
    game.status.history_error && ` The history cannot be written: ${game.status.history_error}`),
  !cursor && h('p.hint', `The history has every change after generation ${completeAfter}.`),
];

export function historyPage(store, key) {
  const address = store && `${store}:${key}`;

  async function load(query, signal) {
    const isDifference = Boolean(!address && query.from && query.to);
    const question = isDifference ? ['GENERATION.DIFF', query.from, query.to] : ['HISTORY', address].filter(Boolean);
    return { query, isDifference, found: await ask([...question, ...cursorOption(query), 'COUNT', PAGE_SIZE], signal) };
  }

  function render({ query, isDifference, found }) {
    const { changes, from, to } = found;
    return [
      address ? verbTitle('History of', address) : h('div.title', h('h1', 'History')),
      !changes.length && h('div.empty', h('h2', isDifference ? 'No value differs' : 'No change is recorded')),
      isDifference
        ? changes.length > 0 && card(`From generation ${from} to ${to}`, null, changeList(changes))
        : [generationCards(changes), gaps(found)],
      cursorPager(query, found.cursor),
    ];
  }

  return { title: address ? `History of ${address}` : 'History', load, render };
}
