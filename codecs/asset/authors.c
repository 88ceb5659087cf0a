#include "codecs/asset/authors.h"

static void json_file_clear(void *object)
{
    struct json_file *file = object;
    shared_unref(file->pack);
    json_document_clear(&file->document);
}

struct json_file *json_file_new(const struct blob *pack, const char *file,
                                const struct json_document *document)
{
    struct json_file *result = item_new(sizeof *result, text_of(file), json_file_clear);
    result->pack = shared_ref(pack);
    result->document = *document;
    shared_ref(document->json);
    return result;
}

const struct json_file *passages_author_at(const passage_list *passages, size_t offset)
{
    size_t low = 0;
    for (size_t high = passages->count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        if (passages->items[middle].offset <= offset)
            low = middle;
        else
            high = middle;
    }
    return passages->items[low].author;
}

void passages_clear(passage_list *passages)
{
    list_each (passage, passages)
        shared_unref(passage->author);
    list_clear(passages);
}
