#include "store/build/references.h"

#include "codecs/game/outline.h"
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
    bool is_of_defaults;
    /* Of the mention in hand. */
    const struct field_rule *rule;
    struct text token;
    const char *field;
    const struct store_type *target; /* NULL for a file. */
    const struct entry *likely;      /* A guess at what it names. May be NULL. */
    struct buffer name;
    struct buffer address;
};

static struct problem *report(struct checker *checker, enum problem_code code, char *message)
{
    const struct definition *definition = checker->layer->definition;
    struct problem *problem =
        checker->is_of_defaults
            ? definition_problem(definition, code, definition_body(definition).data, NULL,
                                 "%s (the schema's default)", message)
            : definition_problem(definition, code, checker->token.data, &checker->mark, "%s",
                                 message);
    free(message);
    problem->field = xstrdup(checker->field);
    layer_add_problem(checker->layer, problem);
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
    if (checker->target)
        problem->wanted_store = xstrdup(checker->target->name);
    if (checker->registry->rules->partial)
        problem_excuse(problem);
    else
        apply_policy(checker, problem);
}

struct text reference_read(const struct ruleset *rules, const struct field_rule *rule,
                           struct text token, struct buffer *written,
                           const struct store_type **store)
{
    written->length = 0;
    json_unescape(written, json_unquote(token));
    struct text name = buffer_text(written);
    *store = rule->role == ROLE_FILE ? NULL : rule->target;
    if (!*store)
        return rule->is_of_scene ? media_path_in_scene(name) : name;
    if (rule->is_of_scene) {
        struct scene_name scene = scene_locate(rules, rule->target, name);
        *store = scene.type;
        return scene.key;
    }
    const char *end = rule->up_to ? text_find(name, text_of(rule->up_to)) : NULL;
    return end ? text_between(name.data, end) : name;
}

/* Sets the checker's target. */
static struct text read_name(struct checker *checker, const struct field_rule *rule,
                             struct text token)
{
    return reference_read(checker->registry->rules, rule, token, &checker->name, &checker->target);
}

static struct text write_address(struct checker *checker, struct text key)
{
    checker->address.length = 0;
    asset_id_write(&checker->address, checker->target, key);
    return buffer_text(&checker->address);
}

static const struct table *targets_of(const struct checker *checker)
{
    return &checker->registry->stores[checker->target->number].entries;
}

static void check_key(struct checker *checker, struct text key)
{
    struct text address = write_address(checker, key);
    const struct entry *entry = checker->likely && text_equal(checker->likely->item.name, address)
                                    ? checker->likely
                                    : table_find(targets_of(checker), address);
    layer_add_mention(checker->layer,
                      entry ? shared_ref(entry->id) : asset_id_new(checker->target, key));
    if (!entry_is_defined(entry) &&
        !outline_has_key(checker->registry->rules->outline, checker->target, key))
        report_missing(checker, PROBLEM_REF_MISSING, key,
                       xformat("no %s \"%.*s\" for %s", checker->target->name, TEXT_SHOWN(key),
                               checker->field));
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
    layer_add_mention(checker->layer, file ? shared_ref(file->id) : asset_id_new_file(path));
    check_file_place(checker, path);
    if (!file && !outline_has_file(checker->registry->rules->outline, path))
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
            : xformat(
                  "%s must be a key of %s in quotes%s, not %s", checker->field, rule->target->name,
                  rule->role == ROLE_CONTAINS && !checker->is_of_defaults ? " or an object" : "",
                  kind);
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
        struct text name = read_name(checker, checker->rule, checker->token);
        (checker->target ? check_key : check_file)(checker, name);
    } else if (shape_is_sure ||
               !(is_json_array(checker->token) || is_json_object(checker->token))) {
        report_wrong_kind(checker);
    }
}

/* For each of the first mentions, the only entry that it can name, or nothing. */
static void prefetch_targets(struct checker *checker, const struct merge *merge,
                             struct table_search searches[PREFETCH_AHEAD])
{
    size_t count = merge->mentions.count < PREFETCH_AHEAD ? merge->mentions.count : PREFETCH_AHEAD;
    for (size_t i = 0; i < count; i++) {
        const struct mention *mention = &merge->mentions.items[i];
        if (!mention->rule || !mention->rule->target || !is_json_string(mention->token))
            continue;
        struct text key = read_name(checker, mention->rule, mention->token);
        if (checker->target)
            searches[i] = (struct table_search){ targets_of(checker)->root,
                                                 item_probe(write_address(checker, key)).hash };
    }
    table_prefetch(searches, count);
    for (size_t i = 0; i < count; i++)
        if (searches[i].candidate)
            prefetch_bytes(((const struct entry *)searches[i].candidate)->id, 2 * CACHE_LINE_BYTES);
}

static const struct problem *check_all(struct checker checker, const struct merge *merge,
                                       bool shape_is_sure)
{
    struct layer *layer = checker.layer;
    struct table_search searches[PREFETCH_AHEAD] = { 0 };
    prefetch_targets(&checker, merge, searches);
    layer_reserve_mentions(layer, merge->mentions.count);
    list_each (mention, &merge->mentions) {
        size_t number = (size_t)(mention - merge->mentions.items);
        checker.likely = number < COUNT_OF(searches) ? searches[number].candidate : NULL;
        checker.rule = mention->rule;
        checker.token = mention->token;
        checker.field = merge->fields.data + mention->field;
        if (layer_problems(layer)->count >= MAX_PROBLEMS) {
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

const struct problem *references_check(const struct registry *registry, const struct merge *merge,
                                       struct layer *layer, bool shape_is_sure)
{
    return check_all(
        (struct checker){ registry, layer, .mark = definition_mark(layer->definition) }, merge,
        shape_is_sure);
}

const struct problem *references_check_defaults(const struct registry *registry,
                                                const struct merge *merge, struct layer *layer)
{
    return check_all((struct checker){ registry, layer, .is_of_defaults = true }, merge, true);
}
