/* A patched text is put together from several files. Its layout has the line and column of each
 * token in the file that it came from, and its passages say which file that is. */
#pragma once

#include "codecs/base/table.h"
#include "codecs/json/layout.h"

struct json_file {
    struct item item; /* By its file, as that is shown to people. */
    const struct blob *pack;
    struct json_document document;
};

typedef LIST(const struct json_file *) json_file_list;

/* Shares the document. */
struct json_file *json_file_new(const struct blob *pack, const char *file,
                                const struct json_document *document);

static inline struct text json_file_text(const struct json_file *file)
{
    return blob_text(file->document.json);
}

struct passage {
    size_t offset; /* It reaches to the next. */
    const struct json_file *author;
};

/* In order. Holds a reference to each author. */
typedef LIST(struct passage) passage_list;

/* There must be a passage. */
const struct json_file *passages_author_at(const passage_list *passages, size_t offset);
void passages_clear(passage_list *passages);
