/* Addresses in requests: Store:Key, Store#12 and Store@tag, split at the first of those marks. Each
 * function that returns false has replied with an error. */
#pragma once

#include "codecs/model/address.h"
#include "server/commands/command.h"

struct target {
    const struct store *store;
    const struct entry *entry;       /* NULL unless the key is served. */
    const struct numbered *numbered; /* Only for an address by index. */
    struct text value;               /* A placeholder's too. None if there is none. */
};

/* All of it, if it has no mark. */
struct text address_store(struct text address);

/* Adds the folded name to `out`. NULL for an unknown store. */
const struct store *address_fold_store(const struct registry *registry, struct text name,
                                       struct buffer *out);
bool address_find_store(struct call *call, struct text name, const struct store **out);
bool address_find_indexed_store(struct call *call, struct text name, const struct store **out);

/* For Store:Key, it leaves the folded address in the call's scratch buffer. */
bool address_find_value(struct call *call, struct text address, struct target *out);

/* Right after that: the entry of the key even if it is not served, or NULL. */
const struct entry *target_any_entry(const struct call *call, const struct target *target);

/* One spelling for all addresses of the same thing: block:stone, block#12 or block@Rock. */
void address_write_canonical(struct buffer *out, struct text address);

bool address_names_tag(struct text address);
bool address_find_tag(struct call *call, struct text address, const struct store **store,
                      const struct sorted_set **members);

/* A pack that is loaded, or `builtin`. */
bool address_check_pack(struct call *call, struct text name);

void reply_addresses(struct call *call, const entry_list *entries);
