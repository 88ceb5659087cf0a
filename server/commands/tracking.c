#include "server/commands/tracking.h"

#include "codecs/base/fold.h"
#include "server/commands/address.h"
#include "server/commands/handlers.h"
#include "server/commands/pubsub.h"
#include "server/commands/services.h"
#include "server/events/touched.h"
#include "server/net/client.h"
#include "store/sets.h"

#define REDIRECT_CHANNEL "__redis__:invalidate"

enum {
    /* About what remembering a read costs besides its address, which is kept twice. */
    READ_OVERHEAD_BYTES = 256,
};

struct read {
    struct item item; /* The client's id, then the address as it was sent. */
    struct session *session;
    const struct item *canonical;
};

static struct text address_of(const struct read *read)
{
    return text_from(read->item.name, sizeof(uint64_t));
}

static void read_clear(void *object)
{
    shared_unref(((struct read *)object)->canonical);
}

static void forget(struct services *services, struct tracking *tracking, const struct read *read)
{
    tracking->bytes -= 2 * read->item.name.length + READ_OVERHEAD_BYTES;
    sets_remove(&services->tracked, read->canonical, &read->item);
    table_remove(&tracking->reads, &read->item);
}

/* A client is told of a key once, and has to read it again to hear more. */
static void outdate(struct services *services, const struct read *read)
{
    struct tracking *tracking = &read->session->tracking;
    list_add(&tracking->outdated, blob_new(address_of(read)));
    forget(services, tracking, read);
}

static void write_invalidation(struct reply *push, const struct tracking *tracking,
                               bool is_everything)
{
    reply_push(push, push->protocol == 3 ? 2 : 3);
    if (push->protocol == 3)
        reply_string(push, "invalidate");
    else
        reply_pair(push, "message", REDIRECT_CHANNEL);
    if (is_everything) {
        reply_nil(push);
        return;
    }
    reply_array(push, tracking->outdated.count);
    list_each (address, &tracking->outdated)
        reply_text(push, blob_text(*address));
}

static void send_outdated(struct services *services, struct client *client, bool is_everything)
{
    struct tracking *tracking = &session_of(client)->tracking;
    if (!tracking->outdated.count && !is_everything)
        return;
    struct client *target =
        tracking->redirect ? clients_find(&services->clients, tracking->redirect) : client;
    struct buffer bytes = { 0 };
    struct reply push =
        reply_begin(&bytes, session_of(target ? target : client)->protocol, SIZE_MAX);
    if (target &&
        (push.protocol == 3 || (target != client && session_of(target)->subscriptions.count))) {
        write_invalidation(&push, tracking, is_everything);
        client_push(target, buffer_text(&bytes));
    } else if (!target && push.protocol == 3) {
        reply_push(&push, 2);
        reply_string(&push, "tracking-redir-broken");
        reply_integer(&push, (int64_t)tracking->redirect);
        client_push(client, buffer_text(&bytes));
    }
    buffer_clear(&bytes);
    shared_list_clear(&tracking->outdated);
}

static void remember(struct call *call, struct text address)
{
    struct services *services = call->services;
    struct tracking *tracking = &call->session->tracking;
    struct buffer *key = call->scratch;
    key->length = 0;
    buffer_add(key, (struct text){ (const char *)&call->session->id, sizeof(uint64_t) });
    buffer_add(key, address);
    if (table_find(&tracking->reads, buffer_text(key)))
        return;
    while (tracking->reads.count >= services->config->limits.tracked_keys) {
        struct table_cursor any = table_seek(&tracking->reads, 0);
        outdate(services, table_next(&any));
    }
    struct read *read =
        table_adopt(&tracking->reads, item_new(sizeof *read, buffer_text(key), read_clear));
    read->session = call->session;
    tracking->bytes += 2 * key->length + READ_OVERHEAD_BYTES;
    key->length = 0;
    address_write_canonical(key, address);
    struct item *canonical = item_new(sizeof *canonical, buffer_text(key), NULL);
    read->canonical = shared_ref(sets_add(&services->tracked, canonical, read));
    shared_unref(canonical);
}

void tracking_note(struct call *call)
{
    struct session *session = call->session;
    struct tracking *tracking = &session->tracking;
    unsigned flags = call->command->flags;
    bool is_wanted =
        tracking->is_opt_in ? tracking->next_is_exception : !tracking->next_is_exception;
    /* CLIENT CACHING before MULTI speaks for the whole transaction. */
    if (call->command->run != command_multi && call->command->run != command_exec &&
        (!session->transaction.registry ||
         session->transaction.next == session->transaction.queue.count))
        tracking->next_is_exception = false;
    size_t count = flags & COMMAND_READS_ALL ? call->count : (flags & COMMAND_READS_FIRST) != 0;
    /* A transaction may read a generation whose end has already been announced. */
    bool is_outdated = call->registry->generation != call->services->registry->generation;
    for (size_t i = 0; is_wanted && i < count; i++) {
        if (is_outdated)
            list_add(&tracking->outdated, blob_new(call->arguments[i]));
        else if (!tracking->broadcasts)
            remember(call, call->arguments[i]);
    }
    send_outdated(call->services, call->session->client, false);
}

static void outdate_readers(struct services *services, const struct item *canonical)
{
    struct sorted_set reads = sorted_set_share(sets_members(&services->tracked, canonical));
    sorted_set_each (const struct read, read, &reads)
        outdate(services, read);
    sorted_set_clear(&reads);
}

static void outdate_by_prefix(struct tracking *tracking, const struct table *all)
{
    struct buffer folded = { 0 };
    table_each (const struct touched, touched, all) {
        bool is_wanted = !tracking->prefixes.count;
        folded.length = 0;
        fold_append(&folded, touched->item.name);
        list_each (prefix, &tracking->prefixes)
            is_wanted = is_wanted || text_starts_with(buffer_text(&folded), text_of(*prefix));
        if (is_wanted)
            list_add(&tracking->outdated, blob_new(text_of(touched->spelling)));
    }
    buffer_clear(&folded);
}

void tracking_announce(struct services *services, const struct announcement *announcement)
{
    /* Walks whichever is smaller. */
    bool walks_reads =
        announcement->touches_everything || services->tracked.count < announcement->touched.count;
    struct table walked = table_share(walks_reads ? &services->tracked : &announcement->touched);
    table_each (const struct item, canonical, &walked)
        if (!walks_reads || announcement->touches_everything ||
            table_find_like(&announcement->touched, canonical))
            outdate_readers(services, canonical);
    table_clear(&walked);

    /* Sending can drop a client, which changes the list. */
    client_list clients = { 0 };
    list_each (client, &services->clients.all)
        if (session_of(*client)->tracking.is_on)
            list_add(&clients, *client);
    list_each (client, &clients) {
        struct tracking *tracking = &session_of(*client)->tracking;
        if (tracking->broadcasts)
            outdate_by_prefix(tracking, &announcement->touched);
        send_outdated(services, *client, tracking->broadcasts && announcement->touches_everything);
    }
    list_clear(&clients);
}

void tracking_stop(struct services *services, struct tracking *tracking)
{
    struct table reads = table_share(&tracking->reads);
    table_each (const struct read, read, &reads)
        forget(services, tracking, read);
    table_clear(&reads);
    string_list_clear(&tracking->prefixes);
    shared_list_clear(&tracking->outdated);
    *tracking = (struct tracking){ 0 };
}
