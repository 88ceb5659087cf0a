// Asks for the daemon's status every second. A stream stays open to a daemon that hangs, and has no
// event for a change that is held, or for a comment that only moves a problem.
import { ask, needsToken } from './api.js';

const PAUSE_MS = 1000;
const PATIENCE_MS = 3000;

/**
 * Calls `onBeat` with 'live' and the status, or with 'locked', 'offline' or 'paused'.
 * Returns a function that asks again at once.
 */
export function takePulse(onBeat) {
  let timer;
  let beats = 0;

  async function beat() {
    clearTimeout(timer);
    const own = ++beats;
    if (document.hidden) {
      onBeat('paused');
      return;
    }
    const result = await ask(['STATUS'], AbortSignal.timeout(PATIENCE_MS))
      .then((status) => ['live', status], (error) => [needsToken(error) ? 'locked' : 'offline']);
    if (own !== beats) return;
    timer = setTimeout(beat, PAUSE_MS);
    onBeat(...result);
  }

  document.addEventListener('visibilitychange', beat);
  beat();
  return beat;
}
