#include "server/commands/access.h"
#include "server/commands/handlers.h"

static bool always(struct call *call)
{
    (void)call;
    return true;
}

static bool has_many_arguments(struct call *call)
{
    return call->count > SLOW_ITEM_COUNT || call_bytes(call) > SLOW_CHECK_BYTE_COUNT;
}

/* Names are searched in this order, so the busiest come first. */
const struct command commands[] = {
    { "GET", "address", command_get, "Values", .access = { FOR_READERS, access_reads_first },
      .summary = "The resolved JSON, or nil.", .flags = COMMAND_READS_FIRST },
    { "MGET", "address...", command_mget, "Values", .access = { FOR_READERS, access_reads_all },
      .summary = "Several values, from one generation.", .flags = COMMAND_READS_ALL,
      .is_slow = has_many_arguments },
    { "JSON.GET", "address [path...]", command_json_get, "Values",
      .access = { FOR_READERS, access_reads_first },
      .summary =
          "Parts of a value, as in RedisJSON. INDENT, NEWLINE and SPACE options may come first.",
      .flags = COMMAND_READS_FIRST, .is_slow = json_get_is_slow },
    { "JSON.MGET", "address... path", command_json_mget, "Values",
      .access = { FOR_READERS, access_reads_all },
      .summary = "The same part of several values, from one generation.",
      .flags = COMMAND_READS_ALL | COMMAND_ENDS_WITH_PATH, .is_slow = json_mget_is_slow },
    { "EXISTS", "address...", command_exists, "Values", .access = { FOR_READERS, access_reads_all },
      .summary = "How many of them have a value.", .flags = COMMAND_READS_ALL,
      .is_slow = has_many_arguments },
    { "TYPE", "address", command_type, "Values", .access = { FOR_READERS, access_reads_first },
      .summary = "string for a value, set for a tag, or none.", .flags = COMMAND_READS_FIRST },
    { "STORE.VALUES", "store [next]", command_store_values, "Values",
      .access = { FOR_READERS, access_reads_first },
      .summary = "JSON: a page of all its values, and a cursor. Give its `next` for the next page, "
                 "which is of the same generation." },
    { "FIND", "store filter", command_find_keys, "Values",
      .access = { FOR_READERS, access_reads_first },
      .summary = "The keys whose value passes a JSONPath filter, such as `@.Damage > 10`, sorted.",
      .is_slow = always },
    { "FIND.TABLE", "store filter [path...]", command_find_table, "Values",
      .access = { FOR_READERS, access_reads_first },
      .summary = "JSON: the same, with those fields of each.", .is_slow = always },

    { "SMEMBERS", "store@tag", command_smembers, "Tags",
      .access = { FOR_READERS, access_reads_first },
      .summary = "The keys that carry a tag, sorted.", .flags = COMMAND_READS_FIRST,
      .is_slow = smembers_is_slow },
    { "SISMEMBER", "store@tag key", command_sismember, "Tags",
      .access = { FOR_READERS, access_reads_first }, .summary = "1 if the key carries the tag.",
      .flags = COMMAND_READS_FIRST },
    { "SCARD", "store@tag", command_scard, "Tags", .access = { FOR_READERS, access_reads_first },
      .summary = "How many keys carry a tag.", .flags = COMMAND_READS_FIRST },
    { "SINTER", "store@tag...", command_sinter, "Tags", .access = { FOR_READERS, access_reads_all },
      .summary = "The keys that carry all of the tags, sorted.", .flags = COMMAND_READS_ALL,
      .is_slow = tag_sets_are_large },
    { "SUNION", "store@tag...", command_sunion, "Tags", .access = { FOR_READERS, access_reads_all },
      .summary = "The keys that carry any of them.", .flags = COMMAND_READS_ALL,
      .is_slow = tag_sets_are_large },
    { "SDIFF", "store@tag...", command_sdiff, "Tags", .access = { FOR_READERS, access_reads_all },
      .summary = "The keys that carry the first, and none of the others.",
      .flags = COMMAND_READS_ALL, .is_slow = tag_sets_are_large },
    { "TAG.ID", "tag", command_tag_id, "Tags", .access = { FOR_READERS, access_open },
      .summary = "The tag's integer id, stable while the daemon runs, or nil." },
    { "TAG.INDEXES", "store tag", command_tag_indexes, "Tags",
      .access = { FOR_READERS, access_reads_first },
      .summary = "The indexes that carry a tag, ascending.", .is_slow = always },

    { "INDEX.OF", "address", command_index_of, "Indexes",
      .access = { FOR_READERS, access_reads_first },
      .summary = "The key's number, even after its removal, or nil.",
      .flags = COMMAND_READS_FIRST },
    { "INDEX.DIGEST", "store [count]", command_index_digest, "Indexes",
      .access = { FOR_READERS, access_reads_first },
      .summary =
          "JSON: a digest of the table, or of its first indexes, to compare between daemons.",
      .is_slow = always },
    { "INDEX.TABLE", "store", command_index_table, "Indexes",
      .access = { FOR_READERS, access_reads_first },
      .summary =
          "JSON: the ledger's id, all keys in index order, and the indexes that are placeholders.",
      .is_slow = always },

    { "SNAPSHOT.SAVE", "", command_snapshot_save, "Snapshots",
      .access = { FOR_READERS, access_closed }, .flags = COMMAND_NOT_IN_MULTI,
      .summary = "JSON: the id, path and cursor of a snapshot, once that has all that is served." },
    { "SNAPSHOT.FOLLOW", "[id] [cursor] [milliseconds]", command_snapshot_follow, "Snapshots",
      .access = { FOR_READERS, access_closed }, .flags = COMMAND_NOT_IN_MULTI,
      .summary = "The same for the present snapshot, and its delta. It can wait for a change." },
    { "SNAPSHOT.READ", "id offset length", command_snapshot_read, "Snapshots",
      .access = { FOR_READERS, access_closed },
      .summary = "Bytes of that snapshot, at most 4 MiB at a time." },

    { "REF.GET", "base [path]", command_ref_get, "References",
      .access = { FOR_READERS, access_by_handler }, .summary = "The JSON at that place." },
    { "REF.SET", "base path json", command_ref_set, "References",
      .access = { FOR_WRITERS, access_by_handler },
      .summary = "Writes it, if it fits the type. For an asset, it answers after the commit." },
    { "REF.KIND", "base [path]", command_ref_kind, "References",
      .access = { FOR_READERS, access_by_handler },
      .summary = "JSON: its kind, and its length, members or value." },
    { "REF.CLONE", "base [path] [LEASE name]", command_ref_clone, "References",
      .access = { FOR_READERS, access_by_handler },
      .summary = "The base of an independent copy, with one reference." },
    { "ALLOC.NEW", "type [json] [LEASE name]", command_alloc_new, "References",
      .access = { FOR_WRITERS, access_by_handler },
      .summary = "The same for a new value of a component type or store." },
    { "ALLOC.ACQUIRE", "base [LEASE name]", command_alloc_acquire, "References",
      .access = { FOR_READERS, access_by_handler },
      .summary = "Adds a reference, and gives the count of all clients." },
    { "ALLOC.RELEASE", "base [LEASE name]", command_alloc_release, "References",
      .access = { FOR_READERS, access_by_handler },
      .summary = "Likewise gives one up. With the last, the value goes." },
    { "RESOURCE.SET", "name json [TYPE type]", command_resource_set, "References",
      .access = { FOR_WRITERS, access_by_handler },
      .summary = "Makes or replaces a named value. It keeps its type unless one is given." },
    { "RESOURCE.DEL", "name", command_resource_del, "References",
      .access = { FOR_WRITERS, access_by_handler }, .summary = "Removes it. 0 if there is none." },
    { "RESOURCE.LIST", "", command_resource_list, "References",
      .access = { FOR_READERS, access_by_handler }, .summary = "JSON: the name and type of each." },

    { "ENTITY.GET", "world id", command_entity_get, "Worlds",
      .access = { FOR_READERS, access_reads_worlds },
      .summary = "JSON: its name, parent, children and components. Or nil." },
    { "ENTITY.SPAWN", "world [json]", command_entity_spawn, "Worlds",
      .access = { FOR_WRITERS, access_writes_worlds }, .summary = "The id of a new entity." },
    { "ENTITY.DESPAWN", "world id", command_entity_despawn, "Worlds",
      .access = { FOR_WRITERS, access_writes_worlds },
      .summary = "Removes it with its subtree, and gives how many went." },
    { "ENTITY.MOVE", "world id [PARENT id] [POSITION json]", command_entity_move, "Worlds",
      .access = { FOR_WRITERS, access_writes_worlds },
      .summary = "Gives it another parent, or 0 for none, or another position." },
    { "ENTITY.DISABLE", "world id", command_entity_disable, "Worlds",
      .access = { FOR_WRITERS, access_writes_worlds },
      .summary = "Hides it and its subtree from queries." },
    { "ENTITY.ENABLE", "world id", command_entity_enable, "Worlds",
      .access = { FOR_WRITERS, access_writes_worlds }, .summary = "Undoes that." },
    { "ENTITY.ADD", "world id type [json]", command_entity_add, "Worlds",
      .access = { FOR_WRITERS, access_writes_worlds }, .summary = "Adds or replaces a component." },
    { "ENTITY.REMOVE", "world id type", command_entity_remove, "Worlds",
      .access = { FOR_WRITERS, access_writes_worlds },
      .summary = "Removes one. 0 if there is none." },
    { "ENTITY.QUERY", "world [type...] [WITHOUT type] [NAMED name] [DISABLED]",
      command_entity_query, "Worlds", .access = { FOR_READERS, access_reads_worlds },
      .summary = "The ids of the entities that have all those components." },
    { "QUERY.OPEN", "world type... [WITHOUT type] [NAMED name] [DISABLED] [TIMEOUT milliseconds]",
      command_query_open, "Worlds", .access = { FOR_READERS, access_reads_worlds },
      .summary = "The id of a query that keeps those components from changing." },
    { "QUERY.NEXT", "query [count]", command_query_next, "Worlds",
      .access = { FOR_READERS, access_reads_worlds },
      .summary = "JSON: its next rows, 100 unless given." },
    { "QUERY.CLOSE", "query", command_query_close, "Worlds",
      .access = { FOR_READERS, access_reads_worlds }, .summary = "Ends it. 0 if it had ended." },
    { "SCENE.LOAD", "world scene", command_scene_load, "Worlds",
      .access = { FOR_WRITERS, access_writes_worlds },
      .summary = "Replaces the world's content, and gives the id of the new root." },
    { "SCENE.INSTANTIATE", "world scene [position...]", command_scene_instantiate, "Worlds",
      .access = { FOR_WRITERS, access_writes_worlds }, .summary = "The same, but only adds.",
      .flags = COMMAND_SHORT_LIST },
    { "SCENE.PRELOAD", "scene [PIXELS] [METADATA] [LEASE name]", command_scene_preload, "Worlds",
      .access = { FOR_READERS, access_by_handler },
      .summary = "The handle of a batch of all that it needs." },
    { "SCENE.SAVE", "world pack address [IFVERSION version] [FORCE]", command_scene_save, "Worlds",
      .access = { FOR_WRITERS, access_reads_worlds },
      .summary = "Writes the world as a scene, and answers like ASSET.PUT.",
      .flags = COMMAND_NOT_IN_MULTI },
    { "WORLD.LIST", "", command_world_list, "Worlds",
      .access = { FOR_READERS, access_reads_worlds },
      .summary = "JSON: the name of each, and how many entities it has." },
    { "WORLD.INFO", "world", command_world_info, "Worlds",
      .access = { FOR_READERS, access_reads_worlds },
      .summary = "The same for one, with the ids at its top. Or nil." },
    { "WORLD.DROP", "world", command_world_drop, "Worlds",
      .access = { FOR_WRITERS, access_writes_worlds },
      .summary = "Removes it. 0 if there is none." },
    { "COMPONENT.LIST", "", command_component_list, "Worlds",
      .access = { FOR_READERS, access_by_handler },
      .summary = "JSON: the component types, with their defaults and schemas." },

    { "ASSET.INFO", "address", command_asset_info, "Assets",
      .access = { FOR_READERS, access_reads_first },
      .summary = "JSON: where a value comes from, and whether it is stale or incomplete.",
      .is_slow = asset_is_large },
    { "ASSET.UNDER", "address pack", command_asset_under, "Assets",
      .access = { FOR_READERS, access_reads_first },
      .summary = "The value below that pack's layer, or the served one if the pack has no layer.",
      .is_slow = asset_is_large },
    { "ASSET.LAYERS", "address", command_asset_layers, "Assets",
      .access = { FOR_READERS, access_reads_file_of_first },
      .summary = "JSON: what each pack's layer says and comes to, even a failed one.",
      .is_slow = always },
    { "ASSET.LINKS", "address", command_asset_links, "Assets",
      .access = { FOR_READERS, access_reads_first },
      .summary = "JSON: the fields of its value that name an asset or a file.", .is_slow = always },
    { "ASSET.SOURCE", "address pack", command_asset_source, "Assets",
      .access = { FOR_READERS, access_reads_file_of_first },
      .summary = "The text of that pack's file for it, with its comments. Nil if there is none in "
                 "Unicode.",
      .is_slow = always },
    { "ASSET.CHILDREN", "address", command_asset_children, "Assets",
      .access = { FOR_READERS, access_reads_first },
      .summary = "The addresses that inherit straight from it.", .is_slow = always },
    { "ASSET.CONTAINED", "address", command_asset_contained, "Assets",
      .access = { FOR_READERS, access_reads_file_of_first },
      .summary = "The addresses that are inline in it, or generated from it.", .is_slow = always },

    { "ASSET.EXPORT", "address [OWN]", command_asset_export, "Assets",
      .access = { FOR_READERS, access_reads_file_of_first },
      .summary = "The asset as a file: its whole value, with its own inline assets in place. With "
                 "OWN, only what its file says.",
      .is_slow = always },

    { "EXPLAIN", "address [path]", command_explain, "Questions",
      .access = { FOR_READERS, access_closed },
      .summary = "JSON: for each field, who set it and what that replaced.", .is_slow = always },
    { "CONFLICTS", "[pack] [pack]", command_conflicts, "Questions",
      .access = { FOR_READERS, access_closed },
      .summary = "JSON: the edits of one pack that another discards. Packs that are named must be "
                 "involved." },
    { "USES", "address", command_uses, "Questions", .access = { FOR_READERS, access_closed },
      .summary = "JSON: what it inherits from, contains and refers to.", .is_slow = always },
    { "USED.BY", "address [INHERITED]", command_used_by, "Questions",
      .access = { FOR_READERS, access_closed },
      .summary = "JSON: the reverse. It also takes a missing key, or Common/path. INHERITED adds "
                 "the assets that only inherit a use.",
      .is_slow = always },
    { "DIFF", "direction pack", command_diff, "Questions", .access = { FOR_READERS, access_closed },
      .summary =
          "JSON: what would change or break WITH the pack at a path, or WITHOUT a loaded one.",
      .flags = COMMAND_NOT_IN_MULTI },
    { "ASSET.TRY", "pack address json", command_asset_try, "Questions",
      .access = { FOR_READERS, access_closed },
      .summary = "JSON: the problems and the value that ASSET.PUT would give. Nothing is written.",
      .flags = COMMAND_NOT_IN_MULTI },
    { "AUDIT", "", command_audit, "Questions", .access = { FOR_READERS, access_closed },
      .summary = "JSON: where loads_after and the stores' fields disagree.", .is_slow = always },

    { "ASSET.PUT", "pack address json [IFVERSION version] [FORCE]", command_asset_put, "Writing",
      .access = { FOR_WRITERS, access_writes_second },
      .summary = "Checks an asset, writes it into a writable pack, and answers like RELOAD, with "
                 "its new version.",
      .flags = COMMAND_NOT_IN_MULTI },
    { "ASSET.DEL", "pack address [IFVERSION version] [FORCE]", command_asset_del, "Writing",
      .access = { FOR_WRITERS, access_writes_second },
      .summary = "Likewise removes the pack's file for it.", .flags = COMMAND_NOT_IN_MULTI },
    { "ASSET.SAVE", "pack address", command_asset_save, "Writing",
      .access = { FOR_WRITERS, access_writes_second },
      .summary = "Moves what REF.SET wrote into a patch file of a writable pack.",
      .flags = COMMAND_NOT_IN_MULTI },
    { "ASSET.REVERT", "address", command_asset_revert, "Writing",
      .access = { FOR_WRITERS, access_writes_first }, .summary = "Drops that instead.",
      .flags = COMMAND_NOT_IN_MULTI },
    { "PACK.ADD", "path [PERSIST]", command_pack_add, "Writing",
      .access = { FOR_WRITERS, access_closed },
      .summary = "Loads a pack from inside the mods or pack_folders. PERSIST outlasts a restart.",
      .flags = COMMAND_NOT_IN_MULTI },
    { "PACK.CREATE", "pack", command_pack_create, "Writing", .access = { FOR_WRITERS, access_open },
      .summary = "Makes an empty, writable pack in memory.", .flags = COMMAND_NOT_IN_MULTI },
    { "PACK.FILL", "pack address json [address json...]", command_pack_fill, "Writing",
      .access = { FOR_WRITERS, access_fills },
      .summary = "Puts many assets into a pack in memory, all or none, and creates it if need be.",
      .flags = COMMAND_NOT_IN_MULTI },
    { "PACK.REMOVE", "pack [PERSIST]", command_pack_remove, "Writing",
      .access = { FOR_WRITERS, access_closed },
      .summary = "Unloads a mod, an added pack or a pack in memory. Its files stay. PERSIST "
                 "outlasts a restart.",
      .flags = COMMAND_NOT_IN_MULTI },
    { "PACK.FORGET", "pack", command_pack_forget, "Writing",
      .access = { FOR_WRITERS, access_closed },
      .summary = "Takes back a change that was made with PERSIST, even if the pack has gone.",
      .flags = COMMAND_NOT_IN_MULTI },
    { "STORE.REGISTER", "store settings", command_store_register, "Writing",
      .access = { FOR_WRITERS, access_closed },
      .summary = "Adds a store, from its settings as JSON or YAML.",
      .flags = COMMAND_NOT_IN_MULTI },
    { "STORE.UNREGISTER", "store", command_store_unregister, "Writing",
      .access = { FOR_WRITERS, access_closed }, .summary = "Removes such a store.",
      .flags = COMMAND_NOT_IN_MULTI },

    { "EDIT.OPEN", "pack address which", command_edit_open, "Editing",
      .access = { FOR_READERS, access_closed },
      .summary = "JSON: the text and hash of a writable pack's file, or a text to start it with. "
                 "`which` is ASSET, PATCH, or a patch's file.",
      .flags = COMMAND_NOT_IN_MULTI },
    { "EDIT.TRY", "pack address which [text]", command_edit_try, "Editing",
      .access = { FOR_READERS, access_closed },
      .summary = "JSON: what would be served with that text in the file, or without the file. "
                 "Nothing is written.",
      .flags = COMMAND_NOT_IN_MULTI },
    { "EDIT.COMPLETE", "pack address which before after", command_edit_complete, "Editing",
      .access = { FOR_READERS, access_closed },
      .summary = "JSON: what could be written between those two halves of the file's text.",
      .flags = COMMAND_NOT_IN_MULTI },
    { "EDIT.SAVE", "pack address which hash text [FORCE]", command_edit_save, "Editing",
      .access = { FOR_WRITERS, access_closed },
      .summary = "Writes the file in its own encoding, if it still has that hash, or with 0 is "
                 "absent. It answers like RELOAD.",
      .flags = COMMAND_NOT_IN_MULTI },
    { "EDIT.DELETE", "pack address which hash [FORCE]", command_edit_delete, "Editing",
      .access = { FOR_WRITERS, access_closed }, .summary = "Likewise removes it.",
      .flags = COMMAND_NOT_IN_MULTI },
    { "RENAME.PLAN", "address key", command_rename_plan, "Editing",
      .access = { FOR_READERS, access_closed },
      .summary = "JSON: what a rename would change in the writable packs, what it would leave, and "
                 "the plan's id.",
      .flags = COMMAND_NOT_IN_MULTI },
    { "RENAME.APPLY", "address key plan", command_rename_apply, "Editing",
      .access = { FOR_WRITERS, access_closed },
      .summary = "Renames, if that is still the plan, and answers like RELOAD.",
      .flags = COMMAND_NOT_IN_MULTI },

    { "GENERATE.REGISTER", "store pack", command_generate_register, "Generators",
      .access = { FOR_WRITERS, access_closed },
      .summary = "Makes this connection the generator of a pack, from the assets of a store.",
      .flags = COMMAND_NOT_IN_MULTI },
    { "GENERATE.NEXT", "pack [milliseconds]", command_generate_next, "Generators",
      .access = { FOR_WRITERS, access_closed },
      .summary = "Waits for a batch, and gives it as JSON. Nil if the time runs out.",
      .flags = COMMAND_NOT_IN_MULTI },
    { "GENERATE.REPLY", "pack batch json", command_generate_reply, "Generators",
      .access = { FOR_WRITERS, access_closed },
      .summary = "Gives the assets that a batch's keys generate, and lets the commit go on.",
      .flags = COMMAND_NOT_IN_MULTI },
    { "GENERATE.UNREGISTER", "pack", command_generate_unregister, "Generators",
      .access = { FOR_WRITERS, access_closed },
      .summary = "Ends the generator, and leaves its pack.", .flags = COMMAND_NOT_IN_MULTI },

    { "MEDIA.LOAD", "path [WAIT] [PIXELS] [METADATA] [TYPE importer] [LEASE name]",
      command_media_load, "Media", .access = { FOR_READERS, access_reads_files },
      .summary = "A handle with one reference, at once, or with WAIT once it is loaded. The path "
                 "may also be guid:GUID." },
    { "MEDIA.STORE", "path bytes [WAIT] [PIXELS] [OWNER handle] [TYPE importer] [LEASE name]",
      command_media_store, "Media", .access = { FOR_WRITERS, access_writes_files },
      .summary = "The same for an asset that has no file. An owner keeps it alive." },
    { "MEDIA.FIND", "path [METADATA] [TYPE importer]", command_media_find, "Media",
      .access = { FOR_READERS, access_reads_files },
      .summary = "Its handle, with no reference and no load, or nil." },
    { "MEDIA.INFO", "handle", command_media_info, "Media",
      .access = { FOR_READERS, access_reads_files },
      .summary = "JSON: its state, why it failed, and its facts. For a batch, its progress." },
    { "MEDIA.WAIT", "handle [milliseconds]", command_media_wait, "Media",
      .access = { FOR_READERS, access_reads_files },
      .summary = "The same, once it has loaded or failed, or the time has run out." },
    { "MEDIA.STATE", "handle", command_media_state, "Media",
      .access = { FOR_READERS, access_reads_files },
      .summary = "unloaded, requested, loading, loaded or failed." },
    { "MEDIA.PATH", "handle", command_media_path, "Media",
      .access = { FOR_READERS, access_reads_files }, .summary = "Its path." },
    { "MEDIA.READ", "handle [offset] [length] [REVISION number]", command_media_read, "Media",
      .access = { FOR_READERS, access_reads_files },
      .summary = "Its data: a mesh's buffer, a texture's pixels, or bytes. It waits for them. "
                 "With REVISION, it is a CONFLICT if the asset has another by then." },
    { "MEDIA.ACQUIRE", "handle [LEASE name]", command_media_acquire, "Media",
      .access = { FOR_READERS, access_reads_files },
      .summary = "Adds a reference, and gives the count of all clients." },
    { "MEDIA.RELEASE", "handle [LEASE name]", command_media_release, "Media",
      .access = { FOR_READERS, access_reads_files },
      .summary = "Likewise gives one up, of this connection's or the lease's." },
    { "MEDIA.LEASE", "name [milliseconds]", command_media_lease, "Media",
      .access = { FOR_READERS, access_open },
      .summary = "Starts or renews a lease, or with 0 ends it. Gives how many handles it holds." },
    { "MEDIA.UNLOAD", "handle", command_media_unload, "Media",
      .access = { FOR_READERS, access_writes_files },
      .summary = "Frees its content, whoever holds it. 0 if it is unloaded, or being loaded." },
    { "MEDIA.COLLECT", "", command_media_collect, "Media",
      .access = { FOR_READERS, access_reads_files },
      .summary = "Frees all that nobody holds, and gives how many handles went." },
    { "MEDIA.STATUS", "", command_media_status, "Media",
      .access = { FOR_READERS, access_reads_files },
      .summary = "JSON: the handles, bytes, loads under way and leases." },
    { "BATCH.NEW", "[PIXELS] [METADATA] [LEASE name]", command_batch_new, "Media",
      .access = { FOR_READERS, access_reads_files }, .summary = "The handle of an empty batch." },
    { "BATCH.ADD", "batch path...", command_batch_add, "Media",
      .access = { FOR_READERS, access_reads_files },
      .summary = "Loads each, holds it in the batch, and gives their handles." },
    { "FILE.GET", "path [offset] [length]", command_file_get, "Media",
      .access = { FOR_READERS, access_reads_files },
      .summary = "The bytes of any file under Common/, or nil." },
    { "FILE.INFO", "path", command_file_info, "Media",
      .access = { FOR_READERS, access_reads_files },
      .summary = "JSON: its pack, size and SHA-256. Or nil." },
    { "FILE.LIST", "[PREFIX prefix] [AFTER path] [COUNT count]", command_file_list, "Media",
      .access = { FOR_READERS, access_reads_files },
      .summary = "JSON: a page of the files under Common/, each with its pack, size and SHA-256." },

    { "SCAN", "cursor [MATCH pattern] [COUNT count] [TYPE type]", command_scan, "Listings",
      .access = { FOR_READERS, access_scans },
      .summary = "Addresses, a page at a time. Patterns ignore case.", .is_slow = scan_is_slow },
    { "KEYS", "pattern", command_keys, "Listings", .access = { FOR_READERS, access_lists_first },
      .summary = "All addresses that match, sorted.", .is_slow = always },
    { "SEARCH",
      "[TEXT words] [STORE store] [TAG tag] [AFTER address] [OFFSET count] [COUNT count] [FAILED]",
      command_search, "Listings", .access = { FOR_READERS, access_searches },
      .summary = "JSON: a page of the assets that have each word in their address or as a tag. "
                 "FAILED takes in those with no value.",
      .is_slow = always },
    { "DBSIZE", "", command_dbsize, "Listings", .access = { FOR_READERS, access_closed },
      .summary = "How many assets are served." },
    { "STORE.LIST", "", command_store_list, "Listings", .access = { FOR_READERS, access_open },
      .summary = "JSON: the stores, in load order." },
    { "STORE.SCHEMA", "store", command_store_schema, "Listings",
      .access = { FOR_READERS, access_closed },
      .summary = "JSON: its own schema and then the files that it refers to, by URI. Empty if it "
                 "has none.",
      .is_slow = always },
    { "PACK.LIST", "", command_pack_list, "Listings", .access = { FOR_READERS, access_closed },
      .summary = "JSON: the packs, lowest first." },
    { "PACK.PERSISTED", "", command_pack_persisted, "Listings",
      .access = { FOR_READERS, access_closed },
      .summary = "JSON: the packs that were added or removed with PERSIST." },
    { "PACK.KEYS", "pack", command_pack_keys, "Listings", .access = { FOR_READERS, access_closed },
      .summary =
          "JSON: the addresses that a pack gives a value, even a covered one, in load order.",
      .is_slow = always },

    { "HISTORY", "[address] [CURSOR cursor] [COUNT count]", command_history, "Generations",
      .access = { FOR_READERS, access_closed },
      .summary = "JSON: a page of the changes to one asset or to all, newest first, with their "
                 "causes and fields.",
      .flags = COMMAND_NOT_IN_MULTI },
    { "GENERATION.LIST", "[CURSOR cursor] [COUNT count]", command_generation_list, "Generations",
      .access = { FOR_READERS, access_closed },
      .summary = "JSON: a page of the generations that the history keeps, newest first.",
      .flags = COMMAND_NOT_IN_MULTI },
    { "GENERATION.DIFF", "generation generation [CURSOR cursor] [COUNT count]",
      command_generation_diff, "Generations", .access = { FOR_READERS, access_closed },
      .summary = "JSON: a page of the assets that differ between two generations, each given by "
                 "its number or name.",
      .flags = COMMAND_NOT_IN_MULTI },
    { "GENERATION.NAME", "[generation] name", command_generation_name, "Generations",
      .access = { FOR_WRITERS, access_closed },
      .summary = "Names a generation, or the served one. The history never drops a named one.",
      .flags = COMMAND_NOT_IN_MULTI },
    { "GENERATION.UNNAME", "name", command_generation_unname, "Generations",
      .access = { FOR_WRITERS, access_closed }, .summary = "Takes a name away.",
      .flags = COMMAND_NOT_IN_MULTI },
    { "GENERATION.PENDING", "[CURSOR cursor] [COUNT count]", command_generation_pending,
      "Generations", .access = { FOR_READERS, access_closed },
      .summary =
          "JSON: whether a change is held, its id, a page of its changes, and its new problems.",
      .flags = COMMAND_NOT_IN_MULTI },
    { "GENERATION.COMMIT", "[id]", command_generation_commit, "Generations",
      .access = { FOR_WRITERS, access_closed },
      .summary = "Scans, lets what is held through, and answers like RELOAD. With an id, only if "
                 "that is still what is held.",
      .flags = COMMAND_NOT_IN_MULTI },
    { "GENERATION.ROLLBACK", "generation", command_generation_rollback, "Generations",
      .access = { FOR_WRITERS, access_closed },
      .summary = "Serves that generation's assets again, and holds every change until "
                 "GENERATION.RESUME. It answers like RELOAD.",
      .flags = COMMAND_NOT_IN_MULTI },
    { "GENERATION.RESUME", "", command_generation_resume, "Generations",
      .access = { FOR_WRITERS, access_closed },
      .summary =
          "Ends a rollback, and answers like RELOAD. The files then go through the gate as usual.",
      .flags = COMMAND_NOT_IN_MULTI },

    { "PROBLEMS", "", command_problems, "Daemon", .access = { FOR_READERS, access_closed },
      .summary = "JSON: the current problems.", .is_slow = always },
    { "PROBLEM.SEARCH", "[TEXT words] [ADDRESS address] [OFFSET count] [COUNT count]",
      command_problem_search, "Daemon", .access = { FOR_READERS, access_closed },
      .summary = "JSON: a page of them, the gravest first, with their source lines.",
      .is_slow = always },
    { "RELOAD", "[DRYRUN]", command_reload, "Daemon", .access = { FOR_READERS, access_closed },
      .summary = "Scans now, and answers after the commit with JSON: what changed, and what fails. "
                 "DRYRUN commits nothing.",
      .flags = COMMAND_NOT_IN_MULTI },
    { "STATUS", "", command_status, "Daemon", .access = { FOR_READERS, access_open },
      .summary = "JSON: what `assetd status` shows." },
    { "READY", "[STRICT]", command_ready, "Daemon", .access = { FOR_ANYONE, access_open },
      .summary = "JSON: whether anything is held, stale or rolled back. STRICT also looks at the "
                 "disk, and is `ready` only if the files are what is served.",
      .flags = COMMAND_NOT_IN_MULTI },
    { "INFO", "[section...]", command_info, "Daemon", .access = { FOR_READERS, access_open },
      .summary = "The same and more, as Redis writes it.", .flags = COMMAND_SHORT_LIST },
    { "CONFIG GET", "pattern...", command_config_get, "Daemon",
      .access = { FOR_READERS, access_open },
      .summary = "The few Redis settings that clients ask for.", .flags = COMMAND_SHORT_LIST },
    { "COMMAND COUNT", "", command_command_count, "Daemon",
      .access = { FOR_READERS, access_closed }, .summary = "How many commands there are." },
    { "COMMAND DOCS", "[name...]", command_command_docs, "Daemon",
      .access = { FOR_READERS, access_open }, .summary = "Their summaries and arguments." },
    { "COMMAND INFO", "[name...]", command_command, "Daemon",
      .access = { FOR_READERS, access_closed }, .summary = "Their arities and flags." },
    { "COMMAND", "", command_command, "Daemon", .access = { FOR_READERS, access_open },
      .summary = "The same for all of them." },

    { "MULTI", "", command_multi, "Transactions", .access = { FOR_READERS, access_open },
      .summary = "Starts to queue commands.",
      .flags = COMMAND_NEEDS_SOCKET | COMMAND_NEVER_QUEUED },
    { "EXEC", "", command_exec, "Transactions", .access = { FOR_READERS, access_open },
      .summary = "Runs them all against one generation.",
      .flags = COMMAND_NEEDS_SOCKET | COMMAND_NEVER_QUEUED },
    { "DISCARD", "", command_discard, "Transactions", .access = { FOR_READERS, access_open },
      .summary = "Forgets them.", .flags = COMMAND_NEEDS_SOCKET | COMMAND_NEVER_QUEUED },

    { "CHANGES.SINCE", "[cursor]", command_changes_since, "Events",
      .access = { FOR_READERS, access_closed },
      .summary =
          "JSON: the messages after a cursor, or why they are lost, and the present cursor." },
    { "CHANGES.WAIT", "cursor milliseconds [VALUES] [STORE store]", command_changes_wait, "Events",
      .access = { FOR_READERS, access_follows_store },
      .summary = "The same, once there is a change or the time has run out. 0 is no limit. VALUES "
                 "adds the new values by address, and STORE leaves out all other stores." },
    { "SUBSCRIBE", "channel...", command_subscribe, "Events",
      .access = { FOR_READERS, access_subscribes },
      .summary = "Joins channels: assets, assets:Store, packs, stores, media or files.",
      .flags = COMMAND_NEEDS_SOCKET | COMMAND_WHILE_SUBSCRIBED | COMMAND_NOT_IN_MULTI |
               COMMAND_SHORT_LIST },
    { "UNSUBSCRIBE", "[channel...]", command_unsubscribe, "Events",
      .access = { FOR_READERS, access_open }, .summary = "Leaves them, or all.",
      .flags = COMMAND_NEEDS_SOCKET | COMMAND_WHILE_SUBSCRIBED | COMMAND_NOT_IN_MULTI |
               COMMAND_SHORT_LIST },
    { "PSUBSCRIBE", "pattern...", command_psubscribe, "Events",
      .access = { FOR_READERS, access_closed }, .summary = "Joins every channel that matches.",
      .flags = COMMAND_NEEDS_SOCKET | COMMAND_WHILE_SUBSCRIBED | COMMAND_NOT_IN_MULTI },
    { "PUNSUBSCRIBE", "[pattern...]", command_punsubscribe, "Events",
      .access = { FOR_READERS, access_closed }, .summary = "Leaves them, or all.",
      .flags = COMMAND_NEEDS_SOCKET | COMMAND_WHILE_SUBSCRIBED | COMMAND_NOT_IN_MULTI |
               COMMAND_SHORT_LIST },

    { "HELLO", "[version] [AUTH user token] [SETNAME name]", command_hello, "Connection",
      .access = { FOR_ANYONE, access_open },
      .summary = "Chooses RESP2 or RESP3, and describes the server.",
      .flags = COMMAND_NEEDS_SOCKET },
    { "AUTH", "[user] token", command_auth, "Connection", .access = { FOR_ANYONE, access_open },
      .summary = "Presents the token. Any user name will do.", .flags = COMMAND_NEEDS_SOCKET },
    { "PING", "[message]", command_ping, "Connection", .access = { FOR_READERS, access_open },
      .summary = "PONG, or the message.", .flags = COMMAND_WHILE_SUBSCRIBED },
    { "ECHO", "message", command_echo, "Connection", .access = { FOR_READERS, access_open },
      .summary = "The message." },
    { "SELECT", "database", command_select, "Connection", .access = { FOR_READERS, access_open },
      .summary = "Only database 0 exists." },
    { "QUIT", "", command_quit, "Connection", .access = { FOR_ANYONE, access_open },
      .summary = "Closes the connection.",
      .flags = COMMAND_NEEDS_SOCKET | COMMAND_WHILE_SUBSCRIBED | COMMAND_NEVER_QUEUED },
    { "RESET", "", command_reset, "Connection", .access = { FOR_ANYONE, access_open },
      .summary = "Makes the connection as new.",
      .flags = COMMAND_NEEDS_SOCKET | COMMAND_WHILE_SUBSCRIBED | COMMAND_NEVER_QUEUED },
    { "CLIENT ID", "", command_client_id, "Connection", .access = { FOR_READERS, access_open },
      .summary = "The connection's number." },
    { "CLIENT GETNAME", "", command_client_getname, "Connection",
      .access = { FOR_READERS, access_open }, .summary = "Its name, or nil." },
    { "CLIENT SETNAME", "name", command_client_setname, "Connection",
      .access = { FOR_READERS, access_open }, .summary = "Names it." },
    { "CLIENT SETINFO", "attribute value", command_client_setinfo, "Connection",
      .access = { FOR_READERS, access_open }, .summary = "Records LIB-NAME or LIB-VER." },
    { "CLIENT INFO", "", command_client_info, "Connection", .access = { FOR_READERS, access_open },
      .summary = "A line about this connection." },
    { "CLIENT LIST", "", command_client_list, "Connection",
      .access = { FOR_READERS, access_closed }, .summary = "A line about each connection." },
    { "CLIENT TRACKING", "switch [option...]", command_client_tracking, "Connection",
      .access = { FOR_READERS, access_tracks_own_reads },
      .summary = "ON or OFF: invalidations for a client's cache. Options: REDIRECT id, BCAST, "
                 "PREFIX text, OPTIN, OPTOUT, NOLOOP.",
      .flags = COMMAND_NEEDS_SOCKET },
    { "CLIENT CACHING", "choice", command_client_caching, "Connection",
      .access = { FOR_READERS, access_open },
      .summary = "YES or NO: whether to track the next command, under OPTIN or OPTOUT." },
    { "CLIENT GETREDIR", "", command_client_getredir, "Connection",
      .access = { FOR_READERS, access_open },
      .summary = "The client that invalidations go to, 0 for this one, or -1." },
    { "CLIENT TRACKINGINFO", "", command_client_trackinginfo, "Connection",
      .access = { FOR_READERS, access_open }, .summary = "The tracking options in force." },
    { "CLIENT MAINT_NOTIFICATIONS", "switch [option...]", command_accept, "Connection",
      .access = { FOR_READERS, access_open },
      .summary = "Accepted. There is never maintenance to announce." },
};

