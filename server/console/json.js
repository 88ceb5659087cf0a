// JSON.parse would round an int64, turn 2.0 into 2, and move a member named "1" to the front. So an
// asset's value is read as an exact value: objects are Maps, and numbers keep their digits.

const TOKEN = /[\s,:]*("[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}]|[^\s,:[\]{}"]+)/y;
const MEMBERS_WITH_VALUES = new Set(['value', 'own', 'before', 'after', 'values']);

export class Numeral {
  constructor(digits) {
    this.digits = digits;
  }
}

/** Reads an answer of the daemon. If it is an array, `exactAt` says which elements are assets' values. */
export function parseAnswer(text, exactAt = () => false) {
  TOKEN.lastIndex = 0;
  const next = () => TOKEN.exec(text)[1];

  function read(token, isExact, isExactElement) {
    if (token === '[') {
      const elements = [];
      while ((token = next()) !== ']') elements.push(read(token, isExact || isExactElement?.(elements.length)));
      return elements;
    }
    if (token === '{') {
      const members = new Map();
      while ((token = next()) !== '}') {
        const name = JSON.parse(token);
        members.set(name, read(next(), isExact || MEMBERS_WITH_VALUES.has(name)));
      }
      return isExact ? members : Object.fromEntries(members);
    }
    return isExact && /^[-\d]/.test(token) ? new Numeral(token) : JSON.parse(token);
  }

  return read(next(), false, exactAt);
}

/** Null unless the text is strict JSON, and so has no comments. */
export function parseStrict(text) {
  try {
    JSON.parse(text);
  } catch {
    return null;
  }
  return parseAnswer(`[${text}]`, () => true)[0];
}

export const isContainer = (value) => value instanceof Map || Array.isArray(value);

/** Pairs of a name or position and a value. */
export const entriesOf = (value) => (isContainer(value) ? [...value.entries()] : []);

export const sizeOf = (value) => (value instanceof Map ? value.size : value.length);

export const memberOf = (value, ...names) =>
  names.reduce((outer, name) => (outer instanceof Map ? outer.get(name) : undefined), value);

/** Names a place in a value. Unlike the daemon's `A.B`, it is not misled by a dot in a name. */
export const placeIn = (place, step) => `${place}/${JSON.stringify(step)}`;

export function oneLine(value) {
  if (value instanceof Numeral) return value.digits;
  if (Array.isArray(value)) return `[${value.map(oneLine).join(', ')}]`;
  if (!(value instanceof Map)) return JSON.stringify(value);
  return `{${entriesOf(value).map(([name, member]) => `${JSON.stringify(name)}: ${oneLine(member)}`).join(', ')}}`;
}

export function indented(value, indent = '') {
  if (!isContainer(value) || !sizeOf(value) || (Array.isArray(value) && !value.some(isContainer))) {
    return oneLine(value);
  }
  const isObject = value instanceof Map;
  const inner = `${indent}  `;
  const lines = entriesOf(value).map(([name, member]) =>
    `${inner}${isObject ? `${JSON.stringify(name)}: ` : ''}${indented(member, inner)}`);
  return `${isObject ? '{' : '['}\n${lines.join(',\n')}\n${indent}${isObject ? '}' : ']'}`;
}

/** As EXPLAIN counts them: an array is one. */
export const countFields = (value) =>
  (value instanceof Map && value.size ? [...value.values()].reduce((sum, member) => sum + countFields(member), 0) : 1);

export function* stringsIn(value) {
  if (typeof value === 'string') yield value;
  for (const [, member] of entriesOf(value)) yield* stringsIn(member);
}

/** The places that differ: 'here' where a value is new or lost a member, and 'below' for what holds those. */
export function differences(before, after, place = '', found = new Map()) {
  if (!isContainer(after) || before?.constructor !== after.constructor) {
    if (before === undefined || oneLine(before) !== oneLine(after)) found.set(place, 'here');
    return found;
  }
  const known = found.size;
  const old = new Map(before.entries());
  for (const [step, member] of after.entries()) {
    differences(old.get(step), member, placeIn(place, step), found);
    old.delete(step);
  }
  if (old.size || found.size > known) found.set(place, old.size ? 'here' : 'below');
  return found;
}
