// Asks for the daemon's token.
import { presentToken, Refusal } from './api.js';
import { h } from './dom.js';

// The complaint is about one form, and goes with it.
let refused = {};

export function tokenForm(reason, onAccepted, onRefused) {
  const complaint = refused.form?.isConnected && refused.complaint;

  async function submit(event) {
    event.preventDefault();
    const form = event.target;
    const error = await presentToken(form.elements.token.value.trim()).catch((failure) => failure);
    refused = error ? { form, complaint: error instanceof Refusal ? 'That is an invalid token.' : error.message } : {};
    if (error) onRefused();
    else onAccepted();
  }

  return h('form.token.card', { onsubmit: submit },
    h('h2', 'Token needed'),
    h('p', reason, ' The token is the text in the daemon’s ', h('code', 'token_file'),
      ', and is kept until this tab closes.'),
    h('div.controls',
      h('input', { name: 'token', type: 'password', required: true, autocomplete: 'off', 'aria-label': 'Token' }),
      h('button.button.primary', 'Use token')),
    complaint && h('p.complaint', { role: 'alert' }, complaint));
}
