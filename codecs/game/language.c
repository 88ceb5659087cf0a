#include "codecs/game/decoders.h"

void language_decode(struct document *document, const struct ruleset *rules, struct text bytes)
{
    (void)document;
    (void)rules;
    (void)bytes;
}
