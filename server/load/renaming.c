#include "server/load/renaming.h"

#include "codecs/base/fold.h"
#include "packs/disk/files.h"
#include "packs/zone.h"
#include "server/load/load.h"
#include "server/load/renaming_numbers.h"
#include "server/report/excerpt.h"
#include "store/problems.h"

/* Whether a scan would take the moved file for the new key. */
static bool leads_to_new_key(const struct ruleset *rules, const struct renamed_file *file)
{
    struct text path = text_of(pack_inner_path(file->pack, file->new_file));
    struct text name = text_last_step(path);
    struct name key = file->named_after->to;
    if (name_is_litter(name) || name.length > MAX_FILE_NAME_BYTES)
        return false;
    if (key.space == NAME_ROLE)
        return !text_ends_in(name, ".json") || text_equal(role_key_of(path), key.text);
    struct zone zone = { 0 };
    zone_find(&zone, rules, text_between(path.data, name.data - (name.data != path.data)));
    struct claim claim = zone_claim(&zone, name);
    zone_clear(&zone);
    return claim.type == key.store && text_equal(claim.key, key.text);
}

static bool check_move(const struct ruleset *rules, const struct renamed_file *file,
                       struct table *targets, struct error *error)
{
    const char *rival = table_get_pointer(targets, text_of(file->new_file));
    table_set_pointer(targets, text_of(file->new_file), (void *)file->item.name.data);
    if (!leads_to_new_key(rules, file))
        return error_set(error,
                         "a file named %.*s would not be loaded as that key: the name is too "
                         "long, hidden, or means something else",
                         TEXT_SHOWN(text_last_step(text_of(file->new_file))));
    if (rival)
        return error_set(error, "both %s and %s would become %s", rival, file->item.name.data,
                         file->new_file);
    return path_kind(file->new_file, LINKS_NOT_FOLLOWED) == PATH_MISSING ||
           (fold_equal(file->item.name, text_of(file->new_file)) &&
            paths_are_one_file(file->item.name.data, file->new_file)) ||
           error_set(error, "%s exists already", file->new_file);
}

static bool check_moves(const struct renaming *renaming, struct error *error)
{
    struct table targets = { 0 };
    bool ok = true;
    list_each (file, &renaming->plan.files)
        ok = ok && (!(*file)->new_file ||
                    check_move(renaming->workspace->registry->rules, *file, &targets, error));
    table_clear(&targets);
    return ok;
}

/* A workspace's text ends at the first byte that cannot be decoded, and so has every search. */
static void search_past_fault(struct renaming *renaming, struct excerpts *excerpts,
                              const char *file)
{
    struct text text = excerpts_read(excerpts, renaming->workspace->registry, NULL, file);
    const struct lines *lines =
        excerpts->text.complaint ? workspace_read(renaming->workspace, file) : NULL;
    /* An unsaved buffer is whole. */
    if (!lines || !text_equal(lines->text, text))
        return;
    if (excerpts->text.converted.data ||
        rename_may_be_in(&renaming->plan,
                         text_between(text_end(text), text_end(buffer_text(&excerpts->bytes)))))
        rename_leave(&renaming->plan, LEFTOVER_UNSEARCHED, file, excerpts->text.fault,
                     "may have the key further on: %s", excerpts->text.complaint);
}

static void search_damaged_files(struct renaming *renaming)
{
    const struct registry *registry = renaming->workspace->registry;
    struct excerpts excerpts = { 0 };
    problem_view all = { 0 };
    problems_list_all(&all, registry);
    list_each (problem, &all)
        if ((*problem)->code == PROBLEM_ENCODING && (*problem)->file)
            search_past_fault(renaming, &excerpts, (*problem)->file);
    /* These report it otherwise, or not at all. */
    table_each (const struct document, document, &registry->documents)
        if ((document->kind == DOCUMENT_LANGUAGE || document->kind == DOCUMENT_MARKUP) &&
            !pack_is_the_game(document->pack))
            search_past_fault(renaming, &excerpts, document->item.name.data);
    list_clear(&all);
    excerpts_clear(&excerpts);
}

