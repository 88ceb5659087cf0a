/* help and profile: the subcommands that print what is built in. */

#include "codecs/scene/component.h"
#include "config/profile.h"
#include "config/top_settings.h"
#include "server/cli/invocation.h"
#include "server/cli/output.h"
#include "server/cli/tables.h"
#include "server/commands/command.h"
#include "server/http/routes.h"

static void problems_write_help(struct buffer *out)
{
    buffer_add_string(out, "\n| Code | Usual severity | Meaning |\n|---|---|---|\n");
    for (size_t i = 0; i < PROBLEM_CODE_COUNT; i++)
        buffer_format(out, "| `%s` | %s | %s |\n", problem_kinds[i].name,
                      severity_name(problem_kinds[i].severity), problem_kinds[i].summary);
}

static void write_builtin_components(struct buffer *out)
{
    struct error unused = { 0 };
    const struct config *config =
        config_parse(&(struct config_request){ 0 }, TEXT("stores:"), &unused);
    components_write_help(out, config->rules);
    shared_unref(config);
}

/* These are also the pages under docs/reference. */
static const struct {
    const char *name;
    const char *title;
    void (*write)(struct buffer *out);
} topics[] = {
    { "settings", "Settings", config_write_help },
    { "commands", "Commands", commands_write_help },
    { "routes", "HTTP routes", routes_write_help },
    { "components", "Built-in components", write_builtin_components },
    { "problems", "Problem codes", problems_write_help },
};

void help_write_topic(struct buffer *out, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(topics); i++)
        if (strcmp(name, topics[i].name) == 0)
            topics[i].write(out);
}

enum exit_status run_help(struct invocation *invocation)
{
    const char *name = invocation->operands.count ? invocation->operands.items[0] : NULL;
    struct buffer out = { 0 };
    if (!name || subcommand_find(name))
        usage_write(&out, name ? subcommand_find(name) : NULL);
    for (size_t i = 0; name && !out.length && i < COUNT_OF(topics); i++) {
        if (strcmp(name, topics[i].name) != 0)
            continue;
        buffer_format(&out, "# %s\n\nThis page is the output of `assetd help %s`.\n",
                      topics[i].title, name);
        topics[i].write(&out);
    }
    if (!out.length)
        return output_fail(EXIT_USAGE,
                           "no help on \"%s\"; try a subcommand, settings, commands, routes, "
                           "components or problems",
                           name);
    return output_finish(&out, EXIT_FINE);
}

enum exit_status run_profile(struct invocation *invocation)
{
    const char *name = invocation->operands.items[0];
    struct buffer out = { 0 };
    buffer_add(&out, profile_find(text_of(name)));
    if (!out.length)
        return output_fail(EXIT_USAGE, "unknown profile \"%s\"; the only one is " DEFAULT_PROFILE,
                           name);
    return output_finish(&out, EXIT_FINE);
}
