/* A function here that returns false has put the reason in the link's `failure`. */
#include "follower.h"

#include "client.h"
#include "failure.h"

/* Without a wait, the daemon answers as soon as it can. */
static bool ask(struct client_follower *follower, bool waits)
{
    struct link *link = &follower->link;
    if (!follower->position.generation)
        return link_send(link, COMMAND("SNAPSHOT.FOLLOW"));
    unsigned wait_ms = link_wait_ms(link);
    struct snapshot_id id = mapping_id(follower->mapping);
    struct digits wait = digits_of(wait_ms);
    struct command command =
        COMMAND("SNAPSHOT.FOLLOW", id.digits, follower->position.cursor, waits ? wait.text : NULL);
    command.wait_ms = waits ? wait_ms : 0;
    return link_send(link, command);
}

static bool await_change(struct client_follower *follower)
{
    handover_set_contact(follower->handover, CONTACT_LIVE);
    link_reset_rest(&follower->link);
    return ask(follower, true);
}

static void forget_answer(struct client_follower *follower)
{
    freeReplyObject(follower->reply);
    mapping_unref(follower->copy);
    follower->reply = NULL;
    follower->copy = NULL;
}

static bool is_wanted(const struct client_follower *follower, const struct mapping *mapping)
{
    return strcmp(mapping_id(mapping).digits, follower->answer.id.digits) == 0;
}

static void remember(struct client_follower *follower, struct client_edition *edition)
{
    const struct follow_answer *answer = &follower->answer;
    if (follower->position.generation && strcmp(follower->ledger_id, answer->ledger_id) != 0)
        follower->ledger_changes++;
    edition->ledger_changes = follower->ledger_changes;
    edition->position = follower->position = answer->position;
    memcpy(follower->ledger_id, answer->ledger_id, sizeof follower->ledger_id);
    memcpy(edition->ledger_id, answer->ledger_id, sizeof edition->ledger_id);
    mapping_unref(follower->mapping);
    follower->mapping = mapping_ref(edition->mapping);
}

static bool offer(struct client_follower *follower, struct mapping *mapping)
{
    const redisReply *delta = follower->reply->element[1];
    struct client_edition *edition = client_edition_new(mapping, &follower->link.failure);
    if (!edition)
        return false;
    edition->reply = follower->reply;
    follower->reply = NULL;
    const char *fault =
        delta->type == REDIS_REPLY_NIL
            ? NULL
            : snapshot_open_delta(&edition->view.delta, (struct text){ delta->str, delta->len },
                                  &edition->view.whole);
    if (fault) {
        parcel_free(&edition->parcel);
        return error_set(&follower->link.failure, "FILE", "the delta from %s: %s",
                         follower->link.endpoint.address, fault);
    }
    remember(follower, edition);
    handover_offer(follower->handover, &edition->parcel);
    forget_answer(follower);
    return await_change(follower);
}

static bool ask_for_bytes(struct client_follower *follower)
{
    struct digits offset = digits_of(follower->copied);
    struct digits length = digits_of(follower->copy->length - follower->copied);
    return link_send(&follower->link, COMMAND("SNAPSHOT.READ", follower->answer.id.digits,
                                              offset.text, length.text));
}

static bool take_bytes(struct client_follower *follower, const redisReply *reply)
{
    struct mapping *copy = follower->copy;
    if (reply->type != REDIS_REPLY_STRING || !reply->len ||
        reply->len > copy->length - follower->copied)
        return link_refuse(&follower->link, "an unexpected reply to SNAPSHOT.READ");
    memcpy(copy->bytes + follower->copied, reply->str, reply->len);
    if ((follower->copied += reply->len) < copy->length)
        return ask_for_bytes(follower);
    if (!mapping_check(copy, follower->link.endpoint.address, &follower->link.failure))
        return false;
    return is_wanted(follower, copy)
               ? offer(follower, copy)
               : link_refuse(&follower->link, "it sent another snapshot than it named");
}

/* The reason why the path was of no use becomes the last error, which explains `is_shared`. */
static bool begin_copy(struct client_follower *follower, const struct assetd_error *reason)
{
    handover_set_error(follower->handover, reason);
    follower->copied = 0;
    follower->copy = mapping_new(follower->answer.bytes, &follower->link.failure);
    return follower->copy && ask_for_bytes(follower);
}

