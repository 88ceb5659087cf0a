#include "codecs/game/decoders.h"

void patch_document_decode(struct document *document, const struct ruleset *rules,
                           struct text bytes)
{
    foreign_json_decode(document, rules, bytes);
}
