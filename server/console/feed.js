// Follows the daemon's commits. It reads the stream with fetch(), since EventSource cannot send a token.
import { request } from './api.js';
import { withQuery } from './urls.js';

const RETRY_MS = 1000;
// The daemon sends a comment every 15 seconds.
const SILENCE_MS = 40000;

/**
 * Calls `onNews` for each commit after `cursor` and for each return, after which anything may have changed,
 * and `onState` with 'live', 'locked', 'offline' or 'paused'.
 */
export function followCommits({ cursor, onNews, onState }) {
  let connection;
  let timer;

  function reconnectIn(milliseconds) {
    clearTimeout(timer);
    timer = setTimeout(connect, milliseconds);
  }

  async function listen(since, signal) {
    reconnectIn(SILENCE_MS);
    const response = await request(withQuery('/v1/events', { since }), { signal, cache: 'no-store' });
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    onState('live');
    if (!since) onNews();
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
    // Only at the start is the page known to be as of the cursor. Later, a load may have failed.
    const since = cursor;
    cursor = null;
    // A browser has six connections for a host, and tabs in the background would hold them all.
    if (document.hidden) {
      onState('paused');
      return;
    }
    const { signal } = (connection = new AbortController());
    const failure = await listen(since, signal).catch((error) => error);
    if (signal.aborted) return;
    onState(['NOAUTH', 'NOPERM'].includes(failure?.code) ? 'locked' : 'offline');
    reconnectIn(RETRY_MS);
  }

  document.addEventListener('visibilitychange', connect);
  connect();
}
