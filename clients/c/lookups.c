/* Served assets by key, index, tag and filter. */
#include "client.h"
#include "failure.h"

#include <stdlib.h>

/* Takes over the address, which may be NULL. */
static json_t *get(struct assetd *client, char *address, struct assetd_error *error)
{
    json_t *value = address ? client_json(client, COMMAND("GET", address), error) : NULL;
    free(address);
    return value;
}

json_t *assetd_get(struct assetd *client, const char *store, const char *key,
                   struct assetd_error *error)
{
    return get(client, string_format(error, "%s:%s", store, key), error);
}

json_t *assetd_get_at(struct assetd *client, const char *store, uint32_t index,
                      struct assetd_error *error)
{
    return get(client, string_format(error, "%s#%s", store, digits_of(index).text), error);
}

bool assetd_index_of(struct assetd *client, const char *store, const char *key, uint32_t *index,
                     struct assetd_error *error)
{
    char *address = string_format(error, "%s:%s", store, key);
    if (!address)
        return false;
    redisReply *reply =
        client_expect(client, COMMAND("INDEX.OF", address), REDIS_REPLY_INTEGER, error);
    free(address);
    if (!reply)
        return false;
    *index = (uint32_t)reply->integer;
    freeReplyObject(reply);
    return true;
}

json_t *assetd_tagged(struct assetd *client, const char *store, const char *tag,
                      struct assetd_error *error)
{
    char *address = string_format(error, "%s@%s", store, tag);
    json_t *keys = address ? assetd_call(client, COMMAND("SMEMBERS", address).words, error) : NULL;
    free(address);
    return keys;
}

json_t *assetd_find(struct assetd *client, const char *store, const char *filter,
                    struct assetd_error *error)
{
    return assetd_call(client, COMMAND("FIND", store, filter).words, error);
}
