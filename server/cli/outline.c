/* outline. It prints nothing where names would be missing without a trace. */
#include "codecs/json/write.h"
#include "server/cli/loading.h"
#include "server/cli/output.h"
#include "store/questions/questions.h"
#include "store/questions/report.h"

static bool hides_names(const struct problem *problem)
{
    return problem->severity == SEVERITY_ERROR &&
           (problem->code == PROBLEM_ARCHIVE || problem->code == PROBLEM_UNREADABLE ||
            problem->code == PROBLEM_LIMIT);
}

static enum exit_status refuse_if_unread(const struct registry *registry)
{
    enum exit_status status = EXIT_FINE;
    list_each (problem, &registry->pack_problems) {
        if (!hides_names(*problem))
            continue;
        struct buffer line = { 0 };
        finding_write_line(&line, &(struct finding){ .problem = *problem });
        status = output_fail(EXIT_CONTENT, "%s; so no outline was made", buffer_string(&line));
        buffer_clear(&line);
    }
    return status;
}

static size_t count_broken_files(const struct registry *registry)
{
    size_t count = 0;
    table_each (const struct entry, entry, &registry->with_problems)
        for (uint32_t i = 0; i < entry->layer_count; i++)
            count += source_failure(entry->layers[i].definition->source) != NULL;
    table_each (const struct document, document, &registry->documents)
        count += document->kind == DOCUMENT_LANGUAGE && !document->was_read;
    return count;
}

enum exit_status run_outline(struct invocation *invocation)
{
    /* The shell has just emptied the outline that the configuration names, to write this one. */
    invocation->request.skips_outlines = true;
    invocation->request.packs = invocation->operands;
    invocation->request.has_only_these_packs = invocation->operands.count > 0;
    const struct config *config = cli_configure(invocation, true);
    if (!config)
        return EXIT_USAGE;
    struct generation generation = cli_load(config);
    struct buffer json = { 0 };
    struct buffer out = { 0 };
    enum exit_status status = refuse_if_unread(generation.registry);
    size_t broken = count_broken_files(generation.registry);
    if (status == EXIT_FINE) {
        write_outline(&json, generation.registry);
        json_write_indented(&out, buffer_text(&json));
    }
    if (status == EXIT_FINE && broken)
        output_fail(EXIT_FINE,
                    "%zu of the files could not be read. Each has its own key in the outline, but "
                    "not those of what is inside it; `assetd check` names them",
                    broken);
    buffer_clear(&json);
    generation_clear(&generation);
    shared_unref(config);
    return output_finish(&out, status);
}
