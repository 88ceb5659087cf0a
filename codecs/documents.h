/* The decoder of each kind of document. */
#pragma once

#include "codecs/game/document.h"

/* Of a document that has an appetite. */
void document_decode(struct document *document, const struct ruleset *rules, struct text bytes);
