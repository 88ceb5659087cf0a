// <pack-media path="..."> shows an image or plays a sound of a pack. It fetches the bytes itself, since
// <img> cannot send a token. The daemon announces no edit of such a file, so it is asked for again when
// the window gets the focus, and with the attribute `watched` also every two seconds.
import { requestFile, Refusal } from './api.js';
import { h } from './dom.js';

const WATCH_MS = 2000;
// Of a browser's six connections, one is the feed's and two stay free for commands.
const DOWNLOADS_AT_ONCE = 3;

export const isImage = (path) => /\.(png|jpe?g|gif|webp)$/i.test(path);
export const isSound = (path) => /\.(ogg|wav|mp3)$/i.test(path);
export const canPreview = (path) => isImage(path) || isSound(path);

export const media = (path, props = {}) => h('pack-media', { key: path, path, ...props });

const inView = new Set();
const waiting = new Set();
const downloading = new Set();

function startDownloads() {
  for (const element of waiting) {
    if (downloading.size === DOWNLOADS_AT_ONCE) return;
    if (downloading.has(element)) continue;
    waiting.delete(element);
    downloading.add(element);
    element.download().finally(() => {
      downloading.delete(element);
      startDownloads();
    });
  }
}

function check(elements) {
  for (const element of elements) waiting.add(element);
  startDownloads();
}

function forget(element) {
  inView.delete(element);
  waiting.delete(element);
}

const viewport = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (isIntersecting && target.isConnected) {
      inView.add(target);
      check([target]);
    } else {
      forget(target);
    }
  }
}, { rootMargin: '200px' });

class PackMedia extends HTMLElement {
  #version = null;
  #url = null;

  connectedCallback() {
    viewport.observe(this);
  }

  disconnectedCallback() {
    viewport.unobserve(this);
    forget(this);
    URL.revokeObjectURL(this.#url);
    this.#version = null;
  }

  async download() {
    try {
      const response = await requestFile(this.getAttribute('path'));
      const bytes = await response.blob();
      const version = response.headers.get('ETag') ?? '';
      if (!this.isConnected || version === this.#version) return;
      this.#version = version;
      this.#present(bytes);
    } catch (error) {
      // While the daemon is away, what was last seen stays.
      if (!(error instanceof Refusal)) return;
      this.#version = null;
      this.#fail();
    }
  }

  #present(bytes) {
    const path = this.getAttribute('path');
    const element = isSound(path) ? new Audio() : new Image();
    URL.revokeObjectURL(this.#url);
    this.#url = URL.createObjectURL(bytes);
    element.onerror = () => this.contains(element) && this.#fail();
    if (isSound(path)) {
      element.controls = true;
      element.ariaLabel = path;
    } else {
      element.alt = this.hasAttribute('watched') ? path : '';
      element.onload = () => {
        // Enlarged pixels should stay square, but a picture that is made smaller needs smoothing.
        const { naturalWidth: width, naturalHeight: height } = element;
        element.classList.toggle('pixels', width <= this.clientWidth && height <= this.clientHeight);
        this.dataset.size = `${width} × ${height}`;
      };
    }
    element.src = this.#url;
    this.classList.remove('unreadable');
    this.replaceChildren(element);
  }

  #fail() {
    delete this.dataset.size;
    this.classList.add('unreadable');
    this.replaceChildren();
  }
}

customElements.define('pack-media', PackMedia);
addEventListener('focus', () => check(inView));
setInterval(() => document.hidden || check([...inView].filter((element) => element.hasAttribute('watched'))), WATCH_MS);
