// A write that a page makes, and what the page says when it does not go through.
import { Refusal, Unreachable } from './api.js';
import { h } from './dom.js';
import { button } from './parts.js';
import { loadCount, redraw, reloadAll } from './screen.js';
import { tokenForm } from './token-form.js';

/** What a refusal means, without the words that are meant for a plugin. */
export function inPlainWords({ code, message }) {
  if (code === 'READONLY') return ['this pack is not writable. Mark it so in ', h('code', 'assetd.yaml'), '.'];
  if (code === 'CONFLICT') return 'something has changed since this page was drawn. Look it over, and try again.';
  return message.replace(/^the reload was not committed: /, '').replace(/; nothing was changed.*$/s, '')
    .replace(/^unknown (store|pack):? /, 'there is no such $1: ');
}

const lacksTokenFile = ({ code, message }) => code === 'NOPERM' && message.includes('token_file');

const noTokenFile = () => ['this daemon has no token, so it takes no writes from a browser. Put a secret in a file, ',
  'and name that as ', h('code', 'token_file'), ' in ', h('code', 'assetd.yaml'), ', or with ',
  h('code', '--token-file'), '.'];

export class Action {
  isBusy = false;
  #done;
  #error = null;
  #loadsAtError;
  #work;

  /** `done` is a word such as 'saved'. */
  constructor(done) {
    this.#done = done;
  }

  get refusedAs() {
    return this.#error?.code;
  }

  async run(work) {
    if (this.isBusy) return;
    this.isBusy = true;
    this.#work = work;
    this.#error = null;
    redraw();
    try {
      await work();
    } catch (error) {
      if (!(error instanceof Refusal || error instanceof Unreachable)) throw error;
      this.#error = error;
      this.#loadsAtError = loadCount();
    } finally {
      this.isBusy = false;
      redraw();
      reloadAll();
    }
    document.querySelector('.token input')?.focus();
  }

  forget() {
    this.#error = null;
  }

  /** `retry` runs it again, and `waysOut` are more buttons. */
  view({ retry = () => this.run(this.#work), waysOut } = {}) {
    const error = this.#error;
    // Once the page has been loaded again, it shows whether a write without an answer went through.
    if (!error || (error instanceof Unreachable && loadCount() > this.#loadsAtError)) return null;
    if (error.code === 'NOAUTH') return tokenForm('This changes what the daemon serves.', retry, redraw);
    if (error.code === 'NOPERM' && !lacksTokenFile(error)) {
      return tokenForm(`Not ${this.#done}: this token may not do that.`, retry, redraw);
    }
    const words = error instanceof Unreachable
      ? `The daemon did not answer, so it is not known whether this was ${this.#done}.`
      : [`Not ${this.#done}: `, lacksTokenFile(error) ? noTokenFile() : inPlainWords(error)];
    return h('div.notice.error.refusal', { role: 'alert' }, h('p', words),
      h('div.controls', !['INVALID', 'CONFLICT'].includes(error.code) && button('Try again', retry), waysOut));
  }
}
