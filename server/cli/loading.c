/* serve, check and dump: the subcommands that load packs. */
#include "codecs/json/write.h"
#include "server/cli/check_text.h"
#include "server/cli/invocation.h"
#include "server/cli/output.h"
#include "server/reload/load.h"
#include "store/report.h"

#include <sys/resource.h>

static const struct config *configure(struct invocation *invocation)
{
    /* Each client takes a descriptor, and so does each archive while it is scanned. */
    struct rlimit descriptors;
    if (getrlimit(RLIMIT_NOFILE, &descriptors) == 0) {
        descriptors.rlim_cur = descriptors.rlim_max;
        setrlimit(RLIMIT_NOFILE, &descriptors);
    }
    struct error error = { 0 };
    invocation->request.packs = invocation->operands;
    invocation->request.needs_packs = true;
    const struct config *config = config_load(&invocation->request, &error);
    if (!config)
        output_fail(EXIT_USAGE, "%s", error.message);
    error_clear(&error);
    return config;
}

enum exit_status run_serve(struct invocation *invocation)
{
    const struct config *config = configure(invocation);
    enum exit_status status = config ? daemon_run(config, &invocation->request) : EXIT_USAGE;
    shared_unref(config);
    return status;
}

static const struct registry *load(struct invocation *invocation)
{
    const struct config *config = configure(invocation);
    if (!config)
        return NULL;
    list_each (warning, &config->warnings)
        output_fail(EXIT_FINE, "warning: %s", *warning);
    const struct registry *registry = load_offline(config);
    shared_unref(config);
    return registry;
}

static void write_check_json(struct buffer *out, const struct registry *registry)
{
    struct report report = { 0 };
    report_all(&report, registry, true);
    buffer_add_char(out, '{');
    json_put_bool(out, "failed", registry->problem_counts[SEVERITY_ERROR] > 0);
    json_put_integer(out, "assets", (int64_t)registry->served_count);
    report_write_json(out, "problems", &report);
    buffer_add_string(out, "}\n");
    report_clear(&report);
}

enum exit_status run_check(struct invocation *invocation)
{
    const struct registry *registry = load(invocation);
    if (!registry)
        return EXIT_USAGE;
    struct buffer out = { 0 };
    if (invocation->json)
        write_check_json(&out, registry);
    else
        check_write_text(&out, registry, invocation->verbose);
    enum exit_status status = registry->problem_counts[SEVERITY_ERROR] ? EXIT_CONTENT : EXIT_FINE;
    shared_unref(registry);
    return output_finish(&out, status);
}

enum exit_status run_dump(struct invocation *invocation)
{
    const struct registry *registry = load(invocation);
    if (!registry)
        return EXIT_USAGE;
    struct buffer out = { 0 };
    entry_list entries = { 0 };
    registry_list(registry, &entries);
    list_each (entry, &entries) {
        char *address = entry_address(*entry);
        buffer_add_char(&out, '{');
        json_put_string(&out, "address", address);
        json_put_string(&out, "pack", layer_pack((*entry)->served).data);
        json_put_json(&out, "value", (*entry)->value);
        buffer_add_string(&out, "}\n");
        output_write(&out);
        free(address);
    }
    size_t errors = registry->problem_counts[SEVERITY_ERROR];
    if (errors)
        output_fail(EXIT_FINE, "the packs have %zu error%s; `assetd check` shows more", errors,
                    errors == 1 ? "" : "s");
    list_clear(&entries);
    shared_unref(registry);
    return output_finish(&out, EXIT_FINE);
}