static bool fetch(struct client_follower *follower)
{
    const struct follow_answer *answer = &follower->answer;
    struct assetd_error reason;
    struct mapping *file = mapping_of_file(answer->path, &reason);
    bool ok;
    if (!file) {
        ok = begin_copy(follower, &reason);
    } else if (is_wanted(follower, file)) {
        ok = mapping_check(file, answer->path, &reason) ? offer(follower, file)
                                                        : begin_copy(follower, &reason);
    } else if (strcmp(follower->missed.digits, answer->id.digits) != 0) {
        /* The daemon may have replaced it just now. If so, it names another id next. */
        follower->missed = answer->id;
        ok = ask(follower, false);
    } else {
        error_set(&reason, "FILE", "%s: it is not the daemon's snapshot", answer->path);
        ok = begin_copy(follower, &reason);
    }
    mapping_unref(file);
    return ok;
}

/* Takes over the reply. */
static bool take_answer(struct client_follower *follower, redisReply *reply)
{
    const struct follow_answer *answer = &follower->answer;
    forget_answer(follower);
    follower->reply = reply;
    if (reply->type != REDIS_REPLY_ARRAY || reply->elements != 2 ||
        reply->element[0]->type != REDIS_REPLY_STRING ||
        (reply->element[1]->type != REDIS_REPLY_STRING &&
         reply->element[1]->type != REDIS_REPLY_NIL) ||
        !follow_answer_read(&follower->answer,
                            (struct text){ reply->element[0]->str, reply->element[0]->len }))
        return link_refuse(&follower->link, "an unexpected reply to SNAPSHOT.FOLLOW");
    bool has_file = is_wanted(follower, follower->mapping);
    if (answer->is_changed)
        return has_file ? offer(follower, follower->mapping) : fetch(follower);
    return has_file && strcmp(answer->position.cursor, follower->position.cursor) == 0
               ? await_change(follower)
               : link_refuse(&follower->link,
                             "it says that nothing has changed, but names another generation");
}

static bool take(struct client_follower *follower, redisReply *reply)
{
    if (!follower->copy)
        return take_answer(follower, reply);
    bool ok = take_bytes(follower, reply);
    freeReplyObject(reply);
    return ok;
}

static void give_up(struct client_follower *follower)
{
    struct link *link = &follower->link;
    bool is_replaced = follower->copy && assetd_error_is(&link->failure, "GONE");
    if (link->stage != LINK_RESTING)
        link_drop(link);
    forget_answer(follower);
    if (is_replaced)
        return;
    link_explain_old_daemon(link, "snapshots");
    handover_set_error(follower->handover, &link->failure);
    handover_set_contact(follower->handover, CONTACT_LOST);
}

/* It passes through the sleep after each event, so a daemon that never pauses cannot keep it from
 * closing, or from freeing editions. No reply comes unasked, so none is left behind in the link. */
static void *run(void *argument)
{
    struct client_follower *follower = argument;
    struct handover *handover = follower->handover;
    while (!handover->is_closing) {
        redisReply *reply = NULL;
        if (atomic_exchange(&handover->is_hurried, false))
            link_hurry(&follower->link);
        enum link_event event = link_step(&follower->link, true, &reply);
        bool ok = event == LINK_REPLY
                      ? take(follower, reply)
                      : event == LINK_NOTHING || (event != LINK_LOST && ask(follower, false));
        if (!ok)
            give_up(follower);
        handover_sleep(handover, follower->link.descriptor, -1);
    }
    return NULL;
}

bool client_follower_start(struct client_follower *follower, struct assetd_options options,
                           struct handover *handover, struct mapping *mapping,
                           struct assetd_error *error)
{
    *follower = (struct client_follower){ .handover = handover,
                                          .mapping = mapping ? mapping_ref(mapping) : NULL };
    return link_init(&follower->link, options, error) && link_look_up(&follower->link, error) &&
           handover_start(handover, run, follower, "assetd-reader", error);
}

void client_follower_stop(struct client_follower *follower)
{
    if (!follower->handover)
        return;
    handover_stop(follower->handover);
    forget_answer(follower);
    mapping_unref(follower->mapping);
    link_clear(&follower->link);
}
