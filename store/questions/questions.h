/* What modders ask of a registry. Each answer is one JSON value, the same on the socket and on the
 * command line. Each returns false, with an error, if the question makes no sense. */
#pragma once

#include "store/build/change_set.h"

typedef bool question(const struct registry *registry, const struct text *arguments, size_t count,
                      struct buffer *json, struct error *error);

/* Address, and perhaps a path: who set each field, and what that replaced. */
question ask_explain;
/* Address: what it inherits from, contains and refers to, and the reverse. The reverse also takes a
 * key that is missing, and a file as Common/path. Under the game's checks, both take NPCRole:Key.
 * With INHERITED after the address, the reverse adds the assets that only inherit a use. */
question ask_uses, ask_used_by;
/* Address: what each layer says and comes to. */
question ask_layers;
/* Where loads_after and the fields of the stores disagree. */
question ask_audit;

/* All that the packs define, without content. */
void write_outline(struct buffer *json, const struct registry *registry);

/* What the asker may know of. */
struct sight {
    bool (*sees)(const void *context, const struct store_type *store); /* NULL stands for files. */
    const void *context;
};

/* The fields of an address's value that name an asset or a file. Of a target that is out of sight,
 * it tells only what the field says. */
bool ask_links(const struct registry *registry, struct text address, struct sight sight,
               struct buffer *json, struct error *error);

/* What a change set would do, down to fields, with the problems and conflicts that it brings. */
void write_diff(struct buffer *json, const struct change_set *changes);

/* What comes of one pack's new file for an address. */
void write_trial(struct buffer *json, const struct change_set *changes, struct text pack,
                 struct text address);
/* The members that tell what comes of one file's new `source`, or with NULL of its removal.
 * `failure` is why that source would not load, or NULL. */
void put_edit_outcome(struct buffer *json, const struct change_set *changes,
                      const struct asset_id *id, const struct source *source,
                      const struct problem *failure);
/* The edits of one pack that another discards, among some entries, as elements of an array. */
void put_conflicts(struct buffer *json, const struct registry *registry, const entry_list *entries);
/* The lowest pack is taken for the base game, unless that is absent or only outlined. */
bool pack_is_a_mod(const struct registry *registry, const struct pack_info *pack);

/* A served asset as a file again, with its Parent and its inline assets. Stops early, leaving
 * nonsense, once `out` is longer than `max_length`. */
void export_write(struct buffer *out, const struct registry *registry, const struct layer *layer,
                  size_t max_length);
