#include "server/commands/tracking.h"

#include "server/commands/address.h"
#include "server/commands/handlers.h"
#include "server/commands/services.h"
#include "server/events/touched.h"
#include "store/sets.h"

#define REDIRECT_CHANNEL "__redis__:invalidate"

enum {
    /* About what remembering a read costs besides its address, which is kept twice. */
    READ_OVERHEAD_BYTES = 256,
    READS_PER_STEP = 32,
    BROADCAST_BYTES = 1 << 20,
};

struct read {
    struct item item;
    const struct item *canonical;
};

static void read_clear(void *object)
{
    shared_unref(((struct read *)object)->canonical);
}

/* The connection that hears for the reader. NULL if it has gone. */
static struct session *listener_of(struct session *reader)
{
    uint64_t id = reader->tracking.redirect;
    const struct client *client =
        id ? clients_find(&reader->services->clients, id) : reader->client;
    return client ? session_of(client) : NULL;
}

/* `keys` are so many bulk strings. None stands for everything. */
static void invalidate(struct session *reader, struct text keys, size_t count)
{
    struct session *listener = listener_of(reader);
    struct session *told = listener ? listener : reader;
    if (told->protocol != 3 && (told == reader || !told->subscriptions.count))
        return;
    struct buffer bytes = { 0 };
    struct reply push = reply_begin(&bytes, told->protocol, SIZE_MAX);
    reply_push(&push, push.protocol == 3 ? 2 : 3);
    if (push.protocol == 3)
        reply_string(&push, listener ? "invalidate" : "tracking-redir-broken");
    else
        reply_pair(&push, "message", REDIRECT_CHANNEL);
    if (!listener) {
        reply_integer(&push, (int64_t)reader->tracking.redirect);
    } else if (!keys.data) {
        reply_nil(&push);
    } else {
        reply_array(&push, count);
        buffer_add(&bytes, keys);
    }
    client_push(told->client, buffer_text(&bytes));
    buffer_clear(&bytes);
}

/* Each in a push of its own, as Redis sends them. Some clients' caches read only the first. */
static void invalidate_one(struct session *reader, struct text address)
{
    struct buffer bytes = { 0 };
    struct reply key = reply_begin(&bytes, 2, SIZE_MAX);
    reply_text(&key, address);
    invalidate(reader, buffer_text(&bytes), 1);
    buffer_clear(&bytes);
}

/* A client is told of a key once, and has to read it again to hear more. */
static void outdate(struct session *reader, const struct read *read)
{
    struct tracking *tracking = &reader->tracking;
    invalidate_one(reader, read->item.name);
    tracking->bytes -= 2 * read->item.name.length + READ_OVERHEAD_BYTES;
    sets_remove(&tracking->spellings, read->canonical, &read->item);
    table_remove(&tracking->reads, &read->item);
}

static void remember(struct session *reader, struct text address)
{
    struct tracking *tracking = &reader->tracking;
    struct buffer *scratch = &reader->services->scratch;
    if (table_find(&tracking->reads, address))
        return;
    /* Two go for one, so that a limit which was lowered is reached by and by. */
    for (int i = 0; i < 2 && tracking->reads.count >= reader->services->config->limits.tracked_keys;
         i++) {
        struct table_cursor any = table_seek(&tracking->reads, 0);
        outdate(reader, table_next(&any));
    }
    struct read *read = table_adopt(&tracking->reads, item_new(sizeof *read, address, read_clear));
    tracking->bytes += 2 * address.length + READ_OVERHEAD_BYTES;
    scratch->length = 0;
    address_write_canonical(scratch, address);
    struct item *canonical = item_new(sizeof *canonical, buffer_text(scratch), NULL);
    read->canonical = shared_ref(sets_add(&tracking->spellings, canonical, read));
    shared_unref(canonical);
}

static void note_read(struct session *reader, struct text address, uint64_t generation)
{
    /* A transaction may read a generation whose end has already been announced. */
    if (generation != reader->services->registry->generation)
        invalidate_one(reader, address);
    else if (!reader->tracking.broadcasts)
        remember(reader, address);
}

