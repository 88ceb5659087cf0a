/* SINTER, SUNION and SDIFF. As in Redis the members are bare keys, so the sets of different stores
 * can meet: Item@Rare and Block@Rock share a key that is in both, in any case. */
#include "server/commands/address.h"
#include "server/commands/handlers.h"

struct operand {
    const struct store *store;
    const struct sorted_set *members;
};

typedef LIST(struct operand) operand_list;

struct member {
    struct text folded;
    const char *key;
};

typedef LIST(struct member) member_list;

bool tag_sets_are_large(struct call *call)
{
    if (call->count > SLOW_ITEM_COUNT || call_bytes(call) > SLOW_CHECK_BYTE_COUNT)
        return true;
    size_t count = 0;
    for (size_t i = 0; i < call->count; i++) {
        struct operand set;
        if (!address_find_tag(call, call->arguments[i], &set.store, &set.members))
            return false;
        count += set.members->count;
    }
    return count > SLOW_ITEM_COUNT;
}

/* From the argument `first` on. A set that is named again is left out, so it costs nothing. */
static bool find_operands(struct call *call, size_t first, operand_list *out)
{
    struct table seen = { 0 };
    struct operand set;
    size_t i = first;
    for (; i < call->count && address_find_tag(call, call->arguments[i], &set.store, &set.members);
         i++) {
        uintptr_t identity = (uintptr_t)set.members;
        struct text name = { (const char *)&identity, sizeof identity };
        if (!table_find(&seen, name)) {
            table_add_name(&seen, name);
            list_add(out, set);
        }
    }
    table_clear(&seen);
    return i == call->count;
}

static struct member member_of(const struct operand *set, const struct asset_id *id)
{
    return (struct member){ text_from(id->item.name, set->store->type->item.name.length + 1),
                            id->key };
}

static void reply_members(struct call *call, member_list *members)
{
    reply_set(&call->reply, members->count);
    list_each (member, members)
        reply_string(&call->reply, member->key);
    list_clear(members);
}

static bool has_key(const struct operand *set, struct text folded, struct buffer *address)
{
    address->length = 0;
    buffer_add(address, set->store->type->item.name);
    buffer_add_char(address, ':');
    buffer_add(address, folded);
    return sorted_set_has(set->members, buffer_text(address));
}

static void reply_intersection(struct call *call, const operand_list *sets)
{
    const struct operand *smallest = sets->items;
    list_each (set, sets)
        smallest = set->members->count < smallest->members->count ? set : smallest;
    member_list members = { 0 };
    sorted_set_each (const struct asset_id, id, smallest->members) {
        struct member member = member_of(smallest, id);
        size_t passed = 0;
        while (passed < sets->count && has_key(&sets->items[passed], member.folded, call->scratch))
            passed++;
        if (passed < sets->count)
            continue;
        /* Spelled as the first set has it, whichever is the smallest. */
        member.key = entry_spelling(store_find(sets->items[0].store, text_of(id->key)))->key;
        list_add(&members, member);
    }
    reply_members(call, &members);
}

void command_sinter(struct call *call)
{
    operand_list sets = { 0 };
    if (find_operands(call, 0, &sets))
        reply_intersection(call, &sets);
    list_clear(&sets);
}

/* Each key once, as the first set that has it spells it. */
static void unite(const operand_list *sets, struct table *folded_keys, member_list *out)
{
    list_each (set, sets) {
        sorted_set_each (const struct asset_id, id, set->members) {
            struct member member = member_of(set, id);
            if (table_find(folded_keys, member.folded))
                continue;
            table_add_name(folded_keys, member.folded);
            list_add(out, member);
        }
    }
}

static int compare_members(const void *a, const void *b)
{
    return text_compare(((const struct member *)a)->folded, ((const struct member *)b)->folded);
}

void command_sunion(struct call *call)
{
    operand_list sets = { 0 };
    if (find_operands(call, 0, &sets)) {
        struct table seen = { 0 };
        member_list members = { 0 };
        unite(&sets, &seen, &members);
        list_sort(&members, compare_members);
        reply_members(call, &members);
        table_clear(&seen);
    }
    list_clear(&sets);
}

void command_sdiff(struct call *call)
{
    struct operand first;
    operand_list others = { 0 };
    if (address_find_tag(call, call->arguments[0], &first.store, &first.members) &&
        find_operands(call, 1, &others)) {
        struct table seen = { 0 };
        member_list members = { 0 };
        unite(&others, &seen, &members);
        members.count = 0;
        unite(&(operand_list){ .items = &first, .count = 1 }, &seen, &members);
        reply_members(call, &members);
        table_clear(&seen);
    }
    list_clear(&others);
}
