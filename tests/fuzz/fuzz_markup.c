/* A .ui file. It is parsed to its end, or has a problem that says why not. */
#include "codecs/documents.h"
#include "codecs/game/document.h"
#include "codecs/game/markup/markup.h"
#include "tests/fuzz/targets.h"

#define PATH "Common/UI/Custom/Page.ui"

static void require_sound(const struct markup *markup, const struct markup_node *node)
{
    REQUIRE(markup->nodes.items[node->number] == node && node->position.line);
    if (node->kind >= MARKUP_IMPORT && node->kind <= MARKUP_SPREAD)
        REQUIRE(node->first && !node->first->next);
    for (const struct markup_node *child = node->first; child; child = child->next) {
        if (child->kind == MARKUP_DEFINE || child->kind == MARKUP_PROPERTY)
            REQUIRE(markup_find(markup, node, child->kind, child->text));
        require_sound(markup, child);
    }
}

void fuzz_markup(struct text input)
{
    struct blob *pack = blob_new(TEXT("T:Mod"));
    struct document *document = document_new(pack, PATH, TEXT(PATH), DOCUMENT_MARKUP);
    document_decode(document, &(struct ruleset){ 0 }, input);
    const struct markup *markup = document->content;
    REQUIRE(markup || document->problems.count);
    if (markup)
        require_sound(markup, markup->root);
    shared_unref(document);
    shared_unref(pack);
}
