#include "server/load/load.h"

#include "codecs/base/parallel.h"
#include "packs/disk/files.h"
#include "packs/disk/watcher.h"
#include "server/load/generate.h"
#include "server/load/reconfigure.h"
#include "server/state/state.h"

struct generation generation_new(const struct config *config, const struct registry *empty)
{
    return (struct generation){ shared_ref(config), runtime_new(NULL), NULL, empty };
}

struct generation generation_share(const struct generation *generation)
{
    return (struct generation){ shared_ref(generation->config), shared_ref(generation->runtime),
                                shared_ref(generation->inventory),
                                shared_ref(generation->registry) };
}

void generation_clear(struct generation *generation)
{
    shared_unref(generation->config);
    shared_unref(generation->runtime);
    shared_unref(generation->inventory);
    shared_unref(generation->registry);
    *generation = (struct generation){ 0 };
}

struct runtime *load_edit_runtime(struct load *load)
{
    struct runtime *runtime = runtime_new(load->next.runtime);
    shared_unref(load->next.runtime);
    load->next.runtime = runtime;
    return runtime;
}

void load_scan(struct load *load, const struct table *hints)
{
    const struct config *config = load->next.config;
    if (config->file)
        watcher_follow_path(load->watcher, config->file);
    list_each (schema, &config->schema_files)
        watcher_follow_path(load->watcher, schema->path);
    struct scan_request request = { .rules = config->rules,
                                    .settings = &config->packs,
                                    .overrides = &load->next.runtime->packs,
                                    .previous = load->next.inventory,
                                    .hints = hints,
                                    .watcher = load->watcher,
                                    .cancelled = load->cancelled,
                                    .files_read = load->files_read };
    load->inventory = scan_packs(&request, &load->edits);
    shared_unref(load->next.inventory);
    load->next.inventory = load->inventory;
    if (load->config_problem)
        list_add(&load->edits.problems, shared_ref(load->config_problem));
}

void load_build(struct load *load)
{
    memory_packs_describe(&load->inventory->memory, &load->edits);
    shared_unref(load->changes);
    load->changes = change_set_build(load->base, &load->edits);
    shared_unref(load->next.registry);
    load->next.registry = shared_ref(load->changes->next);
}

static bool take_step(struct load *load, bool (*step)(struct load *load))
{
    load->was_refused = step && !step(load);
    return !load->was_refused;
}

static void scan_where_hinted(void *context)
{
    struct load *load = context;
    load_scan(load, load->hints);
}

static void make_base(void *context)
{
    struct load *load = context;
    struct registry *base = registry_copy(load->live.registry, load->next.config->rules);
    load->base = base;
    if (load->state)
        state_load_indexes(load->state, base, &load->error);
}

/* At the start and under new rules, the ledger is read meanwhile. */
static bool scan_and_choose_base(struct load *load)
{
    static parallel_task *const both[] = { scan_where_hinted, make_base };
    if (load->live.inventory && load->next.config->rules == load->live.registry->rules) {
        load->base = shared_ref(load->live.registry);
        scan_where_hinted(load);
    } else {
        parallel_run(both, COUNT_OF(both), SIZE_MAX, load);
    }
    return !load->error.message;
}

static bool may_go_on(struct load *load)
{
    return !load->cancelled || !atomic_load(load->cancelled) ||
           error_set(&load->error, "the daemon is stopping");
}

bool load_run(struct load *load)
{
    static const struct operation none;
    const struct operation *operation = load->operation ? load->operation : &none;
    const struct edits *edits = &load->edits;
    load->next = generation_share(&load->live);
    /* A load that fails is tried again, but a file that cannot be read waits for its next edit. */
    if (load->state && !descriptors_check(&load->error))
        return false;
    if (!take_step(load, operation->before_scan) || !take_step(load, reconfigure) ||
        !scan_and_choose_base(load))
        return false;
    load->found_edits = edits->added.count || edits->retired.count || edits->files_added.count ||
                        edits->files_removed.count;
    if (!may_go_on(load) || !take_step(load, operation->after_scan))
        return false;
    load_build(load);
    if (operation->is_dry_run)
        return true;
    generate(load);
    /* Before the commit, because a client keeps any index that it has seen. */
    return may_go_on(load) &&
           (!load->state || state_save_indexes(load->state, load->changes, &load->error));
}

void load_clear(struct load *load)
{
    generation_clear(&load->live);
    generation_clear(&load->next);
    shared_list_clear(&load->hooks);
    shared_unref(load->base);
    shared_unref(load->config_problem);
    edits_clear(&load->edits);
    shared_unref(load->changes);
    error_clear(&load->error);
}
