// Hears of commits at once. It reads the stream with fetch(), since EventSource cannot send a token.
// What it misses, the pulse finds.
import { request } from './api.js';

const RETRY_MS = 1000;
// The daemon sends a comment every 15 seconds.
const SILENCE_MS = 40000;

/** Calls `onNews` for each commit, and `onBreak` when the stream ends. */
export function followCommits({ onNews, onBreak }) {
  let connection;
  let timer;

  function reconnectIn(milliseconds) {
    clearTimeout(timer);
    timer = setTimeout(connect, milliseconds);
  }

  async function listen(signal) {
    reconnectIn(SILENCE_MS);
    const response = await request('/v1/events', { signal, cache: 'no-store' });
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = '', piece; !(piece = await reader.read()).done;) {
      reconnectIn(SILENCE_MS);
      const events = (rest + piece.value).split('\n\n');
      rest = events.pop();
      if (events.some((event) => /^data:/m.test(event))) onNews();
    }
  }

  async function connect() {
    clearTimeout(timer);
    connection?.abort();
    // A browser has six connections for a host, and tabs in the background would hold them all.
    if (document.hidden) return;
    const { signal } = (connection = new AbortController());
    await Promise.allSettled([listen(signal)]);
    if (signal.aborted) return;
    onBreak();
    reconnectIn(RETRY_MS);
  }

  document.addEventListener('visibilitychange', connect);
  connect();
}
