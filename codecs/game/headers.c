#include "codecs/game/decoders.h"

void image_header_decode(struct document *document, const struct ruleset *rules, struct text bytes)
{
    (void)document;
    (void)rules;
    (void)bytes;
}

void sound_header_decode(struct document *document, const struct ruleset *rules, struct text bytes)
{
    (void)document;
    (void)rules;
    (void)bytes;
}
