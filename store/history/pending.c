#include "store/history/pending.h"

#include "codecs/json/write.h"
#include "store/history/cause.h"
#include "store/questions/report.h"

enum {
    MAX_PROBLEMS_LISTED = 1000
};

static void put_change(const struct pending *pending, const struct change *change,
                       struct change_page *page)
{
    struct causes causes = { .before = pending->changes->before,
                             .after = pending->changes->next,
                             .commands = pending->commands,
                             .settings_file = pending->settings_file };
    struct value_change explained = explain_change(&causes, change->after->item.name);
    char *address = entry_address(change->is_removed ? change->before : change->after);
    struct text before = change->before ? change->before->value : NO_TEXT;
    json_open(page->json, NULL, '{');
    put_cause(page->json, explained.kind, text_of(explained.cause));
    change_page_put(page, text_of(address), (struct served_value){ before.data != NULL, before },
                    (struct served_value){ !change->is_removed, change->after->value });
    free(explained.cause);
    free(address);
}

static void put_changes(const struct pending *pending, size_t first, struct change_page *page)
{
    size_t count = pending->changes ? pending->changes->all.count : 0;
    size_t total = 0;
    size_t next = 0;
    json_open(page->json, "changes", '[');
    for (size_t i = 0; i < count; i++) {
        const struct change *change = &pending->changes->all.items[i];
        if (!change_alters_value(change))
            continue;
        total++;
        if (i >= first && !next && page->written && change_page_is_full(page))
            next = i;
        else if (i >= first && !next)
            put_change(pending, change, page);
    }
    buffer_add_char(page->json, ']');
    char *cursor = next ? xformat("%s-%zu", pending->id, next) : NULL;
    json_put_integer(page->json, "change_count", (int64_t)total);
    json_put_string(page->json, "cursor", cursor);
    free(cursor);
}

/* Also those that stood already, if an asset fails for one of them only now. */
static problem_view list_problems(const struct change_set *changes)
{
    problem_view problems = { 0 };
    list_each (problem, &changes->new_problems)
        list_add(&problems, *problem);
    list_each (change, &changes->all)
        for (uint32_t i = 0; change_brings_failure(change) && i < change->after->layer_count; i++)
            if (change->after->layers[i].state == LAYER_FAILED)
                list_add(&problems, change->after->layers[i].cause);
    list_sort(&problems, problem_compare_weight);
    size_t kept = 0;
    list_each (problem, &problems)
        if (!kept || problem_compare(problems.items[kept - 1], *problem))
            problems.items[kept++] = *problem;
    problems.count = kept;
    return problems;
}

static void put_problems(struct buffer *json, const struct change_set *changes, size_t max_bytes)
{
    problem_view problems = changes ? list_problems(changes) : (problem_view){ 0 };
    struct report report = { 0 };
    size_t errors = 0;
    size_t start = json->length;
    list_each (problem, &problems)
        errors += (*problem)->severity == SEVERITY_ERROR;
    for (size_t most = MAX_PROBLEMS_LISTED; json->length == start; most /= 2) {
        if (changes)
            report_some(&report, changes->next, problems.items,
                        problems.count < most ? problems.count : most);
        report_write_json(json, "problems", &report);
        report_clear(&report);
        report = (struct report){ 0 };
        if (most && json->length - start > max_bytes)
            json->length = start;
    }
    json_put_integer(json, "problem_count", (int64_t)problems.count);
    json_put_integer(json, "new_errors", (int64_t)errors);
    list_clear(&problems);
}

static void put_packs(struct buffer *json, const struct change_set *changes)
{
    if (!changes || pack_orders_equal(changes->before->packs, changes->next->packs))
        return;
    json_open(json, "packs", '{');
    pack_orders_put_changes(json, changes->before->packs, changes->next->packs);
    buffer_add_char(json, '}');
}

bool pending_put(const struct pending *pending, struct text cursor, struct change_page *page,
                 struct error *error)
{
    int64_t first = 0;
    if (cursor.data && !text_equal(cursor, TEXT("0")) &&
        !(text_equal(text_cut(&cursor, '-'), text_of(pending->id)) &&
          text_to_integer(cursor, &first)))
        return error_set_kind(error, ERROR_CONFLICT,
                              "the cursor is not of the change that is held now; start again");
    put_changes(pending, (size_t)first, page);
    put_packs(page->json, pending->changes);
    json_put_bool(page->json, "settings",
                  pending->changes && pending->changes->before->has_new_rules);
    put_problems(page->json, pending->changes, page->max_bytes / 4);
    return true;
}
