#include "codecs/json/decode.h"
#include "codecs/game/decoders.h"
#include "codecs/game/role/role.h"

void role_decode(struct document *document, const struct ruleset *rules, struct text bytes)
{
    if (!role_key_of(text_of(document->path)).data)
        return;
    struct text json = reader_decode(document, rules, bytes);
    if (json.data) {
        struct reader reader = reader_start(json);
        document->content = role_read(&reader, document->json.json);
        reader_finish(&reader, document);
        return;
    }
    document->content = role_salvage(bytes);
    struct problem *cause = document->problems.items[document->problems.count - 1];
    if (json_fault_is_single_quote(cause)) {
        cause->severity = SEVERITY_WARNING;
        string_replace(&cause->message, xstrdup("the game takes single quotes in a role, but "
                                                "assetd cannot check it; use double ones"));
        document->was_read = false;
    }
}
