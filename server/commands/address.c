#include "server/commands/address.h"

#include "codecs/base/fold.h"
#include "codecs/base/suggest.h"
#include "server/commands/prefetch.h"

/* Folding shrinks a name to a third at most, and no key or store's name is longer than 8 KiB. */
enum {
    LONGEST_NAME = 32 << 10
};

struct text address_store(struct text address)
{
    return address_split(address).store;
}

static struct text bounded(struct text name)
{
    return (struct text){ name.data, name.length > LONGEST_NAME ? LONGEST_NAME : name.length };
}

const struct store *address_fold_store(const struct registry *registry, struct text name,
                                       struct buffer *out)
{
    size_t start = out->length;
    fold_append(out, bounded(name));
    const struct store_type *type =
        table_find(&registry->rules->by_name, text_from(buffer_text(out), start));
    return type ? &registry->stores[type->number] : NULL;
}

static struct text fold_after_store(struct buffer *scratch, struct text key)
{
    buffer_add_char(scratch, ':');
    fold_append(scratch, bounded(key));
    return buffer_text(scratch);
}

bool address_find_store(struct call *call, struct text name, const struct store **out)
{
    call->scratch->length = 0;
    if ((*out = address_fold_store(call->registry, name, call->scratch)))
        return true;
    char *message = ruleset_explain_unknown(call->registry->rules, name);
    reply_error(&call->reply, "ERR unknown store: %s", message);
    free(message);
    return false;
}

static bool require_indexed(struct call *call, const struct store *store)
{
    if (!store->type->indexed)
        reply_error(&call->reply, "ERR the store %s is not indexed", store->type->name);
    return store->type->indexed;
}

bool address_find_indexed_store(struct call *call, struct text name, const struct store **out)
{
    return address_find_store(call, name, out) && require_indexed(call, *out);
}

static void take_entry(struct target *target, const struct entry *entry)
{
    if (entry && entry->served) {
        target->entry = entry;
        target->value = entry->value;
    }
}

static bool find_by_index(struct call *call, struct text digits, struct target *target)
{
    int64_t index;
    if (!require_indexed(call, target->store) || !call_integer(call, digits, &index))
        return false;
    target->numbered = numbering_at(&target->store->numbering, (uint64_t)index);
    if (!target->numbered)
        return true;
    take_entry(target, table_find_like(&target->store->entries, &target->numbered->item));
    if (!target->entry)
        target->value = store_placeholder(target->store);
    return true;
}

static bool take_prefetched(struct call *call, struct text address, struct target *out)
{
    const struct lookup *lookup = lookup_for(call->prefetched.lookup, address);
    const struct entry *entry = lookup && lookup->mark != '@' ? lookup_entry(lookup) : NULL;
    if (!entry)
        return false;
    out->store = lookup->store;
    take_entry(out, entry);
    if (lookup->mark == '#')
        out->numbered = numbering_at(&lookup->store->numbering, lookup->index);
    call->scratch->length = 0;
    buffer_add(call->scratch, lookup->folded);
    return true;
}

bool address_find_value(struct call *call, struct text address, struct target *out)
{
    *out = (struct target){ 0 };
    if (take_prefetched(call, address, out))
        return true;
    struct address_parts parts = address_split(address);
    if (!parts.mark) {
        /* StackExchange.Redis asks for this on connecting. */
        if (text_is(address, "__Booksleeve_TieBreak"))
            return true;
        reply_error(&call->reply,
                    "ERR '%.*s' is not an address; write Store:Key, or Store#12 for an index",
                    TEXT_SHOWN(address));
        return false;
    }
    if (!address_find_store(call, parts.store, &out->store))
        return false;
    if (parts.mark == '#')
        return find_by_index(call, parts.rest, out);
    if (parts.mark == '@') {
        reply_error(&call->reply, "WRONGTYPE '%.*s' is a set of keys; use SMEMBERS",
                    TEXT_SHOWN(address));
        return false;
    }
    take_entry(out, table_find(&out->store->entries, fold_after_store(call->scratch, parts.rest)));
    return true;
}

const struct entry *target_any_entry(const struct call *call, const struct target *target)
{
    if (target->entry || !target->store)
        return target->entry;
    return table_find(&target->store->entries,
                      target->numbered ? target->numbered->item.name : buffer_text(call->scratch));
}

void address_write_canonical(struct buffer *out, struct text address)
{
    struct address_parts parts = address_split(address);
    int64_t index;
    fold_append(out, bounded(parts.store));
    buffer_add_char(out, parts.mark);
    if (parts.mark == ':')
        fold_append(out, bounded(parts.rest));
    else if (parts.mark == '#' && text_to_integer(parts.rest, &index))
        buffer_add_integer(out, index);
    else
        buffer_add(out, parts.rest);
}

bool address_names_tag(struct text address)
{
    return address_split(address).mark == '@';
}

bool address_find_tag(struct call *call, struct text address, const struct store **store,
                      const struct sorted_set **members)
{
    struct address_parts parts = address_split(address);
    if (parts.mark != '@') {
        reply_error(&call->reply, "WRONGTYPE '%.*s' is not a set of keys; write Store@tag",
                    TEXT_SHOWN(address));
        return false;
    }
    if (!address_find_store(call, parts.store, store))
        return false;
    *members = store_tagged(*store, parts.rest);
    return true;
}

bool address_check_pack(struct call *call, struct text name)
{
    const struct pack_order *packs = call->registry->packs;
    if (pack_order_find(packs, name) || text_equal(name, TEXT(BUILTIN_PACK)))
        return true;
    struct suggestion nearest = { .wanted = name };
    list_each (pack, &packs->packs)
        suggestion_offer(&nearest, (*pack)->item.name.data);
    call->scratch->length = 0;
    suggestion_append(&nearest, call->scratch);
    reply_error(&call->reply, "ERR unknown pack \"%.*s\"%s", TEXT_SHOWN(name),
                buffer_string(call->scratch));
    return false;
}

void reply_addresses(struct call *call, const entry_list *entries)
{
    reply_array(&call->reply, entries->count);
    list_each (entry, entries) {
        call->scratch->length = 0;
        entry_write_address(call->scratch, *entry);
        reply_text(&call->reply, buffer_text(call->scratch));
    }
}
