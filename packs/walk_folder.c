#include "packs/walk_folder.h"

#include "packs/disk/watcher.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* Each level holds a descriptor. */
enum {
    MAX_FOLDER_DEPTH = 64
};

struct walk {
    struct scanner *scanner;
    struct pack *pack;
    struct buffer path;
    size_t depth;
};

struct folder {
    int descriptor;
    struct node *node; /* New. */
    struct zone zone;
};

static struct node *visit_folder(struct walk *walk, int descriptor, struct text name,
                                 const struct node *old, const struct hint *hint);

static void note_unreadable(struct walk *walk, int failure)
{
    char *file = pack_show(walk->pack, buffer_text(&walk->path));
    struct place place = { .pack = walk->pack->name->data, .file = file };
    pack_set_notice(
        walk->pack, buffer_text(&walk->path),
        problem_new(PROBLEM_UNREADABLE, place, "cannot read this: %s", errno_text(failure)));
    free(file);
}

/* What cannot be looked at is not known to be gone, so it stays. */
static struct node *keep_unreadable(struct walk *walk, const struct found_file *found_file,
                                    int failure)
{
    note_unreadable(walk, failure);
    return found_file->old ? shared_ref(found_file->old)
                           : node_new(NODE_SKIPPED, found_file->node_name);
}

static struct node *nothing(struct walk *walk, const struct found_file *found_file)
{
    scanner_forget(walk->scanner, walk->pack, found_file->old, found_file->path);
    return NULL;
}

/* Without its list of stores. */
static struct zone zone_here(const struct walk *walk)
{
    struct zone zone = { 0 };
    zone_find(&zone, walk->scanner->request->rules, buffer_text(&walk->path));
    zone_clear(&zone);
    return zone;
}

static bool leads_to_content(const struct walk *walk)
{
    struct zone zone = zone_here(walk);
    return zone.is_common || zone.leads_to_store;
}

static struct node *enter(struct walk *walk, const struct folder *outer,
                          const struct found_file *found_file, const struct hint *hint)
{
    if (!zone_here(walk).is_worth_entering)
        return nothing(walk, found_file);
    if (walk->depth >= MAX_FOLDER_DEPTH)
        return scanner_skip(walk->scanner, found_file, PROBLEM_LIMIT,
                            "folders are nested too deeply here, and this one is skipped");
    int descriptor = openat(outer->descriptor, found_file->node_name.data,
                            O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0)
        return errno == ENOENT ? nothing(walk, found_file)
                               : keep_unreadable(walk, found_file, errno);
    const struct node *old = found_file->old;
    if (old && old->kind != NODE_FOLDER)
        old = nothing(walk, found_file);
    struct node *node = visit_folder(walk, descriptor, found_file->node_name, old, hint);
    close(descriptor);
    return node;
}

static struct node *skip_special(struct walk *walk, const struct found_file *found_file,
                                 bool is_link)
{
    bool is_claimed =
        zone_claim(found_file->zone, found_file->node_name).type || found_file->zone->is_common;
    if (!is_claimed && !(is_link && leads_to_content(walk)))
        return nothing(walk, found_file);
    return scanner_skip(walk->scanner, found_file, PROBLEM_UNSAFE_PATH,
                        is_link ? "links inside a pack are not followed; copy the target here"
                                : "this is not a plain file, and is skipped");
}

