// Requests to the daemon, and the token that some of them need.
import { parseAnswer } from './json.js';

const TOKEN_KEY = 'token';

/** An error of the daemon's, with its kind as `code`. */
export class Refusal extends Error {
  constructor({ code, error }) {
    super(error);
    this.code = code;
  }
}

export class Unreachable extends Error {
  constructor() {
    super('The daemon does not answer.');
  }
}

export const needsToken = (error) => ['NOAUTH', 'NOPERM'].includes(error?.code);

function bearer(token) {
  // A header holds bytes, and fetch() takes each from one character.
  return token ? { Authorization: `Bearer ${String.fromCharCode(...new TextEncoder().encode(token))}` } : {};
}

async function reaching(promise) {
  try {
    return await promise;
  } catch (error) {
    throw error instanceof TypeError ? new Unreachable() : error;
  }
}

async function send(path, options, token) {
  const response = await reaching(fetch(path, { ...options, headers: { ...options.headers, ...bearer(token) } }));
  if (response.ok) return response;
  // Anything but JSON comes from a proxy that has lost the daemon.
  if (response.headers.get('Content-Type') !== 'application/json') throw new Unreachable();
  throw new Refusal(await reaching(response.json()));
}

export async function request(path, options = {}) {
  const token = sessionStorage.getItem(TOKEN_KEY);
  try {
    return await send(path, options, token);
  } catch (error) {
    if (error.code !== 'WRONGPASS') throw error;
    // The daemon has another token now, and this request may need none.
    if (sessionStorage.getItem(TOKEN_KEY) === token) sessionStorage.removeItem(TOKEN_KEY);
    return send(path, options, null);
  }
}

/** Keeps the token for this tab, if the daemon takes it. */
export async function presentToken(token) {
  await send('/v1/commands/PING', {}, token);
  sessionStorage.setItem(TOKEN_KEY, token);
}

async function post(body, signal, exactAt) {
  const response = await request('/v1/commands', { method: 'POST', body: JSON.stringify(body), signal });
  return parseAnswer(await reaching(response.text()), exactAt);
}

export const ask = (command, signal) => post(command, signal);

/** For a command that cannot be part of a transaction. A Refusal is its reply, unless a token would help. */
export const askOrRefusal = (command, signal) => ask(command, signal).catch((error) => {
  if (error instanceof Refusal && !needsToken(error)) return error;
  throw error;
});

/** The replies to several commands, all of one generation. One that is refused gives a Refusal in its place. */
export async function askAll(commands, signal) {
  if (!commands.length) return [];
  const replies = await post(commands, signal, (at) => ['GET', 'ASSET.EXPORT'].includes(commands[at][0]));
  return replies.map((reply) => (reply?.code && reply.error ? new Refusal(reply) : reply));
}

export const unlessRefused = (reply, otherwise) => (reply instanceof Refusal ? otherwise : reply);

export function required(reply) {
  if (reply instanceof Refusal) throw reply;
  return reply;
}

/** The words of those options that have a value. */
export const given = (options) => Object.entries(options).filter(([, value]) => value).flat();

export const requestFile = (path, options) =>
  request(`/v1/files/${path.split('/').map(encodeURIComponent).join('/')}`, options);
