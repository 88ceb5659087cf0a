#include "server/load/recall.h"

#include "config/recall.h"
#include "packs/recall.h"
#include "server/load/reconfigure.h"
#include "server/load/stages.h"
#include "server/os/log.h"
#include "store/history/contents.h"

static bool has_rules(const struct config *config, struct text described)
{
    struct buffer record = { 0 };
    config_describe_rules(&record, config);
    bool is_equal = text_equal(buffer_text(&record), described);
    buffer_clear(&record);
    return is_equal;
}

/* Stores keep their numbers from one ruleset to the next, so these rules follow the tip's, and the
 * tip's follow them in turn if they have a store more. */
static bool recall_rules(struct load *load, const part_list *parts, bool with_added_stores,
                         struct error *error)
{
    const struct part *settings = parts_find(parts, PART_SETTINGS);
    const struct config *tip = load->next.config;
    struct text described = settings ? settings->detail : NO_TEXT;
    if (has_rules(tip, described)) {
        load->recall.config = shared_ref(tip);
        return true;
    }
    struct config *config =
        config_recall_rules(described, tip, load->command_line, with_added_stores, error);
    bool ok = config && config_follow(config, load_model_for(load, config), error) &&
              (config->rules->by_number.count <= tip->rules->by_number.count ||
               reconfigure_after(load, config, error));
    if (ok)
        load->recall.config = shared_ref(config);
    shared_unref(config);
    return ok;
}

bool recall_newest(struct load *load)
{
    struct resumption *resumption = &load->recall.resumption;
    if (!recorder_resume(load->recorder, load_is_gated(load), resumption, &load->recall.parts,
                         &load->error))
        return false;
    struct error error = { 0 };
    if (resumption->head.generation && !recall_rules(load, &load->recall.parts, false, &error)) {
        log_line("warning: generation %llu is restored under the present settings, since its own "
                 "cannot be used: %s",
                 (unsigned long long)resumption->head.generation, error.message);
        load->recall.config = shared_ref(load->next.config);
    }
    error_clear(&error);
    return true;
}

void recall_read_newest(struct load *load)
{
    struct recall *recall = &load->recall;
    if (!recall->resumption.head.generation)
        return;
    char *given = xformat("%llu", (unsigned long long)recall->resumption.head.generation);
    parts_clear(&recall->parts);
    recorder_read(load->recorder, text_of(given), &recall->generation, &recall->parts,
                  &recall->failure);
    free(given);
}

bool recall_requested(struct load *load)
{
    struct recall *recall = &load->recall;
    struct error *error = &load->error;
    if (!recorder_read(load->recorder, load->request.generation, &recall->generation,
                       &recall->parts, error))
        return error->kind == ERROR_INVALID && error_set(error, "%s", error->message);
    return recall_rules(load, &recall->parts, true, error) ||
           error_set(error, "the settings of generation %llu cannot be used: %s",
                     (unsigned long long)recall->generation, error->message);
}

/* `at_hand` adds all that the files give. */
static struct registry *restore(struct load *load, const part_list *parts,
                                const struct edits *at_hand, struct error *error)
{
    struct restoration restoration = { .parts = parts,
                                       .base = load->recall.base,
                                       .present = load->edits.packs,
                                       .at_hand = at_hand,
                                       .drops_transient = load_is_start(load),
                                       .edits = &load->recall.edits };
    struct registry *registry = recorder_restore(load->recorder, &restoration, error);
    load->recall.has_dropped = restoration.has_dropped;
    load->recall.is_exact =
        registry && load_is_start(load) && restoration_is_exact(&restoration, registry) &&
        has_rules(load->recall.config, parts_find(parts, PART_SETTINGS)->detail);
    return registry;
}

/* `behind` leads from nothing to where the load's own edits start. */
static void serve_instead(struct load *load, const struct registry *registry,
                          uint64_t rolled_back_to, const struct edits *behind)
{
    struct hold *hold = hold_new(registry, load->recall.config, rolled_back_to);
    edits_append(&hold->edits, behind);
    edits_append_reverse(&hold->edits, &load->recall.edits);
    load->recall.former_hold = load->hold;
    load->recall.is_restored = true;
    load->hold = hold;
}