static bool lay_over(struct buffers *buffers, const struct workspace *workspace,
                     const struct renamed_file *file, struct error *error)
{
    const struct lines *lines = workspace_read(workspace, file->item.name.data);
    if (!lines)
        return error_set(error, "cannot read %s", file->item.name.data);
    struct buffer text = { 0 };
    text_edits_apply_all(&text, lines->text, &file->edits);
    char *path = path_absolute(file->item.name.data);
    if (file->new_file)
        buffers_move(buffers, path, text_last_step(text_of(file->new_file)).data,
                     buffer_text(&text));
    else
        buffers_put(buffers, path, buffer_text(&text));
    free(path);
    buffer_clear(&text);
    return true;
}

/* A message may have the key in it, and a column may shift, but no line of a pack does. */
static void write_identity(struct buffer *out, const struct problem *problem, const char *file)
{
    out->length = 0;
    buffer_format(out, "%d %d %d %u %s", problem->code, problem->severity, problem->excused,
                  problem->position.line, file ? file : "");
}

struct problem_tally {
    struct item item;
    size_t count;
};

static void find_new_problems(struct renaming *renaming)
{
    problem_view all = { 0 };
    problem_view news = { 0 };
    struct table known = { 0 };
    struct buffer identity = { 0 };
    problems_list_all(&all, renaming->workspace->registry);
    list_each (problem, &all) {
        const struct renamed_file *file =
            table_find(&renaming->plan.files_by_name, text_of((*problem)->file));
        write_identity(&identity, *problem,
                       file && file->new_file ? file->new_file : (*problem)->file);
        struct problem_tally *tally = table_find(&known, buffer_text(&identity));
        if (!tally)
            tally = table_adopt(&known, item_new(sizeof *tally, buffer_text(&identity), NULL));
        tally->count++;
    }
    all.count = 0;
    problems_list_all(&all, renaming->after.registry);
    list_sort(&all, problem_compare_listed);
    list_each (problem, &all) {
        write_identity(&identity, *problem, (*problem)->file);
        struct problem_tally *tally = table_find(&known, buffer_text(&identity));
        if (tally && tally->count)
            tally->count--;
        /* The trial has neither the ledger nor the new aliases, so its numbers mean nothing. */
        else if ((*problem)->severity != SEVERITY_NOTE && (*problem)->code != PROBLEM_ALIAS)
            list_add(&news, *problem);
    }
    report_some(&renaming->new_problems, renaming->after.registry, news.items, news.count);
    buffer_clear(&identity);
    table_clear(&known);
    list_clear(&news);
    list_clear(&all);
}

/* A use can be a member's name, and an inline asset below that has the name in its own key. */
static bool check_lost_keys(struct renaming *renaming, const struct change_set *changes,
                            struct error *error)
{
    list_each (item, &changes->removed) {
        const struct definition *lost = entry_spelling(*item);
        const struct entry *after = registry_find(changes->next, lost->id);
        if (!lost->container || entry_is_defined(after) ||
            table_find_like(&renaming->plan.names_by_old, &lost->id->item))
            continue;
        if (lost->type->indexed)
            return error_set(error,
                             "%s:%s in %s would go or get another key, and lose its number; make "
                             "this rename by hand",
                             lost->type->name, lost->key, lost->source->file);
        rename_leave(&renaming->plan, LEFTOVER_NOTE, lost->source->file, (struct position){ 0 },
                     "has the inline key %s:%s, which goes or changes too", lost->type->name,
                     lost->key);
    }
    return true;
}

