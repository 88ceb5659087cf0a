#include "server/load/stages.h"

#include "packs/disk/watcher.h"
#include "store/review/review.h"

struct runtime *load_edit_runtime(struct load *load)
{
    struct runtime *runtime = runtime_new(load->next.runtime);
    shared_unref(load->next.runtime);
    load->next.runtime = runtime;
    return runtime;
}

void load_follow_game_files(const struct load *load)
{
    const struct config *config = load->next.config;
    list_each (path, &config->outlines)
        watcher_follow_path(load->watcher, *path);
    if (!config->schemas.folder)
        return;
    watcher_follow_path(load->watcher, config->schemas.folder);
    watcher_follow_name(load->watcher, config->schemas.folder, NULL);
}

void load_scan(struct load *load, const struct table *hints)
{
    const struct config *config = load->next.config;
    if (config->file)
        watcher_follow_path(load->watcher, config->file);
    list_each (schema, &config->schema_files)
        watcher_follow_path(load->watcher, schema->path);
    load_follow_game_files(load);
    struct scan_request request = { .rules = config->rules,
                                    .settings = &config->packs,
                                    .overrides = &load->next.runtime->packs,
                                    .previous = load->next.inventory,
                                    .hints = hints,
                                    .buffers = load->buffers,
                                    .watcher = load->watcher,
                                    .cancelled = load->cancelled,
                                    .files_read = load->files_read };
    load->inventory = scan_packs(&request, &load->edits);
    shared_unref(load->next.inventory);
    load->next.inventory = load->inventory;
    problem_list_append(&load->edits.problems, &config->warnings);
    if (load->config_problem)
        list_add(&load->edits.problems, shared_ref(load->config_problem));
}

void load_choose_packs_again(struct load *load)
{
    load_scan(load, &(struct table){ 0 });
}

void load_drop_memory_pack(struct load *load, struct text name)
{
    if (!memory_pack_find(&load->inventory->memory, name))
        return;
    memory_pack_remove(&load->inventory->memory, name, &load->edits);
    load_choose_packs_again(load);
}

void load_build(struct load *load)
{
    memory_packs_describe(&load->inventory->memory, &load->edits);
    shared_unref(load->changes);
    struct change_set *changes = change_set_build(load->base, &load->edits);
    review_changes(changes, &load->edits);
    load->changes = changes;
    shared_unref(load->next.registry);
    load->next.registry = shared_ref(load->changes->next);
}

bool load_has_generator(const struct load *load, struct text pack)
{
    list_each (hook, &load->hooks)
        if (text_equal((*hook)->item.name, pack))
            return true;
    return false;
}
