#include "store/patches/steps.h"

#include "codecs/asset/merge.h"
#include "codecs/asset/typing.h"
#include "codecs/json/scan.h"
#include "store/patches/job.h"

struct replay {
    struct item item;
    source_list texts; /* After no patch, after one, and so on. Empty if that is too much work. */
};

static void replay_clear(void *object)
{
    shared_list_clear(&((struct replay *)object)->texts);
}

static const struct replay *replay_target(struct patch_steps *steps,
                                          const struct registry *registry,
                                          const struct source *result)
{
    const struct asset_id *id = result->definitions->id;
    struct replay *replay = table_find_like(&steps->by_target, &id->item);
    if (replay)
        return replay;
    replay = table_adopt(&steps->by_target, item_new(sizeof *replay, id->item.name, replay_clear));
    struct patch_view view = { .live = registry, .next = registry };
    struct patch_job job;
    patch_job_init(&job, &view, id);
    struct tree_node *root = job.base.text || job.first_put ? patch_job_start(&job) : NULL;
    for (size_t i = 0; root && i < job.files.count && !tree_is_spent(&job.tree); i++) {
        list_add(&replay->texts, patch_job_write(&job, root, 0));
        patch_job_apply(&job, root, job.files.items[i]);
    }
    if (tree_is_spent(&job.tree) || replay->texts.count != result->extras->patched->patches.count)
        shared_list_clear(&replay->texts);
    else
        list_add(&replay->texts, shared_ref(result));
    patch_job_clear(&job);
    return replay;
}

/* What a former text of the layer would come to, among the assets as they are. */
static struct resolved resolve_text(const struct registry *registry, const struct layer *layer,
                                    const struct definition *text)
{
    const struct layer *parent = layer_parent_for(registry, layer, text);
    struct inheritance inheritance = { .parent =
                                           parent ? blob_text(parent->resolved.value) : NO_TEXT };
    const struct layer *container =
        definition_takes_container_tags(text) && layer->definition->container
            ? layer_container(registry, layer)
            : NULL;
    if (container)
        inheritance.container_tags =
            json_member(blob_text(container->resolved.value), TEXT("Tags"));
    struct merge merge = { 0 };
    merge_run(&merge, text, inheritance);
    struct resolved resolved = {
        .value = blob_new(buffer_text(&merge.value)),
        .definition = definition_ref(text),
    };
    struct buffer typed = { 0 };
    typing_run(text->type, buffer_text(&merge.value), !layer->resolved.lacks_ancestor,
               registry->rules->limits.file_bytes, &typed);
    resolved_attach(&resolved, merge_real_children(&merge), buffer_text(&typed));
    buffer_clear(&typed);
    merge_clear(&merge);
    return resolved;
}

static const struct definition *define_patch(const struct definition *asset,
                                             const struct json_file *patch)
{
    struct source_origin origin = { .rules = asset->source->rules,
                                    .type = asset->type,
                                    .key = text_of(asset->key) };
    return source_new_text_patch(origin, patch)->definitions;
}

void patch_steps_list(struct patch_steps *steps, const struct registry *registry,
                      const struct layer *layer, layer_list *out)
{
    const struct source *result = layer->definition->source;
    const struct replay *replay = result->extras->patched && layer->state == LAYER_GOOD
                                      ? replay_target(steps, registry, result)
                                      : NULL;
    if (!replay || !replay->texts.count) {
        list_add(out, layer);
        return;
    }
    for (size_t i = !result->extras->patched->target; i < replay->texts.count; i++) {
        bool is_last = i + 1 == replay->texts.count;
        const struct definition *text =
            is_last ? layer->definition
                    : source_find_counterpart(replay->texts.items[i], layer->definition);
        if (!text || source_failure(text->source))
            continue;
        struct layer *step = xcalloc(1, sizeof *step);
        step->state = LAYER_GOOD;
        step->definition = i ? define_patch(text, result->extras->patched->patches.items[i - 1])
                             : definition_ref(text);
        step->resolved =
            is_last ? resolved_share(&layer->resolved) : resolve_text(registry, layer, text);
        list_add(&steps->layers, step);
        list_add(out, step);
    }
}

void patch_steps_clear(struct patch_steps *steps)
{
    list_each (layer, &steps->layers) {
        layer_clear(*layer);
        free(*layer);
    }
    list_clear(&steps->layers);
    table_clear(&steps->by_target);
}
