/* A function here that returns false has put the reason in the link's `failure`, unless it takes an
 * error. */
#include "clients/c/live/follower.h"

#include "clients/c/client.h"
#include "clients/c/failure.h"
#include "clients/c/live/files.h"

#include <stdlib.h>

enum {
    /* The pause after a keep is at least this, and so many times as long as the keep took. */
    SHORTEST_KEEP_PAUSE_MS = 2000,
    KEEP_PAUSE_FACTOR = 50,
};

/* Takes over the edition. It replaces one that the game has not taken, so two are held at most. */
static bool offer(struct live_follower *follower, struct live_edition *edition,
                  struct assetd_error *error)
{
    struct parcel *untaken;
    do {
        if (!(untaken = follower->handover.offered))
            follower->compared = follower->newest;
        if (!live_edition_compare(edition, follower->compared, error)) {
            parcel_free(&edition->parcel);
            return false;
        }
    } while (!handover_offer_instead(&follower->handover, untaken, &edition->parcel));
    follower->newest = edition;
    return true;
}

static void report_error(struct live_follower *follower, const struct assetd_error *error)
{
    struct handover *handover = &follower->handover;
    bool is_news = strcmp(handover_last_error(handover).message, error->message) != 0;
    handover_set_error(handover, error);
    if (is_news)
        handover_tell(handover);
}

static void report_file_error(struct live_follower *follower, const struct assetd_error *error)
{
    handover_copy_error(&follower->handover, &follower->file_error, error);
    handover_tell(&follower->handover);
}

static void lose_contact(struct live_follower *follower)
{
    if (atomic_exchange(&follower->contact, 0))
        handover_tell(&follower->handover);
}

/* An error is reported before the edition is offered, so that a game which has one sees both. */
static void start_from_file(struct live_follower *follower)
{
    struct assetd_error error = { 0 };
    struct live_edition *edition =
        follower->keep ? live_read_kept(follower->keep, follower->store, &error) : NULL;
    if (!edition && follower->snapshot)
        edition = live_read_snapshot(follower->snapshot, follower->store, &error);
    if (error.code[0])
        report_file_error(follower, &error);
    if (edition && !offer(follower, edition, &error))
        report_file_error(follower, &error);
    if (!follower->newest && !follower->has_daemon)
        report_error(follower, &error);
}

/* As poll takes it. A cursor alone is not worth a write before the view is closed. */
static int ms_until_keep(const struct live_follower *follower)
{
    return follower->keep && follower->has_unkept_values ? ms_until(follower->next_keep_ms) : -1;
}

bool live_follower_is_held_up(const struct live_follower *follower, struct assetd_error *error)
{
    int64_t overdue_ms = follower->keep_overdue_ms;
    return overdue_ms && now_ms() >= overdue_ms &&
           !error_set(error, "TIMEOUT", "writing %s holds the view up", follower->keep);
}

static void keep(struct live_follower *follower)
{
    struct assetd_error error;
    int64_t began = now_ms();
    follower->keep_overdue_ms = began + follower->link.endpoint.timeout_ms;
    if (live_write_kept(follower->keep, follower->store, follower->newest, &error))
        follower->has_unkept_values = follower->has_unkept_cursor = false;
    else
        report_file_error(follower, &error);
    if (live_follower_is_held_up(follower, &error)) {
        report_error(follower, &error);
        lose_contact(follower);
    }
    follower->keep_overdue_ms = 0;
    int64_t pause = KEEP_PAUSE_FACTOR * (now_ms() - began);
    follower->next_keep_ms =
        now_ms() + (pause > SHORTEST_KEEP_PAUSE_MS ? pause : SHORTEST_KEEP_PAUSE_MS);
}

/* Out of contact, the wait is the shortest, since only its answer shows that nothing is missed. */
static bool ask(struct live_follower *follower)
{
    struct link *link = &follower->link;
    if (follower->must_read)
        return link_send(link, COMMAND("STORE.VALUES", follower->store, follower->next));
    unsigned wait_ms = follower->contact ? link_wait_ms(link) : 1;
    struct digits wait = digits_of(wait_ms);
    struct command command = COMMAND("CHANGES.WAIT", follower->newest->cursor, wait.text, "VALUES",
                                     "STORE", follower->store);
    command.wait_ms = wait_ms;
    return link_send(link, command);
}

static void forget_reading(struct live_follower *follower)
{
    live_entries_clear(&follower->pages);
    free(follower->next);
    follower->next = NULL;
}

static struct live_edition *apply(struct live_follower *follower, struct live_entries *edits,
                                  bool are_whole)
{
    if (!live_entries_sort(edits)) {
        link_refuse(&follower->link, "it has sent a key twice");
        return NULL;
    }
    return live_edition_new(follower->newest, edits, are_whole, &follower->link.failure);
}

/* Takes over the edition. Without a cursor, it stands for a store that is gone. That is not kept,
 * since the next start would take it for an empty store. */
static bool publish(struct live_follower *follower, struct live_edition *edition,
                    const char *cursor, bool has_new_values)
{
    if (cursor && !follower->contact)
        follower->contact = ++follower->contact_count;
    edition->origin = ASSETD_ORIGIN_DAEMON;
    edition->contact = follower->contact;
    text_place(edition->cursor, text_of(cursor));
    if (!offer(follower, edition, &follower->link.failure))
        return false;
    follower->has_unkept_values = cursor && (follower->has_unkept_values || has_new_values);
    follower->has_unkept_cursor = cursor != NULL;
    return true;
}

