/* The facts of a media asset, and the data that belong to just those facts. */
#pragma once

#include "client.h"

/* What MEDIA.INFO says, for the caller to json_decref. */
json_t *media_describe(struct assetd *client, uint64_t handle, struct assetd_error *error);

/* In as many replies as it takes. The error is CONFLICT if the asset has other data by now. */
bool media_read(struct assetd *client, const json_t *facts, void *into, size_t size,
                struct assetd_error *error);
bool media_reply_was_too_large(const struct assetd_error *error);
