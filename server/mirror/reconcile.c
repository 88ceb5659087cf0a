/* Plans what takes a mirror in any state to a generation. It reads every key, so that only what
 * differs is written, and so that what someone else has changed or deleted is put right. */
#include "codecs/base/fold.h"
#include "server/mirror/plan.h"
#include "store/sets.h"

enum {
    READS_AT_ONCE = 256
};

enum key_kind {
    KEY_VALUE,
    KEY_TAG,
    KEY_TABLE,
    KEY_PLACEHOLDERS,
};

/* A key as it should be. */
struct wanted {
    enum key_kind kind;
    const struct store *store;
    struct text value;
    bool is_placeholder;
    const struct sorted_set *tagged;
    struct blob *name;
};

struct reconciler {
    struct plan *plan;
    struct reconciling *request;
    struct table unclaimed; /* Those of the manifest that are not known to be wanted. */
    LIST(struct wanted) asked;
    struct error *error;
};

/* A set or a hash as the engine has it. What is wanted is taken off, and the rest has to go. */
struct collection {
    struct plan *plan;
    struct text name;
    bool is_hash;
    struct table members;
    struct chunk missing;
};

struct member {
    struct item item;
    struct text value; /* Part of the reply. */
};

static void read_members(struct table *members, const redisReply *reply, bool is_hash)
{
    for (size_t i = 0; reply->type == REDIS_REPLY_ARRAY && i + is_hash < reply->elements;
         i += 1 + (size_t)is_hash) {
        struct member *member =
            table_adopt(members, item_new(sizeof *member, reply_as_text(reply->element[i]), NULL));
        member->value = is_hash ? reply_as_text(reply->element[i + 1]) : NO_TEXT;
    }
}

static const char *adding_verb(const struct collection *collection)
{
    return collection->is_hash ? "HSET" : "SADD";
}

static void want_member(struct collection *collection, struct text name, struct text value)
{
    const struct member *member = table_find(&collection->members, name);
    if (!member || !text_equal(member->value, value))
        plan_add_member(collection->plan, &collection->missing, adding_verb(collection),
                        collection->name, name, value);
    if (member)
        table_remove(&collection->members, &member->item);
}

static void end_collection(struct collection *collection)
{
    plan_end_members(collection->plan, &collection->missing, adding_verb(collection),
                     collection->name);
    table_each (const struct item, member, &collection->members)
        plan_add(collection->plan, collection->is_hash ? "HDEL" : "SREM", collection->name,
                 member->name, NO_TEXT);
    table_clear(&collection->members);
}

static bool was_renamed(const struct store *store, struct text old_key, struct text new_key)
{
    list_each (alias, &store->type->aliases)
        if (fold_equal(text_of(alias->old_key), old_key) &&
            fold_equal(text_of(alias->new_key), new_key))
            return true;
    return false;
}

/* A copy of the ledger has its id too, and may be older, or have gone its own way. */
static void check_numbers(struct reconciler *reconciler, const struct store *store,
                          const struct table *rows)
{
    table_each (const struct member, row, rows) {
        int64_t index;
        if (!text_to_integer(row->item.name, &index) || index < 0 || index >= NO_INDEX)
            continue;
        const char *key = store_at_index(store, (uint32_t)index).key;
        if (key &&
            (fold_equal(row->value, text_of(key)) || was_renamed(store, row->value, text_of(key))))
            continue;
        reconciler->request->numbers_differ = true;
        error_set(reconciler->error, "there %s#%lld is \"%.*s\", but in this ledger it is %s%s%s",
                  store->type->name, (long long)index, TEXT_SHOWN(row->value), key ? "\"" : "",
                  key ? key : "not given out", key ? "\"" : "");
        return;
    }
}

static void compare_collection(struct reconciler *reconciler, const struct wanted *wanted,
                               const redisReply *reply)
{
    struct collection collection = { reconciler->plan, blob_text(wanted->name),
                                     wanted->kind == KEY_TABLE };
    if (reply->type == REDIS_REPLY_ERROR)
        plan_add(reconciler->plan, "DEL", collection.name, NO_TEXT, NO_TEXT);
    read_members(&collection.members, reply, collection.is_hash);
    if (collection.is_hash && reconciler->request->checks_numbers)
        check_numbers(reconciler, wanted->store, &collection.members);
    if (wanted->kind == KEY_TAG) {
        sorted_set_each (const struct asset_id, id, wanted->tagged)
            want_member(&collection, text_of(id->key), NO_TEXT);
    }
    for (uint32_t index = 0; wanted->kind != KEY_TAG && index < wanted->store->numbering.count;
         index++) {
        struct indexed indexed = store_at_index(wanted->store, index);
        struct digits digits = digits_of(index);
        if (collection.is_hash || indexed.is_placeholder)
            want_member(&collection, text_of(digits.text),
                        collection.is_hash ? text_of(indexed.key) : NO_TEXT);
    }
    struct savings *savings = reconciler->request->savings;
    if (savings && wanted->kind == KEY_TAG) {
        table_each (const struct item, member, &collection.members)
            plan_add(&savings->gone, "SREM", collection.name, member->name, NO_TEXT);
    }
    end_collection(&collection);
}

