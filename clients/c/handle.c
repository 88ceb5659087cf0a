#include "handle.h"

#include "failure.h"
#include "media_data.h"
#include "media_facts.h"

#include <stdlib.h>
#include <string.h>

/* It cannot fail: whatever goes wrong, the daemon no longer holds the thing. */
static void release(const struct assetd_handle *handle)
{
    struct connection *connection = &handle->client->connection;
    const char *name = handle->is_clone ? "ALLOC.RELEASE" : "MEDIA.RELEASE";
    if (connection_is_open(connection) && connection->serial == handle->serial)
        client_run(handle->client, COMMAND(name, digits_of(handle->id).text), NULL);
}

struct assetd_handle *handle_adopt(struct assetd *client, uint64_t id, bool is_clone,
                                   struct assetd_error *error)
{
    if (!id)
        return NULL;
    struct assetd_handle held = { client, 1, id, client->connection.serial, is_clone };
    struct assetd_handle *handle = allocated(malloc(sizeof *handle), error);
    if (!handle) {
        release(&held);
        return NULL;
    }
    *handle = held;
    client_ref(client);
    return handle;
}

struct assetd_handle *assetd_handle_ref(struct assetd_handle *handle)
{
    handle->count++;
    return handle;
}

void assetd_handle_unref(struct assetd_handle *handle)
{
    if (!handle || --handle->count)
        return;
    release(handle);
    client_unref(handle->client);
    free(handle);
}

uint64_t assetd_handle_id(const struct assetd_handle *handle)
{
    return handle->id;
}

struct assetd_handle *assetd_load(struct assetd *client, const char *path,
                                  struct assetd_error *error)
{
    return handle_adopt(client, client_id(client, COMMAND("MEDIA.LOAD", path), error), false,
                        error);
}

struct assetd_handle *assetd_store(struct assetd *client, const char *path, const void *bytes,
                                   size_t length, struct assetd_error *error)
{
    struct command command = COMMAND("MEDIA.STORE", path, length ? bytes : "");
    command.lengths = (const size_t[]){ strlen(command.words[0]), strlen(path), length };
    return handle_adopt(client, client_id(client, command, error), false, error);
}

/* A clone's number could also be that of some media asset. */
static bool is_media(const struct assetd_handle *handle, struct assetd_error *error)
{
    return !handle->is_clone || error_set(error, "WRONGTYPE", "a clone is no media asset or batch");
}

static json_t *describe(const struct assetd_handle *handle, struct assetd_error *error)
{
    if (!is_media(handle, error))
        return NULL;
    return media_describe(handle->client, handle->id, error);
}

static enum assetd_state state_in(const json_t *info, struct assetd_error *error)
{
    static const char *const names[] = {
        [ASSETD_STATE_UNLOADED] = "unloaded", [ASSETD_STATE_REQUESTED] = "requested",
        [ASSETD_STATE_LOADING] = "loading",   [ASSETD_STATE_LOADED] = "loaded",
        [ASSETD_STATE_FAILED] = "failed",
    };
    for (enum assetd_state state = ASSETD_STATE_UNLOADED; state <= ASSETD_STATE_FAILED; state++)
        if (strcmp(text_in(info, "state"), names[state]) == 0)
            return state;
    if (info)
        error_set(error, "PROTOCOL", "an unknown state: %s", text_in(info, "state"));
    return ASSETD_STATE_UNKNOWN;
}

enum assetd_state assetd_handle_state(const struct assetd_handle *handle,
                                      struct assetd_error *error)
{
    json_t *info = describe(handle, error);
    enum assetd_state state = state_in(info, error);
    json_decref(info);
    return state;
}

bool assetd_handle_wait(const struct assetd_handle *handle, unsigned timeout_ms,
                        struct assetd_error *error)
{
    if (!is_media(handle, error))
        return false;
    /* To the daemon, 0 means for ever. */
    struct digits patience = digits_of(timeout_ms ? timeout_ms : 1);
    struct digits id = digits_of(handle->id);
    struct command command = COMMAND("MEDIA.WAIT", id.text, patience.text);
    command.wait_ms = timeout_ms;
    json_t *info = client_json(handle->client, command, error);
    enum assetd_state state = state_in(info, error);
    if (state == ASSETD_STATE_FAILED)
        error_set(error, "FAILED", "%s: %s", text_in(info, "path"), text_in(info, "error"));
    else if (state != ASSETD_STATE_LOADED && state != ASSETD_STATE_UNKNOWN)
        error_set(error, "TIMEOUT", "handle %s is still %s", id.text, text_in(info, "state"));
    json_decref(info);
    return state == ASSETD_STATE_LOADED;
}

static void *read_in_parts(const struct assetd_handle *handle, size_t *length,
                           struct assetd_error *error)
{
    json_t *info = describe(handle, error);
    size_t size = number_in(info, "bytes");
    void *bytes = info ? allocated(calloc(size + 1, 1), error) : NULL;
    if (bytes && media_read(handle->client, info, bytes, size, error)) {
        *length = size;
    } else {
        free(bytes);
        bytes = NULL;
    }
    json_decref(info);
    return bytes;
}

void *assetd_handle_read(const struct assetd_handle *handle, size_t *length,
                         struct assetd_error *error)
{
    if (!is_media(handle, error))
        return NULL;
    struct assetd_error refusal;
    redisReply *reply =
        client_expect(handle->client, COMMAND("MEDIA.READ", digits_of(handle->id).text),
                      REDIS_REPLY_STRING, &refusal);
    if (!reply && media_reply_was_too_large(&refusal))
        return read_in_parts(handle, length, error);
    if (!reply && error)
        *error = refusal;
    void *bytes = reply ? allocated(malloc(reply->len + 1), error) : NULL;
    if (bytes) {
        memcpy(bytes, reply->str, reply->len + 1);
        *length = reply->len;
    }
    freeReplyObject(reply);
    return bytes;
}

struct assetd_handle *assetd_batch_new(struct assetd *client, struct assetd_error *error)
{
    return handle_adopt(client, client_id(client, COMMAND("BATCH.NEW"), error), false, error);
}

bool assetd_batch_add(const struct assetd_handle *batch, const char *path,
                      struct assetd_error *error)
{
    return is_media(batch, error) &&
           client_run(batch->client, COMMAND("BATCH.ADD", digits_of(batch->id).text, path), error);
}

bool assetd_batch_progress(const struct assetd_handle *batch, double *progress,
                           struct assetd_error *error)
{
    json_t *info = describe(batch, error);
    bool ok = json_unpack(info, "{s:F}", "progress", progress) == 0;
    if (info && !ok)
        error_set(error, "WRONGTYPE", "%s is no batch", text_in(info, "path"));
    json_decref(info);
    return ok;
}
