// What lasts through a reload of the tab.

/** Null if there is none. */
export const stored = (key) => JSON.parse(sessionStorage.getItem(key));

/** A value that is too large is left out, and so is the older one. */
export function store(key, value) {
  try {
    sessionStorage.setItem(key, JSON.stringify(value));
  } catch {
    sessionStorage.removeItem(key);
  }
}