/* More reads than one turn has time to note. */
struct long_read {
    struct errand errand;
    struct saved_request *addresses;
    size_t next;
    uint64_t generation;
};

static void long_read_clear(void *object)
{
    free(((struct long_read *)object)->addresses);
}

static bool note_next(struct errand *errand, struct session *reader)
{
    struct long_read *task = (struct long_read *)errand;
    note_read(reader, task->addresses->arguments[task->next++], task->generation);
    return task->next == task->addresses->count;
}

void tracking_note(struct call *call)
{
    const struct tracking *tracking = &call->session->tracking;
    size_t count = call_address_count(call);
    if (tracking->is_opt_in != tracking->next_is_exception)
        return;
    size_t bytes = saved_request_bytes(call->arguments, count);
    if (bytes <= SLOW_BYTE_COUNT) {
        for (size_t i = 0; i < count; i++)
            note_read(call->session, call->arguments[i], call->registry->generation);
        return;
    }
    struct long_read *task = shared_new(sizeof *task, long_read_clear);
    task->errand.step = note_next;
    task->errand.bytes = bytes;
    task->addresses = saved_request_new(call->arguments, count);
    task->generation = call->registry->generation;
    errands_add(call->session, &task->errand);
}

/* As in Redis, the choice outlasts other CLIENT commands, and speaks for a whole transaction. */
void tracking_end_request(const struct call *call)
{
    const struct transaction *transaction = &call->session->transaction;
    bool lasts = transaction->registry
                     ? transaction->next < transaction->queue.count
                     : transaction->is_open ||
                           (call->command &&
                            text_starts_with(text_of(call->command->name), TEXT("CLIENT ")));
    call->session->tracking.next_is_exception = lasts;
}

void tracking_doubt_rights(struct tracking *tracking)
{
    shared_unref(tracking->checked);
    tracking->checked = NULL;
}

static bool may_read(const struct session *reader, struct text address)
{
    return permissions_allow(session_permissions(reader), RIGHT_READ, CATEGORY_STORES,
                             address_store(address));
}

/* What one commit means for one reader's cache. It is an errand of the reader's listener, where it
 * goes before the commit's messages. So the reader may run commands, or go, between its steps. */
struct invalidation {
    struct errand errand;
    uint64_t reader;
    const struct touched *touched;
    bool checks_rights;
    bool walks_reads;
    uint64_t next; /* The hash of a read, or a place among the touched. */
};

static void invalidation_clear(void *object)
{
    shared_unref(((struct invalidation *)object)->touched);
}

/* What the token may no longer read goes whether it has changed or not, which tells it nothing. */
static bool walk_reads(struct invalidation *task, struct session *reader)
{
    for (size_t i = 0; i < READS_PER_STEP; i++) {
        struct table_cursor cursor = table_seek(&reader->tracking.reads, task->next);
        const struct read *read = table_next(&cursor);
        if (!read)
            return true;
        const struct read *after = table_next(&cursor);
        if (!task->touched || touched_has(task->touched, read->canonical->name) ||
            (task->checks_rights && !may_read(reader, read->item.name)))
            outdate(reader, read);
        if (!after)
            return true;
        task->next = after->item.hash;
    }
    return false;
}

static bool walk_touched(struct invalidation *task, struct session *reader)
{
    for (size_t i = 0; i < READS_PER_STEP && task->next < task->touched->count; i++) {
        struct item canonical = item_probe(task->touched->canonical[task->next]);
        struct sorted_set_cursor reads =
            sorted_set_begin(sets_members(&reader->tracking.spellings, &canonical));
        const struct read *read = sorted_set_next(&reads);
        if (read)
            outdate(reader, read);
        else
            task->next++;
    }
    return task->next == task->touched->count;
}

static int compare_ranges(const void *a, const void *b)
{
    return COMPARE(((const struct touched_range *)a)->first,
                   ((const struct touched_range *)b)->first);
}

