#include "store/references.h"

#include "codecs/json/scan.h"
#include "codecs/media/media_path.h"
#include "codecs/scene/scene.h"

enum {
    MAX_PROBLEMS = 1000
};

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

/* Writes the name that a mention's string holds, and returns the part that is the key. */
static struct text read_name(struct buffer *name, const struct field_rule *rule, struct text token)
{
    name->length = 0;
    json_unescape(name, json_unquote(token));
    struct text key = buffer_text(name);
    const char *end =
        rule->up_to ? memmem(key.data, key.length, rule->up_to, strlen(rule->up_to)) : NULL;
    return end ? text_between(key.data, end) : key;
}

static struct item probe_key(struct checker *checker, const struct field_rule *rule,
                             struct text key)
{
    checker->address.length = 0;
    asset_id_write(&checker->address, rule->target, key);
    return item_probe(buffer_text(&checker->address));
}

static const struct table *targets_of(const struct checker *checker, const struct field_rule *rule)
{
    return &checker->registry->stores[rule->target->number].entries;
}

static void check_key(struct checker *checker, struct text key)
{
    const struct field_rule *rule = checker->rule;
    struct item probe = probe_key(checker, rule, key);
    const struct entry *entry = table_find_like(targets_of(checker, rule), &probe);
    add_mention(checker, entry ? shared_ref(entry->id) : asset_id_new(rule->target, key));
    if (!entry_is_defined(entry))
        report_missing(
            checker, PROBLEM_REF_MISSING, key,
            xformat("no %s \"%.*s\" for %s", rule->target->name, TEXT_SHOWN(key), checker->field));
}

static void check_sub_scene(struct checker *checker, struct text path)
{
    const struct field_rule *usual = checker->rule;
    struct scene_name scene = scene_locate(checker->registry->rules, usual->target, path);
    struct field_rule located = *usual;
    located.target = scene.type;
    checker->rule = &located;
    check_key(checker, scene.key);
    checker->rule = usual;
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

static void check_file(struct checker *checker, struct text path)
{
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
        struct text name = read_name(&checker->name, checker->rule, checker->token);
        if (checker->rule->role == ROLE_FILE)
            check_file(checker, checker->rule->is_of_scene ? media_path_in_scene(name)
                                                           : buffer_text(&checker->name));
        else if (checker->rule->is_of_scene)
            check_sub_scene(checker, name);
        else
            check_key(checker, name);
    } else if (shape_is_sure ||
               !(is_json_array(checker->token) || is_json_object(checker->token))) {
        report_wrong_kind(checker);
    }
}

static void prefetch_targets(struct checker *checker, const struct merge *merge)
{
    struct table_search searches[PREFETCH_AHEAD];
    size_t count = 0;
    list_each (mention, &merge->mentions) {
        const struct field_rule *rule = mention->rule;
        if (count < COUNT_OF(searches) && rule && rule->target && is_json_string(mention->token))
            searches[count++] = (struct table_search){
                targets_of(checker, rule)->root,
                probe_key(checker, rule, read_name(&checker->name, rule, mention->token)).hash
            };
    }
    table_prefetch(searches, count);
    for (size_t i = 0; i < count; i++)
        if (searches[i].candidate)
            memory_prefetch(((const struct entry *)searches[i].candidate)->id,
                            2 * CACHE_LINE_BYTES);
}

const struct problem *references_check(const struct registry *registry, const struct merge *merge,
                                       struct layer *layer, bool shape_is_sure)
{
    struct checker checker = { registry, layer, .mark = layer->definition->mark };
    prefetch_targets(&checker, merge);
    if (merge->mentions.count)
        layer->mentions.items = xmalloc(merge->mentions.count * sizeof *layer->mentions.items);
    list_each (mention, &merge->mentions) {
        checker.rule = mention->rule;
        checker.token = mention->token;
        checker.field = merge->fields.data + mention->field;
        if (layer->problems.count >= MAX_PROBLEMS) {
            checker.failure = report(
                &checker, PROBLEM_LIMIT,
                xformat("checking stops here, after %d problems in one asset", MAX_PROBLEMS));
            break;
        }
        if (mention->complaint)
            report_complaint(&checker, mention);
        else
            check_mention(&checker, shape_is_sure);
    }
    buffer_clear(&checker.name);
    buffer_clear(&checker.address);
    return checker.failure;
}
