/* What each kind of document makes of its bytes. A decoder fills in the document's JSON or content,
 * its problems and its declarations. */
#pragma once

#include "codecs/game/document.h"

typedef void document_decoder(struct document *document, const struct ruleset *rules,
                              struct text bytes);

/* Any JSON value. A fault is a warning, since we do not know its reader. */
document_decoder foreign_json_decode;
document_decoder role_decode;
document_decoder language_decode;
document_decoder markup_decode;
document_decoder model_decode, animation_decode, prefab_decode;
document_decoder image_header_decode, sound_header_decode;
document_decoder patch_document_decode;
