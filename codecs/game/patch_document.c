/* A patch file that no store takes. The content of one of Hytalor's is its bytes, which a build
 * reads further: the code for that stands above this folder. */
#include "codecs/game/decoders.h"
#include "codecs/json/decode.h"

void patch_document_decode(struct document *document, const struct ruleset *rules,
                           struct text bytes)
{
    bool is_hytalors = document->kind == DOCUMENT_HYTALOR;
    if (is_hytalors && text_starts_with(text_last_step(text_of(document->path)), TEXT("!")))
        return;
    if (json_decode(bytes, (struct json_dialect){ .max_depth = rules->limits.nesting },
                    document_place(document, (struct position){ 0 }), &document->json,
                    &document->problems) &&
        is_hytalors)
        document->content = blob_new(bytes);
    /* Both plugins skip such a file, and carry on. */
    list_each (problem, &document->problems)
        if ((*problem)->severity == SEVERITY_ERROR)
            (*problem)->severity = SEVERITY_WARNING;
}