/* Returns 0 or an errno value. */
static int look_at(struct walk *walk, const struct folder *folder, struct found_file *found_file,
                   unsigned char *type)
{
    struct stat status;
    const char *name = found_file->node_name.data;
    while (fstatat(folder->descriptor, name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
        if (errno != ENOENT)
            return errno;
        if (!found_file->old || !scanner_comes_back(walk->scanner, folder->descriptor, name))
            return ENOENT;
    }
    *type = (unsigned char)IFTODT(status.st_mode);
    found_file->stamp = stamp_of(&status);
    return 0;
}

static struct node *find_node(struct walk *walk, const struct folder *folder,
                              struct found_file *found_file, unsigned char type,
                              const struct hint *hint)
{
    /* A new definition's stamp is taken when it is read. */
    bool must_look = type == DT_UNKNOWN || folder->zone.is_common ||
                     (found_file->old && found_file->old->kind == NODE_SOURCE);
    int failure = must_look ? look_at(walk, folder, found_file, &type) : 0;
    if (failure)
        return failure == ENOENT ? nothing(walk, found_file)
                                 : keep_unreadable(walk, found_file, failure);
    if (type == DT_DIR)
        return enter(walk, folder, found_file, hint);
    if (type != DT_REG)
        return skip_special(walk, found_file, type == DT_LNK);
    return scanner_take_file(walk->scanner, found_file);
}

static void visit_name(struct walk *walk, const struct folder *folder, const char *name,
                       unsigned char type, const struct hint *hint)
{
    size_t outer_length = walk->path.length;
    if (outer_length)
        buffer_add_char(&walk->path, '/');
    buffer_add_string(&walk->path, name);
    struct table *children = &folder->node->children;
    /* Its own copy of the path, since walking on may move the buffer. */
    char *path = text_copy(buffer_text(&walk->path));
    struct found_file found_file = { walk->pack,
                                     &folder->zone,
                                     text_of(path),
                                     { name, strlen(name) },
                                     .old = table_find(children, text_of(name)) };
    pack_set_notice(walk->pack, found_file.path, NULL);
    struct node *node = find_node(walk, folder, &found_file, type, hint);
    if (node && node != found_file.old)
        table_put(children, node);
    else if (!node && found_file.old)
        table_remove(children, &found_file.old->item);
    shared_unref(node);
    free(path);
    walk->path.length = outer_length;
}

static void visit_all(struct walk *walk, const struct folder *folder, const struct node *old)
{
    watcher_enter_folder(walk->scanner->request->watcher, pack_path(walk->pack),
                         buffer_text(&walk->path));
    folder_listing listing = { 0 };
    int failure = folder_list(folder->descriptor, &listing);
    if (failure && failure != ENOENT) {
        note_unreadable(walk, failure);
        folder_listing_clear(&listing);
        return;
    }
    list_each (entry, &listing)
        visit_name(walk, folder, entry->name, entry->type, NULL);
    if (old)
        table_each (const struct node, child, &old->children)
            if (!folder_listing_has(&listing, child->item.name.data))
                visit_name(walk, folder, child->item.name.data, DT_UNKNOWN, NULL);
    folder_listing_clear(&listing);
}

static struct node *visit_folder(struct walk *walk, int descriptor, struct text name,
                                 const struct node *old, const struct hint *hint)
{
    struct folder folder = { descriptor, node_new(NODE_FOLDER, name), { 0 } };
    if (old)
        folder.node->children = table_share(&old->children);
    zone_find(&folder.zone, walk->scanner->request->rules, buffer_text(&walk->path));
    walk->depth++;
    if (old && hint && !hint->is_whole) {
        table_each (const struct hint, inner, &hint->children)
            visit_name(walk, &folder, inner->item.name.data, DT_UNKNOWN, inner);
    } else {
        visit_all(walk, &folder, old);
    }
    walk->depth--;
    zone_clear(&folder.zone);
    return folder.node;
}

void walk_folder_pack(struct scanner *scanner, struct pack *pack, const struct hint *hint)
{
    struct walk walk = { .scanner = scanner, .pack = pack };
    pack_set_notice(pack, TEXT(""), NULL);
    int root = open(pack_path(pack), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (root < 0) {
        note_unreadable(&walk, errno);
        /* So that the next scan takes it for replaced, and walks all of it. */
        pack->inode = 0;
        return;
    }
    struct node *old = pack->root;
    pack->root = visit_folder(&walk, root, TEXT(""), old, hint);
    scanner_read(scanner, pack, root);
    shared_unref(old);
    close(root);
    buffer_clear(&walk.path);
}