static bool take_page(struct live_follower *follower, const struct live_document *page)
{
    const json_t *next = json_object_get(page->others, "next");
    if (!page->has_values || !(json_is_string(next) || json_is_null(next)))
        return link_refuse(&follower->link, "an unexpected reply to STORE.VALUES");
    if (follower->next && strcmp(page->cursor, follower->reading_cursor) != 0)
        return link_refuse(&follower->link, "it has sent pages of two generations");
    if (json_is_string(next)) {
        memcpy(follower->reading_cursor, page->cursor, sizeof page->cursor);
        free(follower->next);
        follower->next = allocated(strdup(json_string_value(next)), &follower->link.failure);
        return follower->next != NULL;
    }
    struct live_edition *edition = apply(follower, &follower->pages, true);
    follower->must_read = !edition || !publish(follower, edition, page->cursor, true);
    forget_reading(follower);
    return !follower->must_read;
}

static bool take_changes(struct live_follower *follower, const struct live_document *answer)
{
    if (json_is_true(json_object_get(answer->others, "resync"))) {
        lose_contact(follower);
        follower->must_read = true;
        return true;
    }
    if (!answer->has_values)
        return link_refuse(&follower->link, "an unexpected reply to CHANGES.WAIT");
    /* Not before, or a daemon that takes only the first of the two commands would get no rest. */
    link_reset_rest(&follower->link);
    if (follower->contact && strcmp(answer->cursor, follower->newest->cursor) == 0)
        return true;
    struct live_edition *edition = apply(follower, answer->entries, false);
    if (!edition)
        return false;
    if (edition->contents.count)
        return publish(follower, edition, answer->cursor, answer->entries->count > 0);
    /* Only a reading tells an empty store from one that is gone. */
    parcel_free(&edition->parcel);
    follower->must_read = true;
    return true;
}

static bool read_reply(struct live_document *document, const redisReply *reply, struct link *link)
{
    if (reply->type != REDIS_REPLY_STRING)
        return link_refuse(link, "an unexpected reply");
    if (!live_document_read(document, (struct text){ reply->str, reply->len }))
        return error_set(&link->failure, document->lacks_memory ? "NOMEM" : "PROTOCOL",
                         "a reply from %s: %s", link->endpoint.address, document->fault);
    return document->cursor[0] || link_refuse(link, "a reply without a cursor");
}

/* Takes over the reply. */
static bool take(struct live_follower *follower, redisReply *reply)
{
    struct live_entries edits = { 0 };
    bool is_page = follower->must_read;
    struct live_document document = { .entries = is_page ? &follower->pages : &edits,
                                      .has_addresses = !is_page };
    bool ok = read_reply(&document, reply, &follower->link) &&
              (is_page ? take_page(follower, &document) : take_changes(follower, &document));
    json_decref(document.others);
    live_entries_clear(&edits);
    freeReplyObject(reply);
    return ok && ask(follower);
}

/* A view that has never had content stays without, so that a typo is not an empty store. */
static void remove_all(struct live_follower *follower)
{
    const struct live_edition *newest = follower->newest;
    if (!newest || (newest->origin == ASSETD_ORIGIN_DAEMON && !newest->cursor[0]))
        return;
    struct live_edition *edition = apply(follower, &(struct live_entries){ 0 }, true);
    if (edition)
        publish(follower, edition, NULL, false);
}

static void give_up(struct live_follower *follower)
{
    struct link *link = &follower->link;
    if (link->stage != LINK_RESTING)
        link_drop(link);
    forget_reading(follower);
    follower->must_read |= !error_is_outage(&link->failure);
    link_explain_old_daemon(link, "live views");
    report_error(follower, &link->failure);
    lose_contact(follower);
    if (strstr(link->failure.message, "unknown store") == link->failure.message)
        remove_all(follower);
    uint64_t wait = follower->wait_at_attempt;
    if (atomic_exchange(&follower->failed_wait, wait) != wait)
        handover_tell(&follower->handover);
}

static void step(struct live_follower *follower)
{
    redisReply *reply = NULL;
    if (follower->link.stage == LINK_RESTING)
        follower->wait_at_attempt = follower->last_wait;
    enum link_event event = link_step(&follower->link, true, &reply);
    if (event != LINK_NOTHING &&
        (event == LINK_LOST || !(event == LINK_REPLY ? take(follower, reply) : ask(follower))))
        give_up(follower);
}

static void *run(void *argument)
{
    struct live_follower *follower = argument;
    start_from_file(follower);
    while (!follower->handover.is_closing) {
        if (follower->has_daemon)
            step(follower);
        if (ms_until_keep(follower) == 0)
            keep(follower);
        handover_sleep(&follower->handover, follower->link.descriptor, ms_until_keep(follower));
    }
    return NULL;
}

static bool copy_option(char **out, const char *option, struct assetd_error *error)
{
    return !option || (*out = allocated(strdup(option), error));
}

bool live_follower_start(struct live_follower *follower, struct assetd_options options,
                         struct assetd_live_options live, struct assetd_error *error)
{
    *follower = (struct live_follower){ .has_daemon = options.address || !live.snapshot,
                                        .must_read = true };
    /* Both are set up in any case, so that both can be cleared. */
    bool has_handover = handover_init(&follower->handover, error);
    return link_init(&follower->link, options, error) && has_handover &&
           copy_option(&follower->store, live.store, error) &&
           copy_option(&follower->keep, live.keep, error) &&
           copy_option(&follower->snapshot, live.snapshot, error) &&
           handover_start(&follower->handover, run, follower, "assetd-view", error);
}

bool live_follower_stop(struct live_follower *follower, struct assetd_error *error)
{
    handover_stop(&follower->handover);
    link_clear(&follower->link);
    bool ok = !follower->keep || !follower->has_unkept_cursor ||
              live_write_kept(follower->keep, follower->store, follower->newest, error);
    forget_reading(follower);
    handover_clear(&follower->handover);
    free(follower->store);
    free(follower->keep);
    free(follower->snapshot);
    return ok;
}
