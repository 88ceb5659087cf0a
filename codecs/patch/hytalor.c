#include "codecs/patch/hytalor.h"

#include "codecs/json/scan.h"

struct hytalor_patch {
    struct shared shared;
    int32_t priority;
    LIST(struct hytalor_target) targets;
};

struct hytalor_patch *hytalor_decode(struct text bytes, struct text path, size_t max_depth,
                                     struct place place, struct json_document *json,
                                     problem_list *problems)
{
    if (!text_starts_with(text_last_step(path), TEXT("!")))
        json_decode(bytes, (struct json_dialect){ .max_depth = max_depth }, place, json, problems);
    return NULL;
}

int32_t hytalor_priority(const struct hytalor_patch *patch)
{
    return patch->priority;
}

size_t hytalor_target_count(const struct hytalor_patch *patch)
{
    return patch->targets.count;
}

const struct hytalor_target *hytalor_target_at(const struct hytalor_patch *patch, size_t number)
{
    return &patch->targets.items[number];
}

bool hytalor_has_patterns(const struct hytalor_patch *patch)
{
    list_each (target, &patch->targets)
        if (!target->is_literal)
            return true;
    return false;
}

bool hytalor_target_matches(const struct hytalor_patch *patch, size_t number, struct text path)
{
    return text_equal(text_of(patch->targets.items[number].text), path);
}

bool hytalor_targets(const struct hytalor_patch *patch, struct text path)
{
    for (size_t i = 0; i < patch->targets.count; i++)
        if (hytalor_target_matches(patch, i, path))
            return true;
    return false;
}

bool hytalor_apply(const struct hytalor_patch *patch, const struct hytalor_job *job,
                   struct buffer *out, problem_list *problems)
{
    (void)patch;
    (void)problems;
    buffer_add(out, job->source);
    return true;
}
