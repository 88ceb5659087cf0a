/* The moves and edits of a rename. */
#include "codecs/base/fold.h"
#include "codecs/formats.h"
#include "codecs/json/write.h"
#include "codecs/yaml/edit.h"
#include "store/editor/rename/steps.h"

enum {
    MOST_NAMES_UNSIFTED = 4
};

struct planner {
    struct rename_plan *plan;
    const struct workspace *workspace;
    struct error *error;
    struct table unsearched;
    /* The last YAML file that was edited. */
    const struct lines *yaml_lines;
    struct yaml_file yaml;
    struct error yaml_error;
};

void rename_leave(struct rename_plan *plan, enum leftover_kind kind, const char *file,
                  struct position position, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    list_add(&plan->leftovers,
             (struct leftover){ kind, xstrdup(file), position, xvformat(format, arguments) });
    va_end(arguments);
}

static int compare_leftovers(const void *a, const void *b)
{
    const struct leftover *left = a;
    const struct leftover *right = b;
    int order = COMPARE(left->kind, right->kind);
    order = order ? order : text_compare(text_of(left->file), text_of(right->file));
    order = order ? order : COMPARE(left->position.line, right->position.line);
    order = order ? order : COMPARE(left->position.column, right->position.column);
    return order ? order : strcmp(left->message, right->message);
}

static void leftover_clear(struct leftover *leftover)
{
    free(leftover->file);
    free(leftover->message);
}

void rename_sort_leftovers(struct rename_plan *plan)
{
    list_sort(&plan->leftovers, compare_leftovers);
    size_t kept = 0;
    list_each (leftover, &plan->leftovers) {
        if (kept && compare_leftovers(leftover, &plan->leftovers.items[kept - 1]) == 0)
            leftover_clear(leftover);
        else
            plan->leftovers.items[kept++] = *leftover;
    }
    plan->leftovers.count = kept;
}

struct position rename_position_of(const struct workspace *workspace, const struct occurrence *use)
{
    const struct lines *lines =
        use->form == WRITTEN_IN_TEXT ? workspace_read(workspace, use->file) : NULL;
    return lines ? lines_position(lines, use->span.start) : (struct position){ 0 };
}

static void renamed_file_clear(void *object)
{
    struct renamed_file *file = object;
    text_edits_clear(&file->edits);
    free(file->new_file);
}

struct renamed_file *renamed_file_new(const char *file)
{
    return item_new(sizeof(struct renamed_file), text_of(file), renamed_file_clear);
}

static struct renamed_file *file_of(const struct planner *planner, const struct occurrence *use)
{
    struct rename_plan *plan = planner->plan;
    struct renamed_file *file = table_find(&plan->files_by_name, text_of(use->file));
    if (!file) {
        file = renamed_file_new(use->file);
        file->pack = pack_order_find(planner->workspace->registry->packs, text_of(use->pack));
        list_add(&plan->files, table_adopt(&plan->files_by_name, file));
    }
    return file;
}

static bool move_file(struct planner *planner, const struct renamed *renamed,
                      const struct occurrence *use)
{
    struct text name = text_last_step(text_of(use->file));
    if (renamed->from.space == NAME_ROLE && text_starts_with(name, TEXT(ROLE_STORE "-")))
        name = text_from(name, strlen(ROLE_STORE "-"));
    if (!text_starts_with(name, use->name.text))
        return false;
    if (text_equal(use->name.text, renamed->to.text))
        return true;
    struct renamed_file *file = file_of(planner, use);
    file->named_after = renamed;
    string_replace(&file->new_file,
                   xformat("%.*s%s%s", (int)(name.data - use->file), use->file,
                           renamed->to.text.data, name.data + use->name.text.length));
    return true;
}

static bool is_yaml(const char *file)
{
    return strcmp(format_for_path(text_of(file))->language, "yaml") == 0;
}

static bool edit_yaml(struct planner *planner, const struct lines *lines, struct span span,
                      struct text value, struct text_edit *out)
{
    if (planner->yaml_lines != lines) {
        yaml_file_clear(&planner->yaml);
        planner->yaml_lines = lines;
        yaml_file_parse(&planner->yaml, NULL, lines->text, &planner->yaml_error);
    }
    return yaml_edit_scalar(&planner->yaml, lines, span, value, out);
}

/* What to write in place of `written`, or none. A translation may be written without a start that
 * its place implies, and the new key must then have that start too. */
static struct text replacement_for(const struct renamed *renamed, struct text written)
{
    struct text from = renamed->from.text;
    struct text to = renamed->to.text;
    if (renamed->from.space != NAME_TRANSLATION)
        return to;
    if (!text_ends_with(from, written))
        return NO_TEXT;
    from.length -= written.length;
    return text_starts_with(to, from) && to.length > from.length ? text_from(to, from.length)
                                                                 : NO_TEXT;
}

