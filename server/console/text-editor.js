// A text area with line numbers. Unless a completion is offered, Tab leaves it, so that it traps no keyboard.
import { h } from './dom.js';

const EXCERPT_MARGIN = 60;

function keepIndentation(event) {
  if (event.key !== 'Enter' || event.isComposing || event.ctrlKey || event.metaKey) return;
  const { value, selectionStart } = event.target;
  const before = value.slice(0, selectionStart);
  const [indentation] = /^[ \t]*/.exec(before.slice(before.lastIndexOf('\n') + 1));
  // Unlike setting the value, this can be undone.
  if (document.execCommand('insertText', false, `\n${indentation}`)) event.preventDefault();
}

export function textEditor(text, { markedLines, onInput, completer }) {
  const marked = new Set(markedLines);
  const numbers = text.split('\n').map((_, at) => (marked.has(at + 1) ? `● ${at + 1}` : at + 1));
  const onscroll = ({ target }) => {
    target.previousElementSibling.scrollTop = target.scrollTop;
  };
  const oninput = (event) => {
    onInput(event.target.value);
    completer.onInput(event);
  };
  const onkeydown = (event) => {
    if (!event.isComposing && completer.takeKey(event)) event.preventDefault();
    else keepIndentation(event);
  };
  return h('div.editor',
    h('pre.gutter', { 'aria-hidden': 'true' }, numbers.join('\n')),
    h('textarea', {
      id: 'source', 'aria-label': 'The file’s text', spellcheck: 'false', autocapitalize: 'off', wrap: 'off',
      value: text, oninput, onkeydown, onscroll, ...completer.props(),
    }),
    completer.view());
}

/** Unlike navigator.clipboard, this also works over plain HTTP. */
export function copyAll(area) {
  area.focus();
  area.select();
  document.execCommand('copy');
}

export function moveCaretTo({ line, column }) {
  const area = document.getElementById('source');
  const lines = area.value.split('\n');
  const before = [...lines.slice(0, line - 1), [...lines[line - 1] ?? ''].slice(0, column - 1).join('')].join('\n');
  area.setSelectionRange(before.length, before.length);
  area.focus();
  area.scrollTop = ((line - 1) / lines.length) * area.scrollHeight - area.clientHeight / 2;
}

/** What the daemon gives as a problem's `source`, for a text that is not on disk. */
export function excerptOf(lines, { line, column }) {
  const characters = [...lines[line - 1] ?? ''];
  const start = Math.max(column - 1 - EXCERPT_MARGIN, 0);
  const end = column + EXCERPT_MARGIN;
  return characters.length > 0 &&
    { text: characters.slice(start, end).join(''), first_column: start + 1, cut: characters.length > end };
}
