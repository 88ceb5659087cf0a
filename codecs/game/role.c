#include "codecs/game/decoders.h"

void role_decode(struct document *document, const struct ruleset *rules, struct text bytes)
{
    foreign_json_decode(document, rules, bytes);
}

struct text role_key_of(struct text path)
{
    struct text name = text_last_step(path);
    name.length -= strlen(".json");
    return name;
}
