// Views describe elements with h(), and patch() changes only what differs. So a live update keeps
// the focus, the scroll and a playing sound, and a string can only ever become a text node.

const SVG_TAGS = new Set(['svg', 'path']);
const descriptions = new WeakMap();

class Description {
  constructor(selector, props, children) {
    this.selector = selector;
    this.props = props;
    this.children = children;
  }
}

/** h('a.chip', {href}, 'text'). The props may be left out. Children that are null or false are dropped. */
export function h(selector, ...rest) {
  const props = rest[0]?.constructor === Object ? rest.shift() : {};
  return new Description(selector, props, rest);
}

function identity(child) {
  return child instanceof Description ? `${child.selector} ${child.props.key ?? ''}` : '';
}

const identityOf = (element) => descriptions.has(element) && identity(descriptions.get(element));

function create(child) {
  if (!(child instanceof Description)) return document.createTextNode('');
  const [tag] = child.selector.split('.');
  return SVG_TAGS.has(tag) ? document.createElementNS('http://www.w3.org/2000/svg', tag) : document.createElement(tag);
}

function setProp(element, name, value) {
  if (name.startsWith('on')) element[name] = value ?? null;
  // The policy allows no style attribute, but it does allow this.
  else if (name.startsWith('--')) element.style.setProperty(name, value ?? '');
  else if (value === undefined || value === null || value === false) element.removeAttribute(name);
  else element.setAttribute(name, value === true ? '' : value);
}

function attributesOf({ selector, props }) {
  const { key: _key, value: _value, ...attributes } = props;
  return { ...attributes, class: [...selector.split('.').slice(1), props.class].filter(Boolean).join(' ') || null };
}

function update(node, child) {
  if (!(child instanceof Description)) {
    if (node.data !== String(child)) node.data = child;
    return;
  }
  const before = descriptions.has(node) ? attributesOf(descriptions.get(node)) : {};
  const after = attributesOf(child);
  descriptions.set(node, child);
  for (const name of Object.keys({ ...before, ...after })) {
    if (before[name] !== after[name]) setProp(node, name, after[name]);
  }
  // A custom element looks after its own content.
  if (!node.localName.includes('-')) patch(node, child.children);
  // After the children, since a <select> can only take the value of an option that it has.
  if ('value' in child.props && node.value !== child.props.value) node.value = child.props.value;
}

export function patch(parent, content) {
  const children = [content].flat(Infinity).filter((child) => child || child === 0);
  const spare = new Map();
  for (const node of [...parent.childNodes].reverse()) {
    const id = node.nodeType === Node.TEXT_NODE ? '' : identityOf(node);
    if (!spare.has(id)) spare.set(id, []);
    spare.get(id).push(node);
  }
  const nodes = children.map((child) => spare.get(identity(child))?.pop() ?? create(child));
  // Removing first means that what stays need not move, which would cost it the focus.
  for (const node of [...spare.values()].flat()) node.remove();
  let next = parent.firstChild;
  nodes.forEach((node, at) => {
    update(node, children[at]);
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  });
}

const twinsIn = (parent, id) => [...parent.children].filter((child) => identityOf(child) === id);

/** Says where an element is, so that its like can be found once the page has been drawn anew. */
export function pathOf(element) {
  const path = [];
  for (; descriptions.has(element); element = element.parentElement) {
    path.unshift([identityOf(element), twinsIn(element.parentElement, identityOf(element)).indexOf(element)]);
  }
  return element?.id ? [element.id, ...path] : null;
}

export const elementAt = ([root, ...path]) =>
  path.reduce((parent, [id, at]) => parent && twinsIn(parent, id)[at], document.getElementById(root));
