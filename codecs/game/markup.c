#include "codecs/game/decoders.h"

void markup_decode(struct document *document, const struct ruleset *rules, struct text bytes)
{
    (void)document;
    (void)rules;
    (void)bytes;
}
