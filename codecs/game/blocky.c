#include "codecs/game/decoders.h"

void model_decode(struct document *document, const struct ruleset *rules, struct text bytes)
{
    foreign_json_decode(document, rules, bytes);
}

void animation_decode(struct document *document, const struct ruleset *rules, struct text bytes)
{
    foreign_json_decode(document, rules, bytes);
}
