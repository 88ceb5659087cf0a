#include "codecs/snapshot/address.h"

#include "codecs/base/fold.h"
#include "codecs/model/address.h"

static void find_by_index(const struct snapshot_view *view, struct text digits,
                          struct snapshot_target *target)
{
    struct snapshot_record record;
    int64_t index;
    if (!target->store.placeholder.data) {
        target->kind = TARGET_NOT_INDEXED;
    } else if (!text_to_integer(digits, &index)) {
        target->kind = TARGET_NO_INTEGER;
    } else if (snapshot_at_index(view, target->store.row, (uint64_t)index, &record)) {
        target->value = record.value.data ? record.value : target->store.placeholder;
        target->index = (uint32_t)index;
    }
}

struct snapshot_target snapshot_look_up(const struct snapshot_view *view, struct text address,
                                        struct buffer *scratch)
{
    struct address_parts parts = address_split(address);
    struct snapshot_target target = { .kind = TARGET_VALUE, .index = SNAPSHOT_NONE };
    struct snapshot_record record;
    scratch->length = 0;
    fold_append(scratch, parts.store);
    if (!parts.mark || !snapshot_find_store(view, buffer_text(scratch), &target.store)) {
        target.kind = parts.mark ? TARGET_NO_STORE : TARGET_NO_ADDRESS;
        return target;
    }
    buffer_add_char(scratch, parts.mark);
    if (parts.mark == '#') {
        find_by_index(view, parts.rest, &target);
    } else if (parts.mark == '@') {
        buffer_add(scratch, parts.rest);
        target.kind = TARGET_TAG;
        target.tag = buffer_text(scratch);
    } else {
        fold_append(scratch, parts.rest);
        if (snapshot_find(view, buffer_text(scratch), &record)) {
            target.value = record.value;
            target.index = record.index;
        }
    }
    return target;
}
