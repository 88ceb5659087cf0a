/* Makes the typed value of a layer, and checks its defaults as if its file had them. */
#include "codecs/asset/tags.h"
#include "store/build/evaluate.h"
#include "store/build/references.h"

static const struct problem *fail(struct layer *layer, enum problem_code code, const char *message)
{
    const struct definition *definition = layer->definition;
    struct problem *problem = definition_problem(definition, code, definition_body(definition).data,
                                                 NULL, "the value %s", message);
    layer_add_problem(layer, problem);
    return problem;
}

static void keep_mentions_in(struct merge *merge, const stretch_list *stretches)
{
    size_t kept = 0;
    size_t next = 0;
    list_each (mention, &merge->mentions) {
        while (next < stretches->count && text_end(stretches->items[next]) <= mention->token.data)
            next++;
        if (mention->rule && next < stretches->count &&
            stretches->items[next].data <= mention->token.data)
            merge->mentions.items[kept++] = *mention;
    }
    merge->mentions.count = kept;
}

static const struct problem *check_references(const struct evaluation *evaluation)
{
    struct text typed = buffer_text(evaluation->typed);
    struct merge scan = { 0 };
    stretch_list defaults = { 0 };
    merge_scan_value(&scan, evaluation->layer->definition->type, typed);
    if (scan.mentions.count)
        typing_list_defaults(&defaults, buffer_text(&evaluation->merge->value), typed);
    keep_mentions_in(&scan, &defaults);
    const struct problem *failure =
        references_check_defaults(evaluation->registry, &scan, evaluation->layer);
    list_clear(&defaults);
    merge_clear(&scan);
    return failure;
}

static bool spoil_tags(const struct evaluation *evaluation)
{
    struct text tags = tags_of(buffer_text(evaluation->typed));
    return tags.data && !text_equal(tags, tags_of(buffer_text(&evaluation->merge->value))) &&
           (tags_find_malformed(tags).data ||
            tags_find_oversized(buffer_text(evaluation->typed)).data);
}

const struct problem *defaults_fill(const struct evaluation *evaluation, bool is_whole)
{
    struct layer *layer = evaluation->layer;
    size_t largest = evaluation->registry->rules->limits.file_bytes;
    struct fill_result result =
        typing_run(layer->definition->type, buffer_text(&evaluation->merge->value), is_whole,
                   largest, evaluation->typed);
    if (result.status != FILL_DONE) {
        char *message = typing_explain_failure(result.status, largest);
        const struct problem *problem = fail(layer, PROBLEM_LIMIT, message);
        free(message);
        return problem;
    }
    if (result.inexact)
        conformance_report_inexact(evaluation, result.inexact);
    if (spoil_tags(evaluation))
        return fail(layer, PROBLEM_FIELD_TYPE,
                    "takes a default for Tags that is not lists of strings by group, or is past "
                    "their limit");
    return NULL;
}

const struct problem *defaults_check(const struct evaluation *evaluation)
{
    /* A built-in stands in for what is missing, so it must load whatever the packs lack. */
    return evaluation->typed->length && evaluation->layer->definition->source->file
               ? check_references(evaluation)
               : NULL;
}