/* Adds those of one kind and store, which stand together, if the reader may know of them. A token
 * cannot turn BCAST on, but its connection may have done so before. Returns how many. */
static size_t take_run(struct invalidation *task, const struct session *reader, size_t end,
                       struct buffer *keys)
{
    const struct touched *touched = task->touched;
    size_t first = task->next;
    struct text name = touched->folded[first];
    size_t run_end =
        touched_under(touched, (struct text){ name.data, address_store(name).length + 1 }).end;
    task->next = run_end < end ? run_end : end;
    if (!may_read(reader, name))
        return 0;
    const char *start = touched->spellings[first].data;
    while (task->next - first > 1 &&
           text_end(touched->spellings[task->next - 1]) - start > BROADCAST_BYTES)
        task->next = first + (task->next - first) / 2;
    buffer_add(keys, text_between(start, text_end(touched->spellings[task->next - 1])));
    return task->next - first;
}

static bool broadcast(struct invalidation *task, struct session *reader)
{
    if (!task->touched) {
        invalidate(reader, NO_TEXT, 0);
        return true;
    }
    LIST(struct touched_range) ranges = { 0 };
    list_each (prefix, &reader->tracking.prefixes)
        list_add(&ranges, touched_under(task->touched, text_of(*prefix)));
    list_sort(&ranges, compare_ranges);
    struct buffer keys = { 0 };
    size_t count = 0;
    list_each (range, &ranges) {
        if (task->next < range->first && keys.length < BROADCAST_BYTES)
            task->next = range->first;
        while (task->next < range->end && keys.length < BROADCAST_BYTES)
            count += take_run(task, reader, range->end, &keys);
    }
    if (count)
        invalidate(reader, buffer_text(&keys), count);
    bool is_done = keys.length < BROADCAST_BYTES;
    buffer_clear(&keys);
    list_clear(&ranges);
    return is_done;
}

static bool invalidate_next(struct errand *errand, struct session *listener)
{
    struct invalidation *task = (struct invalidation *)errand;
    const struct client *client = clients_find(&listener->services->clients, task->reader);
    if (!client)
        return true;
    struct session *reader = session_of(client);
    if (reader->tracking.broadcasts)
        return broadcast(task, reader);
    return task->walks_reads ? walk_reads(task, reader) : walk_touched(task, reader);
}

static void tell(struct session *reader, const struct touched *touched)
{
    struct tracking *tracking = &reader->tracking;
    const struct config *config = reader->services->config;
    struct invalidation *task = shared_new(sizeof *task, invalidation_clear);
    task->errand.step = invalidate_next;
    task->reader = reader->id;
    task->touched = shared_ref(touched);
    task->checks_rights = reader->token_name && tracking->checked != config;
    task->walks_reads = !touched || task->checks_rights || tracking->reads.count < touched->count;
    if (task->checks_rights) {
        shared_unref(tracking->checked);
        tracking->checked = shared_ref(config);
    }
    struct session *listener = listener_of(reader);
    /* A pool of readers may share a listener, which is not to be charged once for each. */
    task->errand.bytes = touched && (!listener || listener == reader) ? touched->bytes.length : 0;
    errands_add(listener ? listener : reader, &task->errand);
}

void tracking_announce(struct services *services, const struct touched *touched)
{
    /* Telling can drop a client, which changes the list. */
    client_list readers = { 0 };
    list_each (client, &services->clients.all)
        if (session_of(*client)->tracking.broadcasts || session_of(*client)->tracking.reads.count)
            list_add(&readers, *client);
    list_each (client, &readers)
        tell(session_of(*client), touched);
    list_clear(&readers);
}

void tracking_stop(struct session *session)
{
    struct tracking *tracking = &session->tracking;
    table_discard(&tracking->reads, session->services->loop);
    table_discard(&tracking->spellings, session->services->loop);
    string_list_clear(&tracking->prefixes);
    shared_unref(tracking->checked);
    *tracking = (struct tracking){ 0 };
}
