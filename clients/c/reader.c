#include "reader.h"

#include "failure.h"
#include "follower.h"

#include <stdlib.h>

struct following {
    struct handover handover;
    struct client_follower follower;
    /* For asking where the daemon is now, since the follower's own is taken up with waiting. */
    struct connection connection;
};

static void use(struct assetd_reader *reader, struct client_edition *edition)
{
    reader->edition = edition;
    reader->view = edition->view;
}

static bool open_file(struct assetd_reader *reader, const char *path, struct assetd_error *error)
{
    struct mapping *mapping = mapping_of_file(path, error);
    struct client_edition *edition =
        mapping && mapping_check(mapping, path, error) ? client_edition_new(mapping, error) : NULL;
    mapping_unref(mapping);
    if (edition)
        use(reader, edition);
    return edition != NULL;
}

/* The link's timer ends the wait. */
static bool await_first_answer(struct assetd_reader *reader, const struct assetd_error *file_error,
                               struct assetd_error *error)
{
    struct handover *handover = &reader->following->handover;
    while (!handover_has_news(handover))
        handover_await_news(handover, -1);
    if (assetd_reader_update(reader))
        return true;
    struct assetd_error failure = handover_last_error(handover);
    bool is_down = error_is_outage(&failure);
    if (is_down && !file_error->code[0])
        return true;
    if (error)
        *error = is_down ? *file_error : failure;
    return false;
}

static bool follow(struct assetd_reader *reader, struct assetd_options options,
                   const struct assetd_error *file_error, struct assetd_error *error)
{
    struct following *following = allocated(calloc(1, sizeof *following), error);
    if (!following)
        return false;
    reader->following = following;
    if (!handover_init(&following->handover, error) ||
        !endpoint_init(&following->connection.endpoint, options, error))
        return false;
    handover_set_error(&following->handover, file_error);
    return client_follower_start(&following->follower, options, &following->handover,
                                 reader->edition ? reader->edition->mapping : NULL, error) &&
           (reader->edition || await_first_answer(reader, file_error, error));
}

struct assetd_reader *assetd_reader_open(struct assetd_options options, const char *file,
                                         struct assetd_error *error)
{
    struct assetd_reader *reader = allocated(calloc(1, sizeof *reader), error);
    struct assetd_error file_error = { 0 };
    bool is_alone = file && !options.address;
    if (!reader)
        return NULL;
    bool has_file = file && open_file(reader, file, is_alone ? error : &file_error);
    if (is_alone ? has_file : follow(reader, options, &file_error, error))
        return reader;
    assetd_reader_close(reader);
    return NULL;
}

void assetd_reader_close(struct assetd_reader *reader)
{
    struct following *following = reader ? reader->following : NULL;
    /* The fork may have caught the thread in the middle of anything. */
    if (!reader || (following && handover_is_forked(&following->handover, NULL)))
        return;
    if (following) {
        client_follower_stop(&following->follower);
        handover_clear(&following->handover);
        connection_drop(&following->connection);
        endpoint_clear(&following->connection.endpoint);
        free(following);
    }
    parcel_free((struct parcel *)reader->edition);
    free(reader);
}

bool assetd_reader_update(struct assetd_reader *reader)
{
    struct following *following = reader->following;
    if (!following || !handover_has_news(&following->handover) ||
        handover_is_forked(&following->handover, NULL))
        return false;
    struct client_edition *newer = (struct client_edition *)handover_take(&following->handover);
    struct client_edition *older = reader->edition;
    if (!newer)
        return false;
    use(reader, newer);
    if (older)
        handover_give_back(&following->handover, &older->parcel);
    return true;
}

static bool ask_position(struct connection *connection, int64_t deadline, struct run_position *out,
                         struct assetd_error *error)
{
    connection->endpoint.timeout_ms = (unsigned)ms_until(deadline);
    redisReply *reply = connection_ask(connection, COMMAND("CHANGES.SINCE"), error);
    bool ok = reply && ((reply->type == REDIS_REPLY_STRING &&
                         position_read(out, (struct text){ reply->str, reply->len })) ||
                        error_set(error, "PROTOCOL", "%s: an unexpected reply to CHANGES.SINCE",
                                  connection->endpoint.address));
    freeReplyObject(reply);
    return ok;
}

static bool is_in_run(const struct assetd_reader *reader, const struct run_position *position)
{
    return reader->edition && position_is_of_same_run(position, &reader->edition->position);
}

static bool time_out(struct handover *handover, struct assetd_error *error)
{
    bool is_lost = handover->contact == CONTACT_LOST;
    return error_set(error, "TIMEOUT", "the reader has not caught up in time%s%s",
                     is_lost ? ": " : "", is_lost ? handover_last_error(handover).message : "");
}

bool assetd_reader_sync(struct assetd_reader *reader, unsigned timeout_ms,
                        struct assetd_error *error)
{
    struct following *following = reader->following;
    int64_t deadline = now_ms() + timeout_ms;
    struct run_position wanted = { 0 };
    if (!following)
        return error_set(error, "USAGE", "the reader has a file alone, and no daemon");
    if (handover_is_forked(&following->handover, error) ||
        !ask_position(&following->connection, deadline, &wanted, error))
        return false;
    struct handover *handover = &following->handover;
    handover->is_hurried = true;
    handover_ring(handover);
    for (;;) {
        /* If the daemon has restarted meanwhile, nothing more will come of the run that it named.
         */
        if (assetd_reader_update(reader) && !is_in_run(reader, &wanted) &&
            !ask_position(&following->connection, deadline, &wanted, error))
            return false;
        if (is_in_run(reader, &wanted) && handover->contact == CONTACT_LIVE &&
            reader->edition->position.generation >= wanted.generation)
            return true;
        if (!ms_until(deadline))
            return time_out(handover, error);
        handover_await_news(handover, ms_until(deadline));
    }
}

int assetd_reader_descriptor(const struct assetd_reader *reader)
{
    return reader->following ? reader->following->handover.news : -1;
}

struct assetd_reader_status assetd_reader_describe(const struct assetd_reader *reader)
{
    const struct client_edition *edition = reader->edition;
    struct assetd_reader_status status = { .has_snapshot = edition != NULL };
    if (edition) {
        status.generation = edition->position.generation;
        status.ledger_changes = edition->ledger_changes;
        status.is_shared = edition->mapping->is_shared;
        memcpy(status.cursor, edition->position.cursor, sizeof status.cursor);
        memcpy(status.ledger_id, edition->ledger_id, sizeof status.ledger_id);
    }
    if (reader->following &&
        !handover_is_forked(&reader->following->handover, &status.last_error)) {
        status.is_live = reader->following->handover.contact == CONTACT_LIVE;
        status.last_error = handover_last_error(&reader->following->handover);
    }
    return status;
}
