// The state of one visit to the editor: the file as it was last seen, the draft, and the last save.
import { Action } from './action.js';
import { Refusal, required } from './api.js';
import { dropDraft, findDraft, isSameFile, keepDraft } from './drafts.js';
import { choosePack, isError, openFile, readLayers, saveText, tryText } from './editing.js';
import { redraw, reload } from './screen.js';

const TYPING_PAUSE_MS = 200;

export class EditSession {
  saving = new Action('saved');
  /** As load() gave it: the `target` and `layers`, and the `file`, `tried` and `trial`, or else a `refusal`. */
  data = {};
  /** A draft that was given up, and can be had back. */
  dropped = null;
  #address;
  #savedHash = null;
  #timer;

  constructor(address) {
    this.#address = address;
  }

  async load({ pack, patch }, signal) {
    const address = this.#address;
    const layers = await readLayers(address, signal);
    // Once chosen it stays, or a file that appears in another pack would swap the text under the caret.
    const target = { address, patch, pack: pack ?? this.data.target?.pack ?? choosePack({ address, patch }, layers) };
    if (!target.pack) return { target, layers };
    const file = await openFile(target, signal);
    if (file instanceof Refusal) return { target, layers, refusal: file };
    const tried = findDraft(target)?.text ?? file.text;
    return { target, layers, file, tried, trial: await tryText(target, tried, signal) };
  }

  accept(data) {
    const { target, file, trial } = data;
    if (!this.data.target || !isSameFile(target, this.data.target)) {
      this.saving.forget();
      this.dropped = this.#savedHash = null;
    }
    this.data = data;
    if (this.saving.isBusy) return;
    // As when a save went through and its answer was lost.
    if (file?.hash && this.draft?.text === file.text) {
      dropDraft(target);
      this.#savedHash = file.hash;
    }
    const isMended = this.saving.refusedAs === 'INVALID' && !trial?.failed && !trial?.problems.some(isError);
    if (!this.hasWork || isMended || this.saving.refusedAs === 'CONFLICT') this.saving.forget();
  }

  get draft() {
    return findDraft(this.data.target);
  }

  /** The draft, or what one would start as. */
  get edit() {
    const { target, file } = this.data;
    return this.draft ?? { ...target, text: file.text, base: file.hash };
  }

  get hasWork() {
    return Boolean(this.data.file) && Boolean(this.draft || !this.data.file.hash);
  }

  get hasConflict() {
    return Boolean(this.data.file) && !this.saving.isBusy && this.edit.base !== this.data.file.hash;
  }

  get isChecked() {
    return this.edit.text === this.data.tried;
  }

  get isSaved() {
    return Boolean(this.#savedHash) && !this.draft && this.#savedHash === this.data.file?.hash;
  }

  get canSave() {
    return this.hasWork && !this.saving.isBusy && !this.hasConflict && !(this.isChecked && this.data.trial.failed);
  }

  type(text) {
    // During a save, the file is about to say something else.
    if (text === this.data.file?.text && !this.saving.isBusy) dropDraft(this.data.target);
    else keepDraft({ ...this.edit, text, isInexact: false });
    this.saving.forget();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(reload, TYPING_PAUSE_MS);
    redraw();
  }

  save(insists) {
    const { edit, data: { target, file } } = this;
    return this.saving.run(async () => {
      await saveText(edit, file, insists);
      const saved = required(await openFile(target));
      const latest = findDraft(target);
      // What was typed meanwhile goes on from this save, unless someone else has already written over that.
      if (!latest || latest.text === edit.text) dropDraft(target);
      else if (saved.text === edit.text) keepDraft({ ...latest, base: saved.hash });
      if (!isSameFile(target, this.data.target)) return;
      this.data.file = saved;
      this.#savedHash = saved.hash;
      this.dropped = null;
    });
  }

  #change(draft) {
    if (draft) keepDraft(draft);
    else dropDraft(this.data.target);
    this.saving.forget();
    redraw();
    document.getElementById('source')?.focus();
    reload();
  }

  keepMine() {
    this.#change({ ...this.draft, base: this.data.file.hash });
  }

  dropMine() {
    this.dropped = this.draft;
    this.#change(null);
  }

  /** What has been typed since then takes its place, so that is not lost either. */
  undoDrop() {
    const { dropped } = this;
    this.dropped = this.draft;
    this.#change(dropped);
  }
}
