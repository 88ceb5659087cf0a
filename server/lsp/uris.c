#include "server/lsp/uris.h"

#include "packs/disk/files.h"
#include "server/os/log.h"
#include "server/os/scratch.h"

#include <uriparser/Uri.h>

struct copy {
    struct item item;
    struct stamp stamp;
};

static char *decode(const char *uri)
{
    struct text rest = text_of(uri);
    if (!text_is(text_cut(&rest, ':'), "file") || !rest.data || strstr(uri, "%00"))
        return NULL;
    struct text host = NO_TEXT;
    if (text_starts_with(rest, TEXT("//"))) {
        rest = text_from(rest, 2);
        host = (struct text){ rest.data, strcspn(rest.data, "/") };
        rest = text_from(rest, host.length);
    }
    if (!text_starts_with(rest, TEXT("/")))
        return NULL;
    char *path = text_copy(rest);
    uriUnescapeInPlaceA(path);
    char *machine = text_copy(text_is(host, "localhost") ? NO_TEXT : host);
    uriUnescapeInPlaceA(machine);
    string_replace(&path, strlen(path) < MAX_PATH_BYTES ? path_from_uri_form(text_of(machine), path)
                                                        : NULL);
    path_allow_share(text_of(path));
    free(machine);
    return path;
}

char *uris_path(const struct lsp_uris *uris, const char *uri)
{
    char *given = decode(uri);
    char *path = given ? path_absolute(given) : NULL;
    const char *original =
        path && uris->copies_folder ? path_below(text_of(uris->copies_folder), path) : NULL;
    if (original)
        string_replace(&path, path_unnest(original));
    free(given);
    return path;
}

static char *uri_below(const char *folder_uri, const char *path)
{
    struct buffer uri = { 0 };
    buffer_add_string(&uri, folder_uri);
    for (struct text rest = text_of(path); rest.length;) {
        struct text step = text_cut(&rest, '/');
        /* Editors do not take a/./b for a/b. */
        if (text_equal(step, TEXT(".")))
            continue;
        buffer_add_char(&uri, '/');
        char *room = buffer_reserve(&uri, 3 * step.length);
        uri.length +=
            (size_t)(uriEscapeExA(step.data, text_end(step), room, URI_FALSE, URI_FALSE) - room);
    }
    return buffer_take(&uri);
}

char *uri_of_path(const char *path)
{
    char *form = path_to_uri_form(path);
    bool has_host = text_starts_with(text_of(form), TEXT("//"));
    char *uri = uri_below(has_host ? "file:/" : "file://", form + 1 + has_host);
    free(form);
    return uri;
}

static char *place_of_copy(const struct lsp_uris *uris, const char *path)
{
    char *place = path_nest(path);
    string_replace(&place, xformat("%s/%s", uris->copies_folder, place));
    return place;
}

static const struct pack_info *archive_of(const struct registry *registry, const char *file)
{
    for (size_t i = 0; registry->packs && i < registry->packs->packs.count; i++) {
        const struct pack_info *pack = registry->packs->packs.items[i];
        if (pack->is_archive && pack_inner_path(pack, file))
            return pack;
    }
    return NULL;
}

static void renew_copy(struct lsp_uris *uris, const char *path, const char *archive,
                       const char *file, const struct registry *registry, struct excerpts *excerpts)
{
    struct stamp stamp = path_stamp(archive);
    struct copy *copy = table_find(&uris->copies, text_of(path));
    if (copy && stamps_equal(copy->stamp, stamp))
        return;
    char *place = place_of_copy(uris, path);
    excerpts_read(excerpts, registry, NULL, file);
    if (scratch_write(place, buffer_text(&excerpts->bytes))) {
        copy = table_adopt(&uris->copies, item_new(sizeof *copy, text_of(path), NULL));
        copy->stamp = stamp;
    } else {
        log_line("warning: cannot write %s, the copy of a file in an archive", place);
    }
    free(place);
}

static char *name_in_workspace(const struct lsp_uris *uris, const char *file, const char *path)
{
    /* So a mod that is linked into the workspace is named through its link. */
    if (uris->folders.count && !path_root_length(text_of(file)) && !path_climbs(text_of(file)))
        return uri_below(uris->folders.items->uri, file);
    list_each (folder, &uris->folders)
        if (strcmp(folder->path, path) == 0 || path_below(text_of(folder->path), path))
            return uri_below(folder->uri, path_below(text_of(folder->path), path));
    return uri_of_path(path);
}

char *uris_name(struct lsp_uris *uris, const char *file, const struct registry *registry,
                struct excerpts *excerpts)
{
    const struct pack_info *archive = archive_of(registry, file);
    /* The names in an archive are a stranger's. */
    if (archive && path_climbs(text_of(pack_inner_path(archive, file)))) {
        file = archive->path;
        archive = NULL;
    }
    if (archive && !uris->copies_folder)
        uris->copies_folder = scratch_new("assetd-archives-");
    char *path = path_absolute(file);
    char *uri;
    if (archive && uris->copies_folder) {
        renew_copy(uris, path, archive->path, file, registry, excerpts);
        string_replace(&path, place_of_copy(uris, path));
        uri = uri_of_path(path);
    } else {
        uri = name_in_workspace(uris, file, path);
    }
    free(path);
    return uri;
}

bool uris_is_copy(const struct lsp_uris *uris, const char *path)
{
    return table_find(&uris->copies, text_of(path));
}

/* With `path`, the folders that have it. Without, all. */
static void drop_folders(struct lsp_uris *uris, const char *path)
{
    size_t kept = 0;
    list_each (folder, &uris->folders) {
        if (path && strcmp(folder->path, path) != 0) {
            uris->folders.items[kept++] = *folder;
        } else {
            free(folder->uri);
            free(folder->path);
        }
    }
    uris->folders.count = kept;
}

void uris_add_folder(struct lsp_uris *uris, const char *uri)
{
    char *path = uris_path(uris, uri);
    list_each (folder, &uris->folders)
        if (path && strcmp(folder->path, path) == 0)
            string_replace(&path, NULL);
    struct text given = text_of(uri);
    given.length -= text_ends_with(given, TEXT("/"));
    if (path)
        list_add(&uris->folders, (struct lsp_folder){ .uri = text_copy(given), .path = path });
}

void uris_remove_folder(struct lsp_uris *uris, const char *uri)
{
    char *path = uris_path(uris, uri);
    if (path)
        drop_folders(uris, path);
    free(path);
}

void uris_clear(struct lsp_uris *uris)
{
    drop_folders(uris, NULL);
    list_clear(&uris->folders);
    if (uris->copies_folder)
        scratch_remove(uris->copies_folder);
    free(uris->copies_folder);
    table_clear(&uris->copies);
}
