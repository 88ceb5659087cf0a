#include "codecs/game/outline.h"
#include "tests/fuzz/targets.h"

void fuzz_outline(struct text input)
{
    struct outline *outline = outline_new();
    struct error error = { 0 };
    bool ok = outline_read(outline, &(struct ruleset){ 0 }, "o", input, &error);
    REQUIRE(ok || text_starts_with(text_of(error.message), TEXT("o:")));
    table_each (const struct outlined, path, &outline->spaces[NAME_PATH])
        REQUIRE(strlen(path->spelling) < path->item.name.length ||
                outline_has(outline, (struct name){ NAME_PATH, .text = text_of(path->spelling) }));
    error_clear(&error);
    shared_unref(outline);
}