static bool edit_text(struct planner *planner, const struct renamed *renamed,
                      const struct occurrence *use)
{
    const struct lines *lines = workspace_read(planner->workspace, use->file);
    if (!lines || use->span.end > lines->text.length)
        return false;
    struct text written =
        text_between(lines->text.data + use->span.start, lines->text.data + use->span.end);
    bool is_language = text_ends_in(text_of(use->file), ".lang");
    bool has_escapes = !is_language && text_contains(written, TEXT("\\"));
    struct text value = has_escapes ? renamed->to.text : replacement_for(renamed, written);
    if (!value.data && is_language)
        return error_set(planner->error,
                         "%s defines the key, and all its keys start with \"%.*s\", so the new "
                         "one must too",
                         use->file, (int)(renamed->from.text.length - written.length),
                         renamed->from.text.data);
    if (!value.data)
        return false;
    if (is_language && (text_contains(value, TEXT("=")) || text_starts_with(value, TEXT("#")) ||
                        text_trim(value).length != value.length))
        return error_set(planner->error,
                         "%s cannot define \"%.*s\": there, a key has no \"=\", and does not start "
                         "with \"#\" or a space",
                         use->file, TEXT_SHOWN(value));
    if (text_equal(value, written))
        return true;
    struct text_edit edit = { .span = use->span };
    if (is_yaml(use->file)) {
        if (!edit_yaml(planner, lines, use->span, value, &edit))
            return false;
    } else {
        struct buffer text = { 0 };
        if (is_language)
            buffer_add(&text, value);
        else
            json_escape(&text, value);
        edit.text = buffer_take(&text);
    }
    struct renamed_file *file = file_of(planner, use);
    list_add(&file->edits, edit);
    return true;
}

static void change_use(struct planner *planner, const struct renamed *renamed,
                       const struct occurrence *use)
{
    if (use->form == WRITTEN_NOWHERE || !use->file)
        return;
    const char *fixed =
        rename_why_fixed(planner->plan, planner->workspace->registry, text_of(use->pack));
    if (fixed && renamed_only_in_case(renamed))
        return;
    if (fixed)
        rename_leave(planner->plan, LEFTOVER_USE, use->file,
                     rename_position_of(planner->workspace, use), "%s %s:%s, and is in %s",
                     use->kind == OCCURRENCE_PATCH_TARGET ? "patches" : "names",
                     ADDRESS_OF(renamed->from), fixed);
    else if (!(use->form == WRITTEN_IN_TEXT ? edit_text : move_file)(planner, renamed, use))
        rename_leave(planner->plan, LEFTOVER_USE, use->file,
                     rename_position_of(planner->workspace, use),
                     "names %s:%s in a way that cannot be changed", ADDRESS_OF(renamed->from));
    else if (use->is_guess)
        rename_leave(
            planner->plan, LEFTOVER_NOTE, use->file, rename_position_of(planner->workspace, use),
            "is changed, though it is only likely that it names %s:%s", ADDRESS_OF(renamed->from));
}

static void change_uses(struct planner *planner, const struct renamed *renamed)
{
    struct occurrences uses = { 0 };
    occurrences_of_name(&uses, planner->workspace, renamed->from);
    list_each (use, &uses.found)
        change_use(planner, renamed, use);
    list_each (file, &uses.unsearched)
        table_add_name(&planner->unsearched, text_of(*file));
    list_each (setting, &uses.configured)
        if (!renamed_only_in_case(renamed))
            rename_leave(planner->plan, LEFTOVER_USE, NULL, (struct position){ 0 },
                         "%s names %s:%s in the configuration", *setting,
                         ADDRESS_OF(renamed->from));
    occurrences_clear(&uses);
}

/* They lead nowhere now, and a patch among them would begin to apply. */
static void note_uses_of_new_name(struct planner *planner, const struct renamed *renamed)
{
    if (fold_equal(renamed->from.text, renamed->to.text))
        return;
    struct occurrences uses = { 0 };
    occurrences_of_name(&uses, planner->workspace, renamed->to);
    list_each (use, &uses.found)
        if (use->form != WRITTEN_NOWHERE)
            rename_leave(planner->plan, LEFTOVER_NOTE, use->file,
                         rename_position_of(planner->workspace, use),
                         "%s %s:%s already, which will now exist",
                         use->kind == OCCURRENCE_PATCH_TARGET ? "patches" : "names",
                         ADDRESS_OF(renamed->to));
    occurrences_clear(&uses);
}