static bool try_out(struct renaming *renaming, struct error *error)
{
    struct buffers buffers =
        renaming->buffers ? buffers_share(renaming->buffers) : (struct buffers){ 0 };
    bool ok = true;
    list_each (file, &renaming->plan.files)
        ok = ok && (!(*file)->pack || lay_over(&buffers, renaming->workspace, *file, error));
    struct load load = { .live = generation_share(renaming->before),
                         .buffers = &buffers,
                         .cancelled = renaming->workspace->cancelled };
    ok = ok && (load_run(&load) || error_set(error, "%s", load.error.message)) &&
         check_lost_keys(renaming, load.changes, error);
    if (ok) {
        renaming->after = generation_share(&load.next);
        find_new_problems(renaming);
    }
    load_clear(&load);
    buffers_clear(&buffers);
    return ok;
}

bool renaming_prepare(struct renaming *renaming, struct name name, struct text new_key,
                      struct error *error)
{
    bool ok = rename_plan(&renaming->plan, renaming->workspace, name, new_key, error) &&
              check_moves(renaming, error) && renaming_keep_numbers(renaming, error) &&
              try_out(renaming, error);
    if (ok)
        search_damaged_files(renaming);
    rename_sort_leftovers(&renaming->plan);
    return ok;
}

void renaming_clear(struct renaming *renaming)
{
    report_clear(&renaming->new_problems);
    generation_clear(&renaming->after);
    buffer_clear(&renaming->lines_to_add);
    list_clear(&renaming->aliases);
    rename_plan_clear(&renaming->plan);
}

static bool lacks_aliases(const struct renaming *renaming)
{
    return renaming->lines_to_add.length && renaming->before->config->file;
}

bool renaming_is_complete(const struct renaming *renaming)
{
    const struct rename_plan *plan = &renaming->plan;
    return !renaming->new_problems.findings.count && !lacks_aliases(renaming) &&
           (!plan->leftovers.count || plan->leftovers.items[0].kind >= LEFTOVER_LOOK_ALIKE);
}

static void add_reservation(struct buffer *out, size_t start, size_t count, const char *noun,
                            const char *rest)
{
    if (!count)
        return;
    buffer_add_string(out, out->length > start ? ", " : "");
    buffer_add_count(out, count, noun);
    buffer_add_string(out, rest);
}

void renaming_write_reservations(struct buffer *out, const struct renaming *renaming)
{
    size_t counts[LEFTOVER_NOTE + 1] = { 0 };
    list_each (leftover, &renaming->plan.leftovers)
        counts[leftover->kind]++;
    size_t start = out->length;
    add_reservation(out, start, counts[LEFTOVER_USE], "use", " that cannot be changed");
    add_reservation(out, start, counts[LEFTOVER_PATTERN], "pattern", " to mend");
    add_reservation(out, start, counts[LEFTOVER_UNSEARCHED], "place",
                    " that could not be searched");
    add_reservation(out, start, renaming->new_problems.findings.count, "new problem", "");
    add_reservation(out, start, renaming->lines_to_add.length ? renaming->aliases.count : 0, "key",
                    " whose alias you must add");
    add_reservation(out, start, counts[LEFTOVER_LOOK_ALIKE], "look-alike", " to check");
    add_reservation(out, start, counts[LEFTOVER_NOTE], "note", "");
}

void leftover_write_line(struct buffer *out, const struct leftover *leftover)
{
    buffer_add_printable(out, text_of(leftover->file ? leftover->file : "note"));
    if (leftover->position.line)
        buffer_format(out, ":%u:%u", leftover->position.line, leftover->position.column);
    buffer_add_string(out, ": ");
    buffer_add_printable(out, text_of(leftover->message));
}

void renaming_write_alias_advice(struct buffer *out, const struct renaming *renaming)
{
    buffer_format(out,
                  "%s To keep the numbers, merge these lines into the daemon's %s before it loads "
                  "the new key:\n",
                  lacks_aliases(renaming) ? "The configuration cannot be edited safely."
                                          : "There is no configuration.",
                  DEFAULT_CONFIG_FILE);
    buffer_add(out, buffer_text(&renaming->lines_to_add));
}
