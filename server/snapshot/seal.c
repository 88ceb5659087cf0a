#include "server/snapshot/seal.h"

#include "codecs/base/parallel.h"
#include "packs/disk/files.h"
#include "packs/survey.h"
#include "server/os/log.h"
#include "server/os/program.h"
#include "server/state/state.h"

#include <uv.h>

#define SEAL_FILE "snapshot.seal"
#define SEAL_HEAD "assetd snapshot seal, format 1\n"

enum {
    /* With fewer, a whole start takes no time that anyone would notice. */
    ASSETS_WORTH_A_SEAL = 1000,
    MAX_SEAL_BYTES = 4096,
    /* Long enough for a file that has just been written to be no longer young, on most disks. */
    AGEING_MS = 25,
};

enum seal_line {
    LINE_PROGRAM,
    LINE_SETTINGS,
    LINE_STATE,
    LINE_HISTORY,
    LINE_PACKS,
    LINE_SNAPSHOT,
    LINE_COUNT,
};

static const struct {
    const char *name;
    const char *breach;
} lines[LINE_COUNT] = {
    [LINE_PROGRAM] = { "program", "assetd, a library or the user has changed" },
    [LINE_SETTINGS] = { "settings", "the settings have changed" },
    [LINE_STATE] = { "state", "the ledger or the generation has changed" },
    [LINE_HISTORY] = { "history", "the history has changed" },
    [LINE_PACKS] = { "packs", "the packs have changed" },
    [LINE_SNAPSHOT] = { "snapshot", "it is missing, damaged or not the one that was sealed" },
};

struct seal {
    struct content_hash digests[LINE_COUNT];
    bool has_young_file;
};

static void conclude_line(struct seal *seal, enum seal_line line, struct survey *survey)
{
    seal->has_young_file = seal->has_young_file || survey->has_young_file;
    seal->digests[line] = survey_conclude(survey);
}

static void survey_and_clear(struct survey *survey, string_list *paths)
{
    list_each (path, paths)
        survey_file(survey, *path);
    string_list_clear(paths);
}

struct content_hash seal_identify_program(void)
{
    struct survey survey = { 0 };
    string_list files = { 0 };
    record_put_string(&survey.facts, ASSETD_VERSION);
    program_describe_rights(&survey.facts);
    program_list_files(&files);
    survey_and_clear(&survey, &files);
    return survey_conclude(&survey);
}

static void put_strings(struct buffer *record, const string_list *strings)
{
    record_put_number(record, strings->count);
    list_each (string, strings)
        record_put_string(record, *string);
}

/* The survey has the paths of the packs. */
static void digest_settings(struct seal *seal, const struct generation *generation)
{
    const struct config *config = generation->config;
    struct survey survey = { 0 };
    record_put_text(&survey.facts, blob_text(config->yaml));
    record_put_text(&survey.facts, buffer_text(&config->rule_settings));
    record_put_number(&survey.facts, config->rules->partial);
    record_put_number(&survey.facts, config->is_untrusted);
    record_put_number(&survey.facts, config->packs.listed.count);
    put_strings(&survey.facts, &generation->runtime->packs.added);
    put_strings(&survey.facts, &generation->runtime->packs.removed);
    conclude_line(seal, LINE_SETTINGS, &survey);
}

static void digest_state(struct seal *seal, const struct seal_inputs *inputs,
                         struct resumption resumption)
{
    struct survey survey = { 0 };
    string_list files = { 0 };
    record_put_number(&survey.facts, resumption.head.generation);
    record_put_number(&survey.facts, resumption.head.rolled_back_to);
    record_put_number(&survey.facts, resumption.last_used);
    state_list_files(inputs->state, &files);
    survey_and_clear(&survey, &files);
    conclude_line(seal, LINE_STATE, &survey);
}

static void digest_history(struct seal *seal, const char *folder)
{
    struct survey survey = { 0 };
    string_list files = { 0 };
    recorder_list_files(folder, &files);
    survey_and_clear(&survey, &files);
    conclude_line(seal, LINE_HISTORY, &survey);
}

