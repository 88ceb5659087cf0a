#include "server/cli/media_files.h"

#include "packs/disk/files.h"
#include "server/cli/loading.h"

#include <errno.h>

bool media_tool_open(struct media_tool *tool, struct invocation *invocation)
{
    *tool = (struct media_tool){ invocation, cli_configure(invocation, false) };
    decoder_init(&tool->decoder, -1);
    return tool->config != NULL;
}

void media_tool_close(struct media_tool *tool)
{
    decoder_rest(&tool->decoder);
    shared_unref(tool->config);
}

char *media_tool_root(const struct media_tool *tool, const char *file, const char *fallback)
{
    if (tool->invocation->root)
        return path_absolute(tool->invocation->root);
    char *path = path_absolute(file);
    struct text folder = path_without_last_step(text_of(path));
    struct text common = folder;
    while (common.length && !text_is(text_last_step(common), "Common"))
        common = path_without_last_step(common);
    char *root = common.length ? text_copy(common)
                 : fallback    ? path_absolute(fallback)
                               : text_copy(folder.length ? folder : TEXT("/"));
    free(path);
    return root;
}

static int read_below(void *root, struct text path, size_t max_bytes, struct buffer *out,
                      const char **pack, struct error *error)
{
    (void)pack;
    int failure = file_read_below(root, path, max_bytes, false, out);
    if (failure)
        error_set(error, "%s",
                  failure == EINVAL  ? "it is no plain file"
                  : failure == ELOOP ? "it is a link"
                                     : errno_text(failure));
    return failure;
}

int media_tool_read(const char *file, size_t max_bytes, bool is_prefix, struct buffer *out)
{
    char *path = path_absolute(file);
    char *folder = path_outer_folder(path);
    int failure = file_read_below(folder, text_last_step(text_of(path)), max_bytes, is_prefix, out);
    free(folder);
    free(path);
    return failure;
}

bool media_tool_decode(struct media_tool *tool, const char *file, const char *fallback_root,
                       struct decode_request how, struct decoded_file *out, struct error *error)
{
    char *root = media_tool_root(tool, file, fallback_root);
    char *path = path_absolute(file);
    /* A file outside the root has only its own folder. */
    if (!path_below(text_of(root), path))
        string_replace(&root, text_copy(text_folder(text_of(path))));
    how.config = tool->config;
    how.path = text_of(path_below(text_of(root), path));
    how.read = read_below;
    how.context = root;
    *out = (struct decoded_file){ .origin = media_origin_new() };
    bool ok = decoder_run(&tool->decoder, &how, &out->product, out->origin, error);
    if (!ok && text_contains(text_of(error->message), TEXT("no path inside the pack")))
        error_set(error, "%s, which is taken to be %s; --root names another folder", error->message,
                  root);
    free(path);
    free(root);
    return ok;
}

void decoded_file_clear(struct decoded_file *decoded)
{
    shared_list_clear(&decoded->product);
    shared_unref(decoded->origin);
}
