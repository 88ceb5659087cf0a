/* import, outdated and reimport: a line for each file as it is done, in words or as JSON. */
#include "codecs/json/write.h"
#include "packs/disk/files.h"
#include "server/cli/importing.h"
#include "server/cli/output.h"

#define EXTENSION ".hlasset"

struct run {
    struct media_tool tool;
    size_t done;
    size_t total;
    enum exit_status status;
};

struct outcome {
    const char *result;
    const char *file;
    const char *source; /* These may be NULL. */
    const char *guid;
    const char *error;
};

static void write_words(struct buffer *line, const struct run *run, const struct outcome *outcome)
{
    struct buffer words = { 0 };
    if (run->total > 1)
        buffer_format(&words, "[%zu/%zu] ", run->done, run->total);
    buffer_format(&words, "%s %s", outcome->result, outcome->file);
    if (outcome->source)
        buffer_format(&words, " from %s", outcome->source);
    if (outcome->error || outcome->guid)
        buffer_format(&words, outcome->error ? ": %s" : ", GUID %s",
                      outcome->error ? outcome->error : outcome->guid);
    buffer_add_printable(line, buffer_text(&words));
    buffer_clear(&words);
}

static void report(struct run *run, struct outcome outcome)
{
    struct buffer line = { 0 };
    bool is_json = run->tool.invocation->json;
    run->done++;
    if (outcome.error) {
        outcome = (struct outcome){ "failed", outcome.file, outcome.source, NULL, outcome.error };
        run->status = EXIT_CONTENT;
    }
    if (is_json) {
        buffer_add_char(&line, '{');
        json_put_string(&line, "result", outcome.result);
        json_put_string(&line, "path", outcome.file);
        json_put_string(&line, "source", outcome.source);
        json_put_string(&line, "guid", outcome.guid);
        json_put_string(&line, "error", outcome.error);
        json_put_integer(&line, "done", (int64_t)run->done);
        json_put_integer(&line, "total", (int64_t)run->total);
        buffer_add_char(&line, '}');
    } else {
        write_words(&line, run, &outcome);
    }
    if (outcome.error && !is_json) {
        output_fail(EXIT_CONTENT, "%s", buffer_string(&line));
        line.length = 0;
    } else {
        buffer_add_char(&line, '\n');
    }
    run->status = output_finish(&line, run->status);
}

static void import_and_report(struct run *run, struct import import)
{
    struct error error = { 0 };
    import_file(&run->tool, &import, &error);
    report(run, (struct outcome){ "imported", import.destination, import.source, import.guid,
                                  error.message });
    error_clear(&error);
}

static bool is_folder(const char *path)
{
    return path_kind(path, LINKS_FOLLOWED) == PATH_FOLDER;
}

static bool is_source(const struct run *run, const char *path)
{
    struct import_plan plan;
    import_plan_choose(&run->tool.config->media, text_of(path), NO_TEXT, &plan,
                       &(struct error){ 0 });
    return strcmp(plan.name, "raw") != 0 && strcmp(plan.name, "hlasset") != 0;
}

/* The whole name stays, so that Hero.glb and Hero.png never meet. */
static char *destination_in(const char *folder, const char *name)
{
    char *inner = xformat("%s" EXTENSION, name);
    char *path = path_resolve(folder, text_of(inner));
    free(inner);
    return path;
}

static void import_folder(struct run *run, const char *from, const char *to)
{
    string_list files = { 0 };
    struct error error = { 0 };
    if (!files_list_below(from, &files, &error))
        run->status = output_fail(EXIT_CONTENT, "%s", error.message);
    list_each (file, &files)
        run->total += is_source(run, *file);
    if (!run->total && !error.message)
        run->status = output_fail(EXIT_CONTENT, "%s has no file that an importer takes", from);
    list_each (file, &files) {
        char *source = path_resolve(from, text_of(*file));
        char *destination = destination_in(to, *file);
        if (is_source(run, *file))
            import_and_report(run, (struct import){ source, destination, from });
        free(destination);
        free(source);
    }
    string_list_clear(&files);
    error_clear(&error);
}

static bool open_run(struct run *run, struct invocation *invocation)
{
    *run = (struct run){ .status = EXIT_USAGE };
    list_each (pair, &invocation->meta)
        if (!strchr(*pair, '=') || **pair == '=')
            return output_fail(EXIT_USAGE, "--meta takes KEY=VALUE, not %s", *pair) == EXIT_FINE;
    if (media_tool_open(&run->tool, invocation))
        run->status = EXIT_FINE;
    return run->status == EXIT_FINE;
}

enum exit_status run_import(struct invocation *invocation)
{
    struct run run;
    const char *from = invocation->operands.items[0];
    const char *to = invocation->operands.items[1];
    if (open_run(&run, invocation) && is_folder(from)) {
        import_folder(&run, from, to);
    } else if (run.status == EXIT_FINE) {
        bool is_into = is_folder(to) || text_ends_with(text_of(to), TEXT("/"));
        char *destination =
            is_into ? destination_in(to, text_last_step(text_of(from)).data) : xstrdup(to);
        run.total = 1;
        import_and_report(&run, (struct import){ from, destination });
        free(destination);
    }
    media_tool_close(&run.tool);
    return run.status;
}

/* In a folder they are known by their first bytes, whatever their extension. */
static void list_containers(struct run *run, const char *path, string_list *out)
{
    string_list files = { 0 };
    struct buffer start = { 0 };
    struct error error = { 0 };
    if (!is_folder(path))
        list_add(out, xstrdup(path));
    else if (!files_list_below(path, &files, &error))
        run->status = output_fail(EXIT_CONTENT, "%s", error.message);
    list_each (name, &files) {
        char *file = path_resolve(path, text_of(*name));
        if (media_tool_read(file, HLASSET_GUID_END, true, &start) == 0 &&
            hlasset_has_magic(buffer_text(&start)))
            list_add(out, file);
        else
            free(file);
    }
    string_list_clear(&files);
    buffer_clear(&start);
    error_clear(&error);
}

static void review_file(struct run *run, const char *file, bool renews)
{
    static const char *const results[] = { "current", "outdated", "sourceless", "failed" };
    struct error error = { 0 };
    char *source = NULL;
    enum freshness freshness = import_judge(&run->tool, file, &source, &error);
    if (freshness == FRESHNESS_OUTDATED && renews) {
        import_and_report(run, (struct import){ source, file });
    } else {
        run->status = freshness == FRESHNESS_OUTDATED ? EXIT_CONTENT : run->status;
        report(run, (struct outcome){ results[freshness], file, source, NULL, error.message });
    }
    error_clear(&error);
    free(source);
}

static enum exit_status review(struct invocation *invocation, bool renews)
{
    struct run run;
    string_list files = { 0 };
    if (open_run(&run, invocation))
        list_each (path, &invocation->operands)
            list_containers(&run, *path, &files);
    run.total = files.count;
    list_each (file, &files)
        review_file(&run, *file, renews);
    string_list_clear(&files);
    media_tool_close(&run.tool);
    return run.status;
}

enum exit_status run_outdated(struct invocation *invocation)
{
    return review(invocation, false);
}

enum exit_status run_reimport(struct invocation *invocation)
{
    return review(invocation, true);
}
