// The console's URLs, both ways.

export const FILE_PREFIX = 'Common/';

export function withQuery(path, parameters) {
  const query = String(new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)));
  return query ? `${path}?${query}` : path;
}

function pageUrl(section, steps, parameters = {}) {
  // A browser resolves the steps "." and ".." however they are encoded, so those go in the query.
  if (steps.some((step) => /^\.\.?$/.test(step))) {
    return withQuery(`/${section}`, { steps: steps.map(encodeURIComponent).join('/'), ...parameters });
  }
  const encode = (step) => encodeURIComponent(step).replaceAll('%3A', ':');
  return withQuery(`/${[section, ...steps.map(encode)].join('/')}`, parameters);
}

function decode(step) {
  try {
    return decodeURIComponent(step);
  } catch {
    return step;
  }
}

/** The section and the decoded steps after it. */
export function currentSteps() {
  const more = currentQuery().steps?.split('/') ?? [];
  return [...location.pathname.split('/'), ...more].filter(Boolean).map(decode);
}

export const currentQuery = () => Object.fromEntries(new URLSearchParams(location.search));

/** This page, with some parameters changed. */
export const hereWith = (changes) => withQuery(location.pathname, { ...currentQuery(), ...changes });

export function splitAddress(address) {
  const colon = address.indexOf(':');
  return [address.slice(0, colon), address.slice(colon + 1)];
}

export const fileUrl = (path) => pageUrl('files', path.split('/'));
export const packUrl = (name) => pageUrl('packs', [name]);
export const searchUrl = (parameters) => withQuery('/', parameters);
export const indexUrl = (store, parameters) => pageUrl('indexes', [store], parameters);
export const tableUrl = (store) => pageUrl('tables', [store]);
export const newUrl = (parameters) => withQuery('/new', parameters);
export const historyUrl = (address) => pageUrl('history', splitAddress(address));
export const renameUrl = (address) => pageUrl('rename', splitAddress(address));
export const rollbackUrl = (generation) => pageUrl('deploy', ['rollback', String(generation)]);

/** A file is given by its asset's `address` and its `pack`. For a patch, `patch` is '1' or the patch's own name. */
export const editUrl = ({ address, pack, patch }) => pageUrl('edit', splitAddress(address), { pack, patch });
export const deleteUrl = ({ address, pack, patch }) => pageUrl('delete', splitAddress(address), { pack, patch });

/** For `Store:Key`, and for `Common/path`. */
export const addressUrl = (address) => (address.startsWith(FILE_PREFIX)
  ? fileUrl(address.slice(FILE_PREFIX.length))
  : pageUrl('assets', splitAddress(address)));