static void digest_packs(struct seal *seal, const struct generation *generation)
{
    const struct config *config = generation->config;
    struct survey survey = { 0 };
    survey_packs(&survey, config->rules, &config->packs, &generation->runtime->packs);
    conclude_line(seal, LINE_PACKS, &survey);
}

static void write_line(struct buffer *out, const struct seal *seal, enum seal_line line)
{
    buffer_format(out, "%s %s\n", lines[line].name,
                  snapshot_id_show(seal->digests[line].bytes).digits);
}

static bool read_seal(const char *folder, struct buffer *out)
{
    return file_read_below(folder, TEXT(SEAL_FILE), MAX_SEAL_BYTES, false, out) == 0;
}

/* Whether a start without the history could serve something else, or nothing. */
static bool needs_history(const struct generation *generation)
{
    const struct registry *registry = generation->registry;
    bool has_stale_pack = false;
    list_each (pack, &registry->packs->packs)
        has_stale_pack = has_stale_pack || (*pack)->is_stale;
    return generation->config->commit != COMMIT_AUTO || has_stale_pack || registry->stale_count ||
           registry->failed_count || registry->problem_counts[SEVERITY_ERROR];
}

static struct seal_outcome judge(const struct seal_inputs *inputs,
                                 const struct seal_subject *subject)
{
    const struct generation *generation = subject->generation;
    if (subject->has_hold)
        return (struct seal_outcome){ .refusal = "a change is held, or a rollback is in force" };
    if (generation->registry->served_count < ASSETS_WORTH_A_SEAL)
        return (struct seal_outcome){ .refusal = "a start is quick anyway" };
    /* A last good value may have come from one. */
    if (generation_has_transients(generation) ||
        (subject->has_had_transients && needs_history(generation)))
        return (struct seal_outcome){ .refusal = "plugins' packs or stores end with the daemon" };
    struct recorder_status history =
        inputs->recorder ? recorder_status(inputs->recorder) : (struct recorder_status){ 0 };
    bool is_behind = history.is_writing || history.error;
    free(history.error);
    if (is_behind && needs_history(generation))
        return (struct seal_outcome){ .refusal = "the history is behind", .may_pass = true };
    return (struct seal_outcome){ 0 };
}

static struct seal take_digests(const struct seal_inputs *inputs,
                                const struct seal_subject *subject)
{
    const struct generation *generation = subject->generation;
    uint64_t number = generation->registry->generation;
    struct seal seal = {
        .digests = { [LINE_PROGRAM] = inputs->program, [LINE_SNAPSHOT] = subject->file->facts.id }
    };
    digest_settings(&seal, generation);
    digest_packs(&seal, generation);
    digest_state(&seal, inputs,
                 (struct resumption){ .head.generation = number, .last_used = number });
    if (needs_history(generation))
        digest_history(&seal, inputs->folder);
    return seal;
}

static bool disk_has_edits(const struct seal_inputs *inputs, const struct seal_subject *subject)
{
    struct load load = { .live = generation_share(subject->generation),
                         .request = { .action = LOAD_RESCAN, .is_dry_run = true },
                         .command_line = inputs->command_line,
                         .cancelled = subject->cancelled };
    bool has_edits = !load_run(&load) || load_shows_edits(&load);
    load_clear(&load);
    return has_edits;
}

static struct seal_outcome verify_and_save(const struct seal_inputs *inputs,
                                           const struct seal_subject *subject, struct text text)
{
    if (disk_has_edits(inputs, subject))
        return (struct seal_outcome){ .refusal = "the files have changed" };
    if (!state_has_numbers_of(inputs->state, subject->generation->registry))
        return (struct seal_outcome){ .refusal = "the ledger does not match", .may_pass = true };
    struct error error = { 0 };
    bool ok = file_write_below(inputs->folder, SEAL_FILE, text, &error);
    error_clear(&error);
    return (struct seal_outcome){ .refusal = ok ? NULL : "its seal cannot be written",
                                  .may_pass = !ok };
}

