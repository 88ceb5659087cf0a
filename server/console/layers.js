// An asset's layers side by side, lowest first.
import { h } from './dom.js';
import { targetOfLayer } from './editing.js';
import { folds } from './folds.js';
import { indented } from './json.js';
import { addressLink, badge, card, filePlace, packColour, packLink } from './parts.js';
import { editUrl } from './urls.js';

const CHARACTERS_AT_FIRST = 6000;
const RESOLVED = 'resolved layers';

const STATES = {
  served: ['good', 'It is what plugins get'],
  covered: ['', 'A higher layer is served, which may inherit from this one'],
  stale: ['warning', 'It fails now, and its last good value is kept'],
  failed: ['error', 'It cannot be loaded'],
  skipped: ['', 'It does not apply'],
  duplicate: ['warning', 'Its pack defines this key twice, and the other wins'],
};

/** A column is narrow, so a long line goes on below, further in than it started. */
const wrappingText = (text, more) => h('pre', { tabindex: 0 },
  text.split('\n').map((line) => h('span.line', { '--indent': line.length - line.trimStart().length }, line)), more);

function layerView(layer, editable) {
  const key = `${layer.pack} ${layer.file} ${layer.container}`;
  const value = folds.isOpen(RESOLVED) ? layer.value : layer.own;
  return h('article.layer', { key, ...packColour(layer.pack) },
    h('header',
      h('div', packLink(layer.pack),
        h('span.badges', layer.patch && badge('patch'), badge(layer.state, ...STATES[layer.state]))),
      layer.container && h('div', 'Inline in ', addressLink(layer.container)),
      filePlace({ file: layer.file }),
      editable && h('a.more', { href: editUrl(editable) }, layer.patch ? 'Open this patch' : 'Open this file')),
    value
      ? wrappingText(...folds.text(`layer ${key}`, indented(value), CHARACTERS_AT_FIRST))
      : h('p.quiet', layer.own ? 'It comes to no value.' : 'Its file does not parse.'));
}

export function layersCard(address, layers) {
  const label = folds.isOpen(RESOLVED) ? 'Show what each says' : 'Show what each comes to';
  const { onclick } = folds.toggler(RESOLVED);
  return layers.length > 0 &&
    card('Layers', [h('span.hint', 'lowest first'), h('button.more', { type: 'button', onclick }, label)],
    h('div.layers', layers.map((layer) => layerView(layer, targetOfLayer(address, layer, layers)))));
}
