/* A .lang file, as a locale's and as the list of fallbacks. */
#include "codecs/documents.h"
#include "codecs/game/document.h"
#include "codecs/game/language.h"
#include "tests/fuzz/targets.h"

static void decode(const char *path, struct text input)
{
    struct blob *pack = blob_new(TEXT("T:Mod"));
    struct document *document = document_new(pack, path, text_of(path), DOCUMENT_LANGUAGE);
    document_decode(document, &(struct ruleset){ .limits.key_bytes = 64 }, input);
    const struct language *language = document->content;
    REQUIRE(language && language->by_key.count == language->in_order.count);
    REQUIRE(language->is_in_force || document->problems.count);
    REQUIRE(document->declarations.count == 1 + (language->locale ? language->by_key.count : 0));
    list_each (translation, &language->in_order)
        REQUIRE((*translation)->position.line && text_is_plain((*translation)->item.name, 64));
    shared_unref(document);
    shared_unref(pack);
}

void fuzz_language(struct text input)
{
    decode("Server/Languages/en-US/server.lang", input);
    decode(FALLBACK_PATH, input);
}
