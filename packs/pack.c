#include "packs/pack.h"

#include "codecs/asset/pack_order.h"
#include "codecs/model/pack_settings.h"

static void pack_clear(void *object)
{
    struct pack *pack = object;
    free(pack->mods_folder);
    shared_unref(pack->manifest);
    shared_unref(pack->overlay);
    shared_list_clear(&pack->probe_problems);
    shared_list_clear(&pack->findings);
    shared_unref(pack->name);
    shared_unref(pack->rules);
    shared_unref(pack->root);
    table_clear(&pack->notices);
    table_clear(&pack->common_roots);
    free(pack->chosen_name);
    shared_unref(pack->former_overlay);
    archive_close(pack->archive);
}

struct pack *pack_new(const char *path, const struct pack *old)
{
    struct pack *pack = item_new(sizeof *pack, text_of(path), pack_clear);
    if (!old)
        return pack;
    pack->is_archive = old->is_archive;
    pack->identity = old->identity;
    pack->stamp = old->stamp;
    pack->manifest = shared_ref(old->manifest);
    problem_list_append(&pack->probe_problems, &old->probe_problems);
    problem_list_append(&pack->findings, &old->findings);
    pack->folder_stamp = old->folder_stamp;
    pack->has_manifest_file = old->has_manifest_file;
    pack->looks_like_pack = old->looks_like_pack;
    pack->is_unreadable = old->is_unreadable;
    pack->name = shared_ref(old->name);
    pack->rules = shared_ref(old->rules);
    pack->root = shared_ref(old->root);
    pack->notices = table_share(&old->notices);
    pack->common_roots = table_share(&old->common_roots);
    pack->former_overlay = shared_ref(old->overlay);
    return pack;
}

bool pack_is_code_only(const struct pack *pack)
{
    /* A browser that saves a.zip as a.zip.jar has not made it a plugin. */
    return pack->mods_folder && pack->manifest && pack->manifest->denies_assets &&
           text_ends_in(pack->item.name, ".jar") && !text_ends_in(pack->item.name, ".zip.jar");
}

bool pack_goes_by(const struct pack *pack, const char *name)
{
    return text_equal(text_last_step(pack->item.name), text_of(name)) ||
           (pack->manifest && text_equal(text_of(pack->manifest->name), text_of(name)));
}

bool pack_has_unread_part(const struct pack *pack)
{
    table_each (const struct notice, notice, &pack->notices)
        if (notice->problem->code == PROBLEM_UNREADABLE)
            return true;
    return pack->is_unreadable;
}

char *pack_show(const struct pack *pack, struct text inner)
{
    return pack_shown_path(pack->item.name, inner);
}

static void notice_clear(void *object)
{
    struct notice *notice = object;
    shared_unref(notice->problem);
    free(notice->folder);
}

void pack_set_notice(struct pack *pack, struct text inner, struct problem *problem)
{
    if (!problem && !pack->notices.count)
        return;
    struct notice *notice = item_new(sizeof *notice, inner, notice_clear);
    notice->problem = problem;
    if (problem)
        table_put(&pack->notices, notice);
    else
        table_remove(&pack->notices, &notice->item);
    shared_unref(notice);
}

const struct node *pack_find_node(const struct pack *pack, struct text inner)
{
    const struct node *node = pack->root;
    while (node && inner.length)
        node = table_find(&node->children, text_cut(&inner, '/'));
    return node;
}

static void node_clear(void *object)
{
    struct node *node = object;
    shared_unref(node->source);
    shared_unref(node->document);
    table_clear(&node->children);
}

struct node *node_new(enum node_kind kind, struct text name)
{
    struct node *node = item_new(sizeof *node, name, node_clear);
    node->kind = kind;
    return node;
}
