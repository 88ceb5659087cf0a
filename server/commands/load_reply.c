#include "server/commands/load_reply.h"

#include "codecs/json/write.h"
#include "server/load/confine.h"

enum {
    NEW_PROBLEMS_LISTED = 100
};

enum outcome_list {
    LOADED,
    REMOVED,
    FAILED_KEYS,
    FAILED_FILES,
    LIST_COUNT,
};

struct outcome {
    int64_t generation;
    string_list lists[LIST_COUNT];
    struct report new_problems;
    char *version; /* NULL unless one asset was put or deleted. */
    bool is_dry_run;
    struct gate_outcome gate;
};

static void add_addresses(string_list *addresses, const entry_list *entries,
                          const struct permissions *permissions)
{
    list_each (entry, entries)
        if (may_reach(permissions, RIGHT_READ, (*entry)->item.name.data))
            list_add(addresses, entry_address(*entry));
}

static void add_new_problems(struct report *report, const struct change_set *changes,
                             const struct permissions *permissions)
{
    const struct problem *listed[NEW_PROBLEMS_LISTED];
    size_t count = 0;
    list_each (problem, &changes->new_problems)
        if (count < COUNT_OF(listed) && may_reach(permissions, RIGHT_READ, (*problem)->address))
            listed[count++] = *problem;
    report_some(report, changes->next, listed, count);
    confine_report(report, permissions);
}

static char *version_at(const struct registry *registry, struct text address)
{
    const struct store_type *type = ruleset_find(registry->rules, text_cut(&address, ':'));
    return entry_version(store_find(&registry->stores[type->number], address));
}

static void put_gate(struct buffer *json, const struct gate_outcome *gate)
{
    if (gate->is_in_use)
        json_put_bool(json, "held", gate->reason != HOLD_NONE);
    if (gate->reason != HOLD_NONE)
        json_put_string(json, "reason", hold_reasons[gate->reason].name);
    if (*gate->id.digits)
        json_put_string(json, "id", gate->id.digits);
    if (gate->rolled_back_to)
        json_put_integer(json, "rolled_back_to", (int64_t)gate->rolled_back_to);
    if (gate->inexact_count)
        json_put_integer(json, "inexact", (int64_t)gate->inexact_count);
}

/* With at most `most` elements in each list. */
static void write_outcome(struct buffer *json, const struct outcome *outcome, size_t most)
{
    static const char *const names[LIST_COUNT] = { "loaded", "removed", "failed_keys",
                                                   "failed_files" };
    buffer_add_char(json, '{');
    json_put_integer(json, "generation", outcome->generation);
    for (size_t i = 0; i < LIST_COUNT; i++) {
        string_list start = outcome->lists[i];
        start.count = start.count < most ? start.count : most;
        json_put_strings(json, names[i], &start);
    }
    json_put_bool(json, "failed",
                  outcome->lists[FAILED_KEYS].count || outcome->lists[FAILED_FILES].count);
    struct report start = outcome->new_problems;
    start.findings.count = start.findings.count < most ? start.findings.count : most;
    if (outcome->new_problems.findings.count)
        report_write_json(json, "new_problems", &start);
    if (outcome->version)
        json_put_string(json, "version", outcome->version);
    if (outcome->is_dry_run)
        json_put_bool(json, "dry_run", true);
    put_gate(json, &outcome->gate);
    if (most != SIZE_MAX)
        json_put_bool(json, "truncated", true);
    buffer_add_char(json, '}');
}

static void reply_outcome(struct reply *reply, const struct outcome *outcome)
{
    size_t most = outcome->new_problems.findings.count;
    for (size_t i = 0; i < LIST_COUNT; i++)
        most = most > outcome->lists[i].count ? most : outcome->lists[i].count;
    struct buffer json = { 0 };
    write_outcome(&json, outcome, SIZE_MAX);
    while (json.length > reply->max_bytes && most) {
        json.length = 0;
        most /= 2;
        write_outcome(&json, outcome, most);
    }
    reply_json(reply, &json);
}

void reply_load(struct call *call, const struct load_request *request, struct gate_outcome gate,
                const struct permissions *permissions)
{
    const struct change_set *changes = call->changes;
    struct outcome outcome = {
        .generation = (int64_t)(request->is_dry_run || gate.reason != HOLD_NONE ? changes->before
                                                                                : changes->next)
                          ->generation,
        .gate = gate,
        .is_dry_run = request->is_dry_run,
    };
    add_addresses(&outcome.lists[LOADED], &changes->loaded, permissions);
    add_addresses(&outcome.lists[REMOVED], &changes->removed, permissions);
    /* All that stand, and not only this scan's: the watcher may have been quicker. */
    confine_failures(changes->next, permissions, &outcome.lists[FAILED_KEYS],
                     &outcome.lists[FAILED_FILES]);
    add_new_problems(&outcome.new_problems, changes, permissions);
    if (request->action == LOAD_PUT_ASSET || request->action == LOAD_DELETE_ASSET)
        outcome.version = version_at(changes->next, request->address);

    reply_outcome(&call->reply, &outcome);
    for (size_t i = 0; i < LIST_COUNT; i++)
        string_list_clear(&outcome.lists[i]);
    report_clear(&outcome.new_problems);
    free(outcome.version);
}