const size_t command_count = COUNT_OF(commands);

/* What follows `word` in the name: "" if nothing does, and NULL if the name starts otherwise. */
static const char *after_word(const char *name, struct text word)
{
    for (size_t i = 0; i < word.length; i++)
        if (!name[i] || name[i] == ' ' || ascii_lower(name[i]) != ascii_lower(word.data[i]))
            return NULL;
    name += word.length;
    return *name == ' ' ? name + 1 : *name ? NULL : name;
}

const struct command *command_find(const struct text *arguments, size_t count, size_t *words)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const char *rest = after_word(commands[i].name, arguments[0]);
        if (rest && (!*rest || (count > 1 && text_is(arguments[1], rest)))) {
            *words = *rest ? 2 : 1;
            return &commands[i];
        }
    }
    return NULL;
}

bool command_has_subcommands(struct text name)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const char *rest = after_word(commands[i].name, name);
        if (rest && *rest)
            return true;
    }
    return false;
}

static struct arity count_arguments(const struct command *command)
{
    struct arity arity = { 0 };
    bool is_optional = false;
    bool repeats = false;
    for (const char *at = command->usage; *at; at++) {
        is_optional = *at == '[' || (is_optional && *at != ']');
        repeats = repeats || *at == '.';
        if (at == command->usage || at[-1] == ' ') {
            arity.least += !is_optional;
            arity.most++;
        }
    }
    arity.most = repeats ? SIZE_MAX : arity.most;
    return arity;
}

static struct arity arities[COUNT_OF(commands)];

__attribute__((constructor)) static void count_all_arguments(void)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        arities[i] = count_arguments(&commands[i]);
}

struct arity command_arity(const struct command *command)
{
    return arities[command - commands];
}
