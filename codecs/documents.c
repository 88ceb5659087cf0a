#include "codecs/documents.h"

#include "codecs/game/decoders.h"

static document_decoder *const decoders[DOCUMENT_KIND_COUNT] = {
    [DOCUMENT_PLUGIN] = foreign_json_decode,
    [DOCUMENT_WORLD] = foreign_json_decode,
    [DOCUMENT_ROLE] = role_decode,
    [DOCUMENT_LANGUAGE] = language_decode,
    [DOCUMENT_MARKUP] = markup_decode,
    [DOCUMENT_MODEL] = model_decode,
    [DOCUMENT_ANIMATION] = animation_decode,
    [DOCUMENT_PREFAB] = prefab_decode,
    [DOCUMENT_IMAGE] = image_header_decode,
    [DOCUMENT_SOUND] = sound_header_decode,
    [DOCUMENT_PATCH] = patch_document_decode,
    [DOCUMENT_BATCH] = patch_document_decode,
    [DOCUMENT_VARS] = patch_document_decode,
    [DOCUMENT_HYTALOR] = patch_document_decode,
};

void document_decode(struct document *document, const struct ruleset *rules, struct text bytes)
{
    document->was_read = true;
    decoders[document->kind](document, rules, bytes);
}
