/* The handlers that table.c lists, by the file that has them. */
#pragma once

#include "server/commands/command.h"
#include "store/questions/search.h"

/* The Redis release whose protocol is spoken. */
#define REDIS_VERSION "7.4.0"

/* A call that touches more items or bytes than this leaves the loop. */
enum {
    SLOW_ITEM_COUNT = 512,
    SLOW_BYTE_COUNT = 64 << 10,
    SLOW_CHECK_BYTE_COUNT = 16 << 10, /* If they are parsed, folded or checked. */
    SLOW_COPY_BYTE_COUNT = 1 << 20,   /* If they are only copied or freed. */
};

/* lookups.c */
command_handler command_get, command_mget, command_exists, command_type, command_index_of;

/* json_get.c */
command_handler command_json_get;
bool json_get_is_slow(struct call *call);
/* The same two, for a value that has been found, or for none. */
void json_get_reply(struct call *call, struct text value);
bool json_get_takes_long(const struct call *call, struct text value);
/* Whether the path is sure to be, over values of so many bytes in all. */
bool path_is_quick(struct text path, size_t value_bytes);

/* json_mget.c */
command_handler command_json_mget;
bool json_mget_is_slow(struct call *call);
/* Sets the value, to none for a missing key. False for a wrong address. */
typedef bool value_finder(struct call *call, size_t argument, struct text *value);
/* The same two, for values from elsewhere. The first fails, unfinished, where `find` does. */
bool json_mget_reply(struct call *call, value_finder *find);
bool json_mget_takes_long(struct call *call, value_finder *find);

/* tag_sets.c */
command_handler command_smembers, command_sismember, command_scard, command_tag_id,
    command_tag_indexes;
bool smembers_is_slow(struct call *call);

/* tag_algebra.c */
command_handler command_sinter, command_sunion, command_sdiff;
bool tag_sets_are_large(struct call *call);

/* store_values.c */
command_handler command_store_values;

/* store_schema.c */
command_handler command_store_schema;

/* find.c */
command_handler command_find_keys, command_find_table;

/* snapshots.c */
command_handler command_snapshot_save, command_snapshot_follow, command_snapshot_read;

/* keyspace.c */
command_handler command_scan, command_keys, command_dbsize;
bool scan_is_slow(struct call *call);

/* assets.c */
command_handler command_asset_info, command_asset_export, command_asset_under,
    command_asset_children, command_asset_contained, command_asset_source;
bool asset_is_large(struct call *call);

/* search.c */
command_handler command_search, command_problem_search;
/* Otherwise replies with an error. */
bool search_read_request(struct call *call, struct search_request *out);

/* catalog.c */
command_handler command_index_digest;
command_handler command_pack_persisted, command_pack_forget;
command_handler command_index_table, command_store_list, command_pack_list, command_pack_keys,
    command_problems;

/* questions.c */
command_handler command_explain, command_conflicts, command_uses, command_used_by, command_audit,
    command_asset_layers, command_asset_links;

/* reload.c */
command_handler command_diff, command_reload, command_asset_put, command_asset_del,
    command_asset_try, command_asset_save, command_asset_revert, command_pack_add,
    command_pack_create, command_pack_fill, command_pack_remove, command_store_register,
    command_store_unregister;

/* editing.c */
command_handler command_edit_open, command_edit_try, command_edit_complete, command_edit_save,
    command_edit_delete, command_rename_plan, command_rename_apply;

/* generators.c */
command_handler command_generate_register, command_generate_unregister, command_generate_next,
    command_generate_reply;

/* tracking_options.c */
command_handler command_client_tracking, command_client_caching, command_client_getredir,
    command_client_trackinginfo;

/* media_loads.c */
command_handler command_media_load, command_media_store, command_media_find, command_batch_new,
    command_batch_add;

/* media_handles.c */
command_handler command_media_info, command_media_state, command_media_path, command_media_wait,
    command_media_acquire, command_media_release, command_media_lease, command_media_unload,
    command_media_collect, command_media_status;

/* media_bytes.c */
command_handler command_media_read, command_file_get, command_file_info;
/* file_list.c */
command_handler command_file_list;

/* scenes.c */
command_handler command_scene_load, command_scene_instantiate, command_scene_preload,
    command_scene_save;

/* worlds.c */
command_handler command_world_list, command_world_info, command_world_drop, command_component_list;

/* entities.c */
command_handler command_entity_spawn, command_entity_get, command_entity_despawn,
    command_entity_move, command_entity_enable, command_entity_disable, command_entity_add,
    command_entity_remove;

/* entity_queries.c */
command_handler command_entity_query, command_query_open, command_query_next, command_query_close;

/* refs.c */
command_handler command_ref_get, command_ref_kind, command_ref_set, command_ref_clone;

/* resources.c */
command_handler command_resource_set, command_resource_del, command_resource_list;

/* allocs.c */
command_handler command_alloc_new, command_alloc_acquire, command_alloc_release;

/* transactions.c */
command_handler command_multi, command_exec, command_discard;

/* changes.c */
command_handler command_changes_since, command_changes_wait;

struct changes_wait_options {
    bool wants_values;
    struct text store;
};

bool changes_wait_read_options(struct call *call, struct changes_wait_options *out);

/* pubsub.c */
command_handler command_subscribe, command_unsubscribe, command_psubscribe, command_punsubscribe;

/* connection.c */
command_handler command_hello, command_auth, command_ping, command_echo, command_select,
    command_quit, command_reset, command_client_id, command_client_getname, command_client_setname,
    command_client_setinfo, command_client_info, command_client_list, command_accept;

/* status.c */
command_handler command_status, command_info, command_config_get;

/* ready.c */
command_handler command_ready;

/* describe.c */
command_handler command_command, command_command_count, command_command_docs;

/* generations.c, and for those that load, reload.c */
command_handler command_history, command_generation_list, command_generation_diff,
    command_generation_name, command_generation_unname, command_generation_pending,
    command_generation_commit, command_generation_rollback, command_generation_resume;
