/* The way from an asset to one of its values, kept on the stack of a walk. NULL is the asset. */
#pragma once

#include "codecs/base/buffer.h"

struct trail {
    const struct trail *outer;
    struct text name; /* Escaped. None for an element. */
    size_t index;
};

/* Drops[0].Item */
void trail_write_field(struct buffer *out, const struct trail *trail);
/* _Drops_0_Item */
void trail_write_key_suffix(struct buffer *out, const struct trail *trail);

/* Members that editors add, such as "$Comment", which are never part of a value. */
bool is_editor_member(struct text name);
