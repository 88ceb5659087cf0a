// Two values side by side. Long ones are cut to where they differ, since their starts are often alike.
import { h } from './dom.js';
import { folds } from './folds.js';
import { oneLine } from './json.js';

const SHORT = 120;
const MARGIN = 40;
const WHOLE_AT_FIRST = 4000;

// A character or a word is marked whole.
const splitsWord = (text, at) => /^(?:\w\w|.[\udc00-\udfff])$/s.test(text.slice(Math.max(at - 1, 0), at + 1));

/** The lengths of the start and of the end that two texts share. */
function shared(a, b) {
  const most = Math.min(a.length, b.length);
  let start = 0;
  while (start < most && a[start] === b[start]) start++;
  let end = 0;
  while (end < most - start && a.at(-1 - end) === b.at(-1 - end)) end++;
  for (let n = 0; n < MARGIN && start > 0 && (splitsWord(a, start) || splitsWord(b, start)); n++) start--;
  for (let n = 0; n < MARGIN && end > 0 && (splitsWord(a, a.length - end) || splitsWord(b, b.length - end)); n++) end--;
  return [start, end];
}

function side(id, text, [start, end], isMarked) {
  const stop = text.length - end;
  const isWhole = text.length <= SHORT || folds.isOpen(id);
  const [from, to] = isWhole ? [0, text.length] : [Math.max(start - MARGIN, 0), Math.min(stop + MARGIN, start + SHORT)];
  const [shown, more] = folds.text(id, text.slice(from, to), start + WHOLE_AT_FIRST);
  const middle = shown.slice(start - from, stop - from);
  return [
    h('code', from > 0 && '…', shown.slice(0, start - from), isMarked && middle ? h('mark', middle) : middle,
      shown.slice(stop - from), to < text.length && '…'),
    more,
    text.length > SHORT && h('button.more', folds.toggler(id), isWhole ? 'Show less' : 'Show all'),
  ];
}

/** A view of each, or null for one that is undefined. */
export function contrast(id, ...values) {
  const texts = values.map((value) => (value === undefined ? null : oneLine(value)));
  const lengths = texts.includes(null) ? [0, 0] : shared(...texts);
  return texts.map((text) => text && side(`contrast ${id}`, text, lengths, lengths[0] + lengths[1] > 0));
}
