/* Globals.vars comes first and sees only the packs. Each other scope sees the globals too. */
#include "codecs/json/compare.h"
#include "codecs/patch/patchly.h"
#include "store/patches/files.h"

enum {
    MAX_PROBLEMS_OF_FILE = 100
};

struct reader {
    struct patchwork *work;
    struct table visible;
    struct conditions conditions;
    const struct problem *stale_cause; /* Of a global that the file in hand has read. */
};

static const double *find_visible(void *context, struct text name)
{
    struct reader *reader = context;
    const struct variable *variable = table_find(&reader->visible, name);
    if (variable && variable->stale_cause)
        reader->stale_cause = variable->stale_cause;
    return variable ? &variable->value : NULL;
}

static struct text scope_of(const struct patch_file *file)
{
    struct text name = text_last_step(text_of(file->path));
    return text_between(name.data, text_find_last(name, '.'));
}

static bool is_global(const struct patch_file *file)
{
    return text_equal(scope_of(file), TEXT(GLOBAL_SCOPE));
}

static bool read_value(const struct reader *reader, const struct patch_file *file,
                       const struct json_cursor *member, double *value, struct error *error)
{
    struct text given = member->value;
    if (!expression_is_name(member->name) || !expression_is_name(scope_of(file)))
        return error_set(error, "its name and its file's may have only letters, digits and _");
    if (is_json_boolean(given) || is_json_number(given)) {
        *value = is_json_number(given) ? (double)json_number(given) : json_text_is(given, 't');
        return true;
    }
    if (is_global(file) || !is_json_string(given))
        return error_set(error, "it is %s, and must be a number, true or false%s",
                         json_kind_name(given), is_global(file) ? "" : ", or an expression");
    char *expression = json_string_copy(given);
    bool ok = expression_evaluate(text_of(expression), reader->conditions.variables, value, error);
    free(expression);
    return ok;
}

static void read_file(struct reader *reader, const struct patch_file *file)
{
    struct text body = json_file_text(file->text);
    reader->stale_cause = NULL;
    if (conditions_unmet(&reader->conditions, json_member(body, TEXT("$Requires"))).data)
        return;
    size_t problems = 0;
    for (struct json_cursor member = json_enter(body); json_step(&member);) {
        if (text_starts_with(member.name, TEXT("$")))
            continue;
        char *name = xformat("%.*s.%.*s", TEXT_SHOWN(scope_of(file)), (int)member.name.length,
                             member.name.data);
        struct error error = { 0 };
        double value = 0;
        if (read_value(reader, file, &member, &value, &error)) {
            struct variable *variable = item_new(sizeof *variable, text_of(name), NULL);
            variable->value = value;
            variable->stale_cause = file->failure ? file->failure : reader->stale_cause;
            table_adopt(&reader->work->variables, variable);
        } else if (problems++ < MAX_PROBLEMS_OF_FILE) {
            list_add(&reader->work->variable_problems,
                     patch_problem(file->text, PROBLEM_PATCH, member.value.data,
                                   xformat("$%.*s is not set, because %s",
                                           TEXT_SHOWN(text_of(name)), error.message)));
        }
        error_clear(&error);
        free(name);
    }
}

void patch_variables_update(struct patchwork *work, const struct pack_order *packs)
{
    struct reader reader = { .work = work };
    reader.conditions = (struct conditions){ packs, { find_visible, &reader } };
    patch_file_list files = { 0 };
    table_each (const struct patch_file, file, &work->vars_files)
        if (file->text)
            list_add(&files, file);
    patch_files_sort(&files, packs);
    table_clear(&work->variables);
    shared_list_clear(&work->variable_problems);
    list_each (file, &files)
        if (is_global(*file))
            read_file(&reader, *file);
    reader.visible = table_share(&work->variables);
    list_each (file, &files)
        if (!is_global(*file))
            read_file(&reader, *file);
    table_clear(&reader.visible);
    list_clear(&files);
}
