#include "packs/disk/paths.h"

#include "codecs/base/heap.h"

size_t path_root_length(struct text path)
{
    return text_starts_with(path, TEXT("/"));
}

void path_respell(char *path)
{
    (void)path;
}

void path_allow_share(struct text path)
{
    (void)path;
}

char *path_to_uri_form(const char *path)
{
    return xstrdup(path);
}

char *path_from_uri_form(struct text host, const char *form)
{
    return host.length ? NULL : xstrdup(form);
}

char *path_nest(const char *path)
{
    return xstrdup(path + 1);
}

char *path_unnest(const char *nested)
{
    return xformat("/%s", nested);
}
