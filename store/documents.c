#include "store/documents.h"

#include "store/sets.h"

static void remove_document(struct registry *next, const struct document *document)
{
    list_each (declaration, &document->declarations)
        sets_remove(&next->declared, (*declaration)->name, &(*declaration)->item);
    table_remove(&next->documents, &document->item);
}

void documents_install(struct registry *next, const struct edits *edits)
{
    list_each (added, &edits->documents_added) {
        const struct document *old = table_find_like(&next->documents, &(*added)->item);
        if (old)
            remove_document(next, old);
        table_put(&next->documents, *added);
        list_each (declaration, &(*added)->declarations)
            sets_add(&next->declared, (*declaration)->name, *declaration);
    }
    list_each (retired, &edits->documents_retired)
        if (table_find_like(&next->documents, &(*retired)->item) == *retired)
            remove_document(next, *retired);
}

const struct sorted_set *documents_declaring(const struct registry *registry, struct name name)
{
    struct buffer key = { 0 };
    name_write(&key, name);
    struct item probe = item_probe(buffer_text(&key));
    const struct sorted_set *found = sets_members(&registry->declared, &probe);
    buffer_clear(&key);
    return found;
}

size_t document_rank(const struct registry *registry, const struct document *document)
{
    return pack_rank(registry->packs, document->pack);
}

/* Common/ and Server/ themselves are found in any case. */
static bool is_spelled_so(const struct declaration *declaration, struct name name)
{
    struct text spelling = text_of(declaration->spelling);
    if (name.space == NAME_PATH) {
        text_cut(&spelling, '/');
        text_cut(&name.text, '/');
    }
    return !name_minds_case(name.space) || text_equal(spelling, name.text);
}

const struct declaration *documents_find(const struct registry *registry, struct name name)
{
    const struct declaration *best = NULL;
    sorted_set_each (const struct declaration, declaration, documents_declaring(registry, name))
        if (is_spelled_so(declaration, name) &&
            (!best || document_rank(registry, declaration->document) >=
                          document_rank(registry, best->document)))
            best = declaration;
    return best;
}