/* The files are about to take its place, and what only it has must not cost a number. */
static void forget_new_numbers(struct load *load)
{
    const struct registry *restored = load->hold->served;
    bool has_any = false;
    for (size_t i = 0; i < restored->rules->by_number.count; i++)
        has_any = has_any || restored->stores[i].numbering.digest !=
                                 load->recall.base->stores[i].numbering.digest;
    if (!has_any)
        return;
    struct registry *base = registry_copy(load->base, load->base->rules);
    for (size_t i = 0; i < base->rules->by_number.count; i++) {
        numbering_clear(&base->stores[i].numbering);
        base->stores[i].numbering = numbering_share(&load->recall.empty->stores[i].numbering);
    }
    base->has_new_rules = true;
    shared_unref(load->base);
    load->base = base;
}

/* The first scan left out what it had trouble with. Once that is read, the generation is restored
 * again, since the history has only the hashes of its media. */
static struct registry *restore_with_packs(struct load *load, const part_list *parts)
{
    struct registry *registry = restore(load, parts, &load->edits, &load->error);
    if (!registry || !inventory_recall(load->inventory, &load->next.config->packs,
                                       &load->recall.edits, registry->rules, &load->edits))
        return registry;
    shared_unref(registry);
    load_choose_packs_again(load);
    edits_compact(&load->edits);
    return restore(load, parts, &load->edits, &load->error);
}

bool recall_restore_newest(struct load *load)
{
    struct recall *recall = &load->recall;
    struct history_head head = recall->resumption.head;
    recall->empty = shared_ref(load->base);
    if (!head.generation)
        return true;
    if (!(recall->base = load_under_rules(load, recall->empty, recall->config->rules)))
        return false;
    if (recall->failure.message)
        error_set_kind(&load->error, recall->failure.kind, "%s", recall->failure.message);
    struct registry *registry =
        load->error.message ? NULL : restore_with_packs(load, &recall->parts);
    if (!registry)
        return recorder_resume_without(load->recorder, load_is_gated(load), &recall->resumption,
                                       &load->error);
    registry->generation = head.generation;
    if (recall->is_exact)
        recorder_adopt(load->recorder, recall->config, registry);
    serve_instead(load, registry, head.rolled_back_to, &(struct edits){ 0 });
    shared_unref(registry);
    if (!load_choose_base(load))
        return false;
    if (!load_is_gated(load) && !head.rolled_back_to)
        forget_new_numbers(load);
    return true;
}

bool recall_restore_requested(struct load *load)
{
    struct recall *recall = &load->recall;
    const struct registry *served = load_served(load);
    if (!(recall->base = load_under_rules(load, served, recall->config->rules)))
        return false;
    struct edits behind = { 0 };
    struct edits at_hand = { 0 };
    registry_list_edits(served, &behind);
    if (load->hold)
        edits_append(&behind, &load->hold->edits);
    edits_append(&at_hand, &behind);
    edits_append(&at_hand, &load->edits);
    struct registry *registry = restore(load, &recall->parts, &at_hand, &load->error);
    if (registry) {
        recall->changes = change_set_between(recall->base, registry);
        registry->generation = served->generation + recall->changes->is_visible;
        serve_instead(load, registry, recall->generation, &behind);
    } else {
        error_set(&load->error, "generation %llu cannot be restored from the history: %s",
                  (unsigned long long)recall->generation, load->error.message);
    }
    edits_clear(&behind);
    edits_clear(&at_hand);
    shared_unref(registry);
    return registry && load_choose_base(load);
}

const struct change_set *recall_start_with(struct load *load, struct registry *registry,
                                           bool differs)
{
    const struct recall *recall = &load->recall;
    uint64_t last_used = recall->resumption.last_used;
    registry->generation = last_used + (differs || recall->has_dropped ||
                                        last_used > recall->resumption.head.generation);
    if (!load->hold)
        return shared_ref(load->changes);
    return change_set_between(
        registry->rules == recall->empty->rules ? recall->empty : recall->base, registry);
}

void recall_renumber_tip(struct load *load)
{
    uint64_t served = load->hold->served->generation;
    ((struct registry *)load->changes->before)->generation = served;
    load->changes->next->generation = served + load->changes->is_visible;
}

void recall_clear(struct recall *recall)
{
    parts_clear(&recall->parts);
    error_clear(&recall->failure);
    edits_clear(&recall->edits);
    shared_unref(recall->config);
    shared_unref(recall->empty);
    shared_unref(recall->base);
    shared_unref(recall->changes);
    shared_unref(recall->former_hold);
}
