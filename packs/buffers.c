#include "packs/buffers.h"

static void file_buffer_clear(void *object)
{
    shared_unref(((struct file_buffer *)object)->text);
}

static struct file_buffer *put(struct buffers *buffers, const char *path, struct text text)
{
    struct file_buffer *buffer = item_new(sizeof *buffer, text_of(path), file_buffer_clear);
    buffer->text = blob_new(text);
    return table_adopt(&buffers->by_path, buffer);
}

void buffers_put(struct buffers *buffers, const char *path, struct text text)
{
    put(buffers, path, text);
}

void buffers_move(struct buffers *buffers, const char *path, const char *new_name, struct text text)
{
    char *moved = xformat("%.*s%s", (int)text_folder(text_of(path)).length, path, new_name);
    put(buffers, path, TEXT(""))->hides_file = true;
    /* Where the disk ignores case, resolving a new spelling would give the old one. */
    put(buffers, moved, text)->is_located = true;
    free(moved);
}

bool buffers_remove(struct buffers *buffers, const char *path)
{
    const struct file_buffer *buffer = table_find(&buffers->by_path, text_of(path));
    if (!buffer)
        return false;
    table_remove(&buffers->by_path, &buffer->item);
    return true;
}

struct text buffers_find(const struct buffers *buffers, const char *path)
{
    const struct file_buffer *buffer = table_find(&buffers->by_path, text_of(path));
    return buffer ? blob_text(buffer->text) : NO_TEXT;
}

struct buffers buffers_share(const struct buffers *buffers)
{
    return (struct buffers){ .by_path = table_share(&buffers->by_path) };
}

void buffers_clear(struct buffers *buffers)
{
    table_clear(&buffers->by_path);
}