/* One string can name two keys, as an item's Parent also names that of its block. */
static void drop_repeats(text_edit_list *edits)
{
    text_edits_sort(edits);
    size_t kept = 0;
    list_each (edit, edits) {
        if (kept && edit->span.start < edits->items[kept - 1].span.end)
            free(edit->text);
        else
            edits->items[kept++] = *edit;
    }
    edits->count = kept;
}

static bool is_only_inline(const struct registry *registry, struct name name)
{
    const struct entry *entry = name.space == NAME_ASSET
                                    ? store_find(&registry->stores[name.store->number], name.text)
                                    : NULL;
    for (uint32_t i = 0; entry && i < entry->layer_count; i++)
        if (!entry->layers[i].definition->container)
            return false;
    return entry;
}

/* An asset may have thousands of inline keys, and a search for each would read the same files
 * again and again. So these are found together, by their words. */
static bool is_sifted(const struct planner *planner, const struct renamed *renamed)
{
    const renamed_list *names = &planner->plan->names;
    return names->count > MOST_NAMES_UNSIFTED &&
           !text_equal(renamed->from.text, names->items[0]->from.text) &&
           rename_would_gather(renamed->from.text, names->items[0]->from.text) &&
           is_only_inline(planner->workspace->registry, renamed->from);
}

static void change_sifted_uses(struct planner *planner, const char *file, const struct table *words)
{
    struct rename_plan *plan = planner->plan;
    struct occurrences uses = { 0 };
    struct buffer id = { 0 };
    occurrences_in_file(&uses, planner->workspace, file);
    list_each (use, &uses.found) {
        id.length = 0;
        name_write(&id, use->name);
        const struct renamed *renamed = table_find(&plan->names_by_old, buffer_text(&id));
        if (renamed && is_sifted(planner, renamed))
            change_use(planner, renamed, use);
    }
    if (uses.unsearched.count)
        table_add_name(&planner->unsearched, text_of(file));
    else if (!renamed_only_in_case(plan->names.items[0]))
        rename_list_quoted(plan, planner->workspace, file, words, &uses);
    buffer_clear(&id);
    occurrences_clear(&uses);
}

/* Returns the names that were searched for one by one. */
static renamed_list change_all_uses(struct planner *planner)
{
    const struct workspace *workspace = planner->workspace;
    const renamed_list *names = &planner->plan->names;
    renamed_list searched = { 0 };
    struct table words = { 0 };
    list_each (renamed, names) {
        if (is_sifted(planner, *renamed)) {
            rename_add_word(&words, (*renamed)->from.text);
        } else if (!workspace_is_cancelled(workspace)) {
            list_add(&searched, *renamed);
            change_uses(planner, *renamed);
        }
    }
    struct table files = { 0 };
    if (words.count)
        files = rename_gather_files(workspace, names->items[0]->from.text, &words);
    table_each (const struct item, file, &files)
        if (!workspace_is_cancelled(workspace))
            change_sifted_uses(planner, file->name.data, &words);
    table_clear(&files);
    table_clear(&words);
    return searched;
}

/* Without the store, if it is given as an address. */
static bool read_new_key(struct name name, struct text *key, struct error *error)
{
    struct text rest = *key;
    struct text store = text_cut(&rest, ':');
    if (!rest.data)
        return true;
    if (!fold_equal(store, text_of(rename_store_of(name))))
        return error_set(error,
                         "a key cannot leave its store, %s; if the colon is part of the new key, "
                         "write %s:%.*s",
                         rename_store_of(name), rename_store_of(name), TEXT_SHOWN(*key));
    *key = rest;
    return true;
}

bool rename_plan(struct rename_plan *plan, const struct workspace *workspace, struct name name,
                 struct text new_key, struct error *error)
{
    if (!read_new_key(name, &new_key, error) ||
        !rename_list_names(plan, workspace->registry, name, new_key, error))
        return false;
    struct planner planner = { .plan = plan, .workspace = workspace, .error = error };
    renamed_list searched = change_all_uses(&planner);
    note_uses_of_new_name(&planner, plan->names.items[0]);
    list_sort(&plan->files, item_compare);
    list_each (file, &plan->files)
        drop_repeats(&(*file)->edits);
    rename_find_leftovers(plan, workspace, &searched, &planner.unsearched);
    list_clear(&searched);
    rename_sort_leftovers(plan);
    table_clear(&planner.unsearched);
    yaml_file_clear(&planner.yaml);
    error_clear(&planner.yaml_error);
    return !error->message &&
           (!workspace_is_cancelled(workspace) || error_set(error, "the rename was cancelled"));
}

void rename_plan_clear(struct rename_plan *plan)
{
    list_clear(&plan->names);
    table_clear(&plan->names_by_old);
    list_clear(&plan->files);
    table_clear(&plan->files_by_name);
    list_each (leftover, &plan->leftovers)
        leftover_clear(leftover);
    list_clear(&plan->leftovers);
}