struct seal_outcome seal_make(const struct seal_inputs *inputs, const struct seal_subject *subject)
{
    struct seal_outcome outcome = judge(inputs, subject);
    if (outcome.refusal)
        return outcome;
    struct seal seal = take_digests(inputs, subject);
    if (seal.has_young_file) {
        uv_sleep(AGEING_MS);
        seal = take_digests(inputs, subject);
    }
    if (seal.has_young_file)
        return (struct seal_outcome){ .refusal = "a file has only just changed", .may_pass = true };
    struct buffer text = { 0 };
    struct buffer present = { 0 };
    buffer_add(&text, TEXT(SEAL_HEAD));
    for (enum seal_line line = 0; line < LINE_COUNT; line++)
        write_line(&text, &seal, line);
    if (!read_seal(inputs->folder, &present) ||
        !text_equal(buffer_text(&present), buffer_text(&text)))
        outcome = verify_and_save(inputs, subject, buffer_text(&text));
    buffer_clear(&text);
    buffer_clear(&present);
    return outcome;
}

struct opening {
    const struct seal_inputs *inputs;
    const struct load *load;
    struct seal found;
    struct text rest; /* Of the seal's text. */
    struct sealed_snapshot *snapshot;
};

/* Takes the line off the text, if that starts with it. */
static bool matches(struct opening *opening, enum seal_line line)
{
    struct buffer expected = { 0 };
    write_line(&expected, &opening->found, line);
    bool is_there = text_starts_with(opening->rest, buffer_text(&expected));
    opening->rest = text_from(opening->rest, is_there ? expected.length : 0);
    buffer_clear(&expected);
    return is_there;
}

static void survey_the_packs(void *context)
{
    struct opening *opening = context;
    digest_packs(&opening->found, &opening->load->next);
}

static void read_the_snapshot(void *context)
{
    struct opening *opening = context;
    struct sealed_snapshot *snapshot = opening->snapshot;
    struct error error = { 0 };
    snapshot->file = snapshot_file_map(opening->inputs->folder, &snapshot->view.whole, &error);
    if (snapshot->file)
        opening->found.digests[LINE_SNAPSHOT] = snapshot->file->facts.id;
    error_clear(&error);
}

/* LINE_COUNT if there is none. */
static enum seal_line find_breach(struct opening *opening)
{
    static parallel_task *const both[] = { survey_the_packs, read_the_snapshot };
    struct seal *found = &opening->found;
    found->digests[LINE_PROGRAM] = opening->inputs->program;
    digest_settings(found, &opening->load->next);
    digest_state(found, opening->inputs, opening->load->recall.resumption);
    for (enum seal_line line = 0; line < LINE_HISTORY; line++)
        if (!matches(opening, line))
            return line;
    if (!matches(opening, LINE_HISTORY)) {
        digest_history(found, opening->inputs->folder);
        if (!matches(opening, LINE_HISTORY))
            return LINE_HISTORY;
    }
    parallel_run(both, COUNT_OF(both), SIZE_MAX, opening);
    if (!matches(opening, LINE_PACKS))
        return LINE_PACKS;
    return opening->snapshot->file && matches(opening, LINE_SNAPSHOT) ? LINE_COUNT : LINE_SNAPSHOT;
}

static void sealed_snapshot_clear(void *object)
{
    struct sealed_snapshot *snapshot = object;
    shared_unref(snapshot->file);
    open_file_unmap(snapshot->view.whole.bytes);
}

struct sealed_snapshot *seal_open(const struct seal_inputs *inputs, const struct load *load)
{
    struct buffer text = { 0 };
    struct opening opening = { .inputs = inputs, .load = load };
    if (read_seal(inputs->folder, &text) && text_starts_with(buffer_text(&text), TEXT(SEAL_HEAD))) {
        opening.rest = text_from(buffer_text(&text), strlen(SEAL_HEAD));
        opening.snapshot = shared_new(sizeof *opening.snapshot, sealed_snapshot_clear);
        enum seal_line breach = find_breach(&opening);
        if (breach != LINE_COUNT) {
            log_line("snapshot: not used for this start, since %s", lines[breach].breach);
            shared_unref(opening.snapshot);
            opening.snapshot = NULL;
        }
    }
    buffer_clear(&text);
    return opening.snapshot;
}
