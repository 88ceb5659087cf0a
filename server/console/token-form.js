// Asks for the daemon's token.
import { presentToken } from './api.js';
import { h } from './dom.js';

let complaint = null;

export function tokenForm(reason, onAccepted, onRefused) {
  async function submit(event) {
    event.preventDefault();
    complaint = await presentToken(event.target.elements.token.value.trim()).then(() => null, (error) => error.message);
    if (complaint) onRefused();
    else onAccepted();
  }

  return h('form.token.card', { onsubmit: submit },
    h('h2', 'Token needed'),
    h('p', reason, ' The token is the text in the daemon’s ', h('code', 'token_file'),
      ', and is kept until this tab closes.'),
    h('div.controls',
      h('input', { name: 'token', type: 'password', required: true, autocomplete: 'off', 'aria-label': 'Token' }),
      h('button.button.primary', 'Use token')),
    complaint && h('p.complaint', { role: 'alert' }, `Not accepted: ${complaint}`));
}
