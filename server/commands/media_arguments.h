/* The arguments of the media commands. Each function that returns false or NULL has replied with an
 * error. */
#pragma once

#include "server/commands/command.h"
#include "server/media/media.h"

enum media_option {
    OPTION_TYPE = 1 << 0,
    OPTION_LEASE = 1 << 1,
    OPTION_OWNER = 1 << 2,
    OPTION_WAIT = 1 << 3,
    OPTION_PIXELS = 1 << 4,
    OPTION_METADATA = 1 << 5,
};

/* A value that is not given is none. */
struct media_options {
    struct text type;
    struct text lease;
    struct text owner;
    bool waits;
    enum media_depth depth;
};

/* Those of `allowed`, from the argument `first` on. */
bool media_read_options(struct call *call, size_t first, unsigned allowed,
                        struct media_options *out);

struct media_asset *media_read_handle(struct call *call, struct media *media, struct text handle);

/* Whose lease a release or an end of that name is for: the session's own, unless there is none and
 * its rights are full. `held`, if given, must be in it. */
const char *media_find_lease_owner(const struct session *session, struct text name,
                                   const struct media_asset *held);

/* Gives the holder of `lease` a reference. */
bool media_hold(struct call *call, struct media *media, struct session *session, struct text lease,
                struct media_asset *asset);
/* Adds or gives up a reference, by the options after the first argument, and replies with the
 * count. */
void media_change_hold(struct call *call, struct media_asset *asset, bool adds);
