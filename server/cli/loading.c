/* serve and dump, and what all subcommands that load packs share. */
#include "server/cli/loading.h"

#include "codecs/json/write.h"
#include "packs/disk/files.h"
#include "server/cli/output.h"
#include "server/cli/progress.h"
#include "server/os/process.h"
#include "server/os/signals.h"

const struct config *cli_configure(struct invocation *invocation, bool needs_packs)
{
    /* Each client takes a descriptor, and so does each archive while it is scanned. */
    process_raise_descriptor_limit();
    struct error error = { 0 };
    invocation->request.needs_packs = needs_packs;
    invocation->request.skips_outlines = invocation->request.skips_outlines || !needs_packs;
    invocation->request.skips_schemas = !needs_packs;
    const struct config *config = config_load(&invocation->request, &error);
    if (!config)
        output_fail(EXIT_USAGE, "%s", error.message);
    else if (config->is_empty && path_kind(config->file, LINKS_FOLLOWED) == PATH_FILE)
        output_fail(EXIT_FINE,
                    "%s:1:1: warning: the file is empty, so every setting has its default",
                    config->file);
    error_clear(&error);
    return config;
}

enum exit_status run_serve(struct invocation *invocation)
{
    signals_catch_early();
    invocation->request.logs_json = invocation->json;
    invocation->request.packs = invocation->operands;
    const struct config *config = cli_configure(invocation, true);
    enum exit_status status = config ? daemon_run(config, &invocation->request) : EXIT_USAGE;
    shared_unref(config);
    return status;
}

struct generation cli_load(const struct config *config)
{
    struct progress progress;
    struct load load = { .live = generation_new(config), .files_read = &progress.files };
    progress_start(&progress);
    load_run(&load);
    progress_stop(&progress);
    struct generation generation = generation_share(&load.next);
    load_clear(&load);
    return generation;
}

void cli_warn_of_errors(const struct registry *registry)
{
    size_t errors = registry->problem_counts[SEVERITY_ERROR];
    if (errors)
        output_fail(EXIT_FINE, "the packs have %zu error%s; `assetd check` shows more", errors,
                    errors == 1 ? "" : "s");
}

enum exit_status run_dump(struct invocation *invocation)
{
    invocation->request.packs = invocation->operands;
    const struct config *config = cli_configure(invocation, true);
    if (!config)
        return EXIT_USAGE;
    struct generation generation = cli_load(config);
    const struct registry *registry = generation.registry;
    struct buffer out = { 0 };
    entry_list entries = { 0 };
    registry_list(registry, &entries);
    list_each (entry, &entries) {
        char *address = entry_address(*entry);
        buffer_add_char(&out, '{');
        json_put_string(&out, "address", address);
        json_put_string(&out, "pack", layer_pack(entry_base(*entry)).data);
        json_put_json(&out, "value", (*entry)->value);
        buffer_add_string(&out, "}\n");
        output_write(&out);
        free(address);
    }
    cli_warn_of_errors(registry);
    list_clear(&entries);
    generation_clear(&generation);
    shared_unref(config);
    return output_finish(&out, EXIT_FINE);
}
