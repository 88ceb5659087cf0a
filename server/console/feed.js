// Follows the daemon's commits. It reads the stream with fetch(), since EventSource cannot send a token.
import { request } from './api.js';

const RETRY_MS = 1000;
// The daemon sends a comment every 15 seconds.
const SILENCE_MS = 40000;

/**
 * Calls `onNews` for each commit and each new connection, after which anything may have changed, and
 * `onState` with 'live', 'locked', 'offline' or 'paused'.
 */
export function followCommits({ onNews, onState }) {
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
    onState('live');
    onNews();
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
    if (document.hidden) {
      onState('paused');
      return;
    }
    const { signal } = (connection = new AbortController());
    const failure = await listen(signal).catch((error) => error);
    if (signal.aborted) return;
    onState(['NOAUTH', 'NOPERM'].includes(failure?.code) ? 'locked' : 'offline');
    reconnectIn(RETRY_MS);
  }

  document.addEventListener('visibilitychange', connect);
  connect();
}
