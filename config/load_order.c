/* The order in which stores load, from their `loads_after` and `loads_before`. */
#include "config/sections.h"

static bool is_ready(const struct store_type *type, const bool *placed)
{
    list_each (earlier, &type->loads_after)
        if (!placed[(*earlier)->number])
            return false;
    return !placed[type->number];
}

static bool place_next(struct ruleset *rules, bool *placed)
{
    list_each (type, &rules->by_number) {
        if (is_ready(*type, placed)) {
            placed[(*type)->number] = true;
            list_add(&rules->load_order, *type);
            return true;
        }
    }
    return false;
}

static void describe_waiting(struct buffer *out, const struct store_type *type, const bool *placed)
{
    buffer_format(out, "%s%s waits for ", out->length ? "; " : "", type->name);
    const char *separator = "";
    list_each (earlier, &type->loads_after) {
        if (!placed[(*earlier)->number]) {
            buffer_format(out, "%s%s", separator, (*earlier)->name);
            separator = " and ";
        }
    }
}

bool load_order_sort(struct ruleset *rules, struct error *error)
{
    bool *placed = xcalloc(rules->by_number.count, sizeof *placed);
    rules->load_order.count = 0;
    while (place_next(rules, placed))
        continue;
    struct buffer waiting = { 0 };
    list_each (type, &rules->by_number)
        if (!placed[(*type)->number])
            describe_waiting(&waiting, *type, placed);
    bool ok = !waiting.length || error_set(error, "the load order of the stores has a cycle: %s",
                                           buffer_string(&waiting));
    buffer_clear(&waiting);
    free(placed);
    return ok;
}
