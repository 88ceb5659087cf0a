/* Media files on disk, for subcommands. They are decoded in a child process, as in the daemon. */
#pragma once

#include "server/cli/invocation.h"
#include "server/media/decoder.h"

struct media_tool {
    const struct invocation *invocation;
    const struct config *config;
    struct decoder decoder;
};

bool media_tool_open(struct media_tool *tool, struct invocation *invocation);
void media_tool_close(struct media_tool *tool);

/* What a file's paths may not leave: --root, or else the Common folder that holds it, or else
 * `fallback`, or else its own folder. Absolute, and for the caller to free. */
char *media_tool_root(const struct media_tool *tool, const char *file, const char *fallback);

struct decoded_file {
    media_product product;
    struct media_origin *origin;
};

/* `how` gives the importer, the depth and whether a payload is wanted. */
bool media_tool_decode(struct media_tool *tool, const char *file, const char *fallback_root,
                       struct decode_request how, struct decoded_file *out, struct error *error);
void decoded_file_clear(struct decoded_file *decoded);

/* The file itself may be a link. Returns 0 or an errno value. */
int media_tool_read(const char *file, size_t max_bytes, bool is_prefix, struct buffer *out);
