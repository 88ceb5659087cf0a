#include "server/load/stages.h"

#include "packs/disk/watcher.h"
#include "server/load/lasting.h"
#include "server/state/state.h"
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
                                    .lasting = &load->next.runtime->lasting,
                                    .previous = load->next.inventory,
                                    .hints = hints,
                                    .buffers = load->buffers,
                                    .watcher = load->watcher,
                                    .cancelled = load->cancelled,
                                    .files_read = load->files_read,
                                    .is_recorded = load->recorder != NULL };
    load->inventory = scan_packs(&request, &load->edits);
    shared_unref(load->next.inventory);
    load->next.inventory = load->inventory;
    problem_list_append(&load->edits.problems, &config->warnings);
    lasting_report(load);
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

const struct registry *load_under_rules(struct load *load, const struct registry *registry,
                                        const struct ruleset *rules)
{
    if (registry->rules == rules && (load->live.inventory || registry != load->live.registry))
        return shared_ref(registry);
    struct registry *copy = registry_copy(registry, rules);
    if (!load->state || state_load_indexes(load->state, copy, &load->error))
        return copy;
    shared_unref(copy);
    return NULL;
}

bool load_choose_base(struct load *load)
{
    shared_unref(load->base);
    load->base = load_under_rules(load, load_served(load), load->next.config->rules);
    return load->base;
}

/* A held edit to the settings that is undone leaves nothing to hold. */
const struct config *load_model_for(const struct load *load, const struct config *config)
{
    const struct config *tip = load->next.config;
    const struct config *served = load->hold ? load->hold->served_config : tip;
    return served->rules->by_number.count == tip->rules->by_number.count &&
                   config_has_rules_of(config, served)
               ? served
               : tip;
}

void load_list_edits(const struct load *load, struct edits *edits)
{
    if (load->hold)
        edits_append(edits, &load->hold->edits);
    edits_append(edits, &load->edits);
    edits_compact(edits);
    edits->packs = shared_ref(load->edits.packs);
    problem_list_append(&edits->problems, &load->edits.problems);
}

static const struct change_set *build(const struct load *load, struct edits *edits)
{
    struct table numbers =
        load->recorder ? recorder_former_numbers(load->recorder) : (struct table){ 0 };
    edits->former_numbers = &numbers;
    struct change_set *changes = change_set_build(load->base, edits);
    edits->former_numbers = NULL;
    table_clear(&numbers);
    review_changes(changes, edits);
    return changes;
}

/* Polling must not build a large held change again and again. What a rollback did to numbers is
 * known only after it, so its end does. */
static const struct change_set *build_on_hold(const struct load *load)
{
    const struct hold *hold = load->hold;
    if (hold->changes && load->request.action != LOAD_RESUME &&
        hold->changes->next->rules == load->base->rules && !edits_change_files(&load->edits) &&
        pack_orders_equal(hold->edits.packs, load->edits.packs) &&
        problem_lists_equal(&hold->edits.problems, &load->edits.problems))
        return shared_ref(hold->changes);
    struct edits edits = { 0 };
    load_list_edits(load, &edits);
    const struct change_set *changes = build(load, &edits);
    edits_clear(&edits);
    return changes;
}

void load_build(struct load *load)
{
    memory_packs_describe(&load->inventory->memory, &load->edits);
    shared_unref(load->changes);
    load->changes = load->hold ? build_on_hold(load) : build(load, &load->edits);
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
