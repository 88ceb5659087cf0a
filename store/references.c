#include "store/references.h"

#include "codecs/json/scan.h"

struct checker {
    const struct registry *registry;
    struct layer *layer;
    const struct problem *failure;
    struct json_mark mark;
    /* Of the mention in hand. */
    const struct field_rule *rule;
    struct text token;
    const char *field;
    struct buffer name;
    struct buffer address;
};

static struct problem *report(struct checker *checker, enum problem_code code, char *message)
{
    struct problem *problem = definition_problem(
        checker->layer->definition, code, checker->token.data, &checker->mark, "%s", message);
    free(message);
    problem->field = xstrdup(checker->field);
    list_add(&checker->layer->problems, problem);
    return problem;
}

static void apply_policy(struct checker *checker, struct problem *problem)
{
    enum missing_policy policy = field_rule_missing(checker->rule);
    if (policy == MISSING_WARN)
        problem->severity = SEVERITY_WARNING;
    else if (policy == MISSING_FAIL && !checker->failure)
        checker->failure = problem;
}

static void report_missing(struct checker *checker, enum problem_code code, struct text name,
                           char *message)
{
    struct problem *problem = report(checker, code, message);
    problem->wanted = text_copy(name);
    if (checker->rule->target)
        problem->wanted_store = xstrdup(checker->rule->target->name);
    if (checker->registry->rules->partial)
        problem_excuse(problem);
    else
        apply_policy(checker, problem);
}

static void add_mention(struct checker *checker, const struct asset_id *id)
{
    checker->layer->mentions.items[checker->layer->mentions.count++] = id;
}

static void check_key(struct checker *checker)
{
    const struct field_rule *rule = checker->rule;
    struct text key = buffer_text(&checker->name);
    const char *end =
        rule->up_to ? memmem(key.data, key.length, rule->up_to, strlen(rule->up_to)) : NULL;
    if (end)
        key = text_between(key.data, end);
    checker->address.length = 0;
    asset_id_write(&checker->address, rule->target, key);
    const struct entry *entry = table_find(&checker->registry->stores[rule->target->number].entries,
                                           buffer_text(&checker->address));
    add_mention(checker, entry ? shared_ref(entry->id) : asset_id_new(rule->target, key));
    if (!entry_is_defined(entry))
        report_missing(
            checker, PROBLEM_REF_MISSING, key,
            xformat("no %s \"%.*s\" for %s", rule->target->name, TEXT_SHOWN(key), checker->field));
}

static bool is_under(struct text path, const string_list *folders)
{
    list_each (folder, folders) {
        size_t length = strlen(*folder);
        if (path.length > length && path.data[length] == '/' &&
            text_starts_with(path, text_of(*folder)))
            return true;
    }
    return !folders->count;
}

static void check_file_place(struct checker *checker, struct text path)
{
    const struct field_rule *rule = checker->rule;
    if (is_under(path, &rule->under) && text_ends_with(path, text_of(rule->extension)))
        return;
    struct buffer message = { 0 };
    buffer_format(&message, "%s takes a %s%sfile", checker->field,
                  rule->extension ? rule->extension : "", rule->extension ? " " : "");
    list_each (folder, &rule->under)
        buffer_format(&message, "%s %s/", folder == rule->under.items ? " under" : " or", *folder);
    buffer_format(&message, ", not \"%.*s\"", TEXT_SHOWN(path));
    report(checker, PROBLEM_FILE_MISPLACED, buffer_take(&message));
}

static void check_file(struct checker *checker)
{
    struct text path = buffer_text(&checker->name);
    const struct common_file *file = table_find(&checker->registry->files, path);
    add_mention(checker, file ? shared_ref(file->id) : asset_id_new_file(path));
    check_file_place(checker, path);
    if (!file)
        report_missing(
            checker, PROBLEM_FILE_MISSING, path,
            xformat("no file \"%.*s\" under Common/ for %s", TEXT_SHOWN(path), checker->field));
}

static void report_wrong_kind(struct checker *checker)
{
    const struct field_rule *rule = checker->rule;
    const char *kind = json_kind_name(checker->token);
    char *message =
        rule->role == ROLE_FILE
            ? xformat("%s must be a path in quotes, not %s", checker->field, kind)
            : xformat("%s must be a key of %s in quotes%s, not %s", checker->field,
                      rule->target->name, rule->role == ROLE_CONTAINS ? " or an object" : "", kind);
    apply_policy(checker, report(checker, PROBLEM_FIELD_TYPE, message));
}

static void report_complaint(struct checker *checker, const struct mention *mention)
{
    struct problem *problem =
        report(checker, PROBLEM_PATCH, xformat("%s %s", checker->field, mention->complaint));
    problem->severity = mention->severity;
    if (problem->severity == SEVERITY_ERROR && !checker->failure)
        checker->failure = problem;
}

static void check_mention(struct checker *checker, bool shape_is_sure)
{
    if (!checker->rule) {
        report(checker, PROBLEM_FIELD_TYPE,
               xformat("Tags must be lists of strings by group, like {\"Type\": [\"Rock\"]}, but "
                       "this is %s",
                       json_kind_name(checker->token)));
    } else if (is_json_string(checker->token)) {
        checker->name.length = 0;
        json_unescape(&checker->name, json_unquote(checker->token));
        if (checker->rule->role == ROLE_FILE)
            check_file(checker);
        else
            check_key(checker);
    } else if (shape_is_sure ||
               !(is_json_array(checker->token) || is_json_object(checker->token))) {
        report_wrong_kind(checker);
    }
}

const struct problem *references_check(const struct registry *registry, const struct merge *merge,
                                       struct layer *layer, bool shape_is_sure)
{
    struct checker checker = { registry, layer, .mark = layer->definition->mark };
    if (merge->mentions.count)
        layer->mentions.items = xmalloc(merge->mentions.count * sizeof *layer->mentions.items);
    list_each (mention, &merge->mentions) {
        checker.rule = mention->rule;
        checker.token = mention->token;
        checker.field = merge->fields.data + mention->field;
        if (mention->complaint)
            report_complaint(&checker, mention);
        else
            check_mention(&checker, shape_is_sure);
    }
    buffer_clear(&checker.name);
    buffer_clear(&checker.address);
    return checker.failure;
}