static void compare_value(struct reconciler *reconciler, const struct wanted *wanted,
                          struct text present)
{
    struct savings *savings = reconciler->request->savings;
    if (text_equal(present, wanted->value))
        return;
    plan_add(reconciler->plan, "SET", blob_text(wanted->name), wanted->value, NO_TEXT);
    if (!savings || present.length <= wanted->value.length)
        return;
    plan_add(wanted->is_placeholder ? &savings->gone : &savings->shrunk, "DEL",
             blob_text(wanted->name), NO_TEXT, NO_TEXT);
    savings->shrunk_bytes += wanted->is_placeholder ? 0 : present.length;
}

static void compare_asked(struct reconciler *reconciler)
{
    list_each (wanted, &reconciler->asked) {
        redisReply *reply = reconciler->error->message
                                ? NULL
                                : link_read(reconciler->request->link, reconciler->error);
        if (reply && wanted->kind != KEY_VALUE)
            compare_collection(reconciler, wanted, reply);
        else if (reply)
            compare_value(reconciler, wanted, reply_as_text(reply));
        freeReplyObject(reply);
        shared_unref(wanted->name);
    }
    reconciler->asked.count = 0;
}

static void want(struct reconciler *reconciler, struct text name, struct wanted wanted)
{
    static const char *const readers[] = { [KEY_VALUE] = "GET",
                                           [KEY_TAG] = "SMEMBERS",
                                           [KEY_TABLE] = "HGETALL",
                                           [KEY_PLACEHOLDERS] = "SMEMBERS" };
    if (reconciler->error->message)
        return;
    const struct item *listed = table_find(&reconciler->unclaimed, name);
    if (listed)
        table_remove(&reconciler->unclaimed, listed);
    else
        plan_list(reconciler->plan, name);
    wanted.name = blob_new(name);
    list_add(&reconciler->asked, wanted);
    LINK_SEND(reconciler->request->link, text_of(readers[wanted.kind]),
              plan_redis_key(reconciler->plan, name));
    if (reconciler->asked.count == READS_AT_ONCE)
        compare_asked(reconciler);
}

static void want_indexes(struct reconciler *reconciler, const struct store *store)
{
    struct plan *plan = reconciler->plan;
    want(reconciler, plan_name(plan, store, '#', TABLE_SUFFIX),
         (struct wanted){ KEY_TABLE, store });
    want(reconciler, plan_name(plan, store, '#', PLACEHOLDERS_SUFFIX),
         (struct wanted){ KEY_PLACEHOLDERS, store });
    for (uint32_t index = 0; index < store->numbering.count; index++) {
        struct digits digits = digits_of(index);
        struct indexed indexed = store_at_index(store, index);
        want(reconciler, plan_name(plan, store, '#', text_of(digits.text)),
             (struct wanted){ .value = indexed.value, .is_placeholder = indexed.is_placeholder });
    }
}

static void want_store(struct reconciler *reconciler, const struct store *store)
{
    if (store->type->indexed)
        want_indexes(reconciler, store);
    table_each (const struct entry, entry, &store->entries)
        if (entry->served)
            want(reconciler, entry->item.name, (struct wanted){ .value = entry->value });
    table_each (const struct set, set, &store->tagged)
        want(reconciler, plan_name(reconciler->plan, store, '@', set->item.name),
             (struct wanted){ KEY_TAG, .tagged = &set->members });
}

bool reconcile_plan(struct plan *plan, struct reconciling *reconciling, struct error *error)
{
    struct reconciler reconciler = { plan, reconciling, .error = error };
    LINK_SEND(reconciling->link, TEXT("SMEMBERS"), plan_redis_key(plan, KEYS_NAME));
    redisReply *manifest = link_read(reconciling->link, error);
    if (!manifest)
        return false;
    if (manifest->type == REDIS_REPLY_ERROR)
        plan_add(plan, "DEL", KEYS_NAME, NO_TEXT, NO_TEXT);
    read_members(&reconciler.unclaimed, manifest, false);
    freeReplyObject(manifest);

    list_each (type, &reconciling->registry->rules->load_order)
        want_store(&reconciler, &reconciling->registry->stores[(*type)->number]);
    compare_asked(&reconciler);
    table_each (const struct item, gone, &reconciler.unclaimed) {
        plan_delete(plan, gone->name);
        if (reconciling->savings)
            plan_delete(&reconciling->savings->gone, gone->name);
    }
    table_clear(&reconciler.unclaimed);
    list_clear(&reconciler.asked);
    return !error->message;
}
