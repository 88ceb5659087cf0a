#include "server/http/console.h"

#include "server/http/response.h"

#define FILES_PATH TEXT("/console/")
#define PAGE TEXT("index.html")

/* Scripts come only from the files here, and no string can be made into markup. */
#define POLICY                                                                                     \
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' " \
    "blob:; media-src 'self' blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " \
    "require-trusted-types-for 'script'"

static bool is_page(struct text path)
{
    static const char *const sections[] = { "",         "assets",  "delete",  "deploy", "edit",
                                            "files",    "history", "indexes", "new",    "packs",
                                            "problems", "rename",  "tables" };
    path = text_from(path, 1);
    struct text section = text_cut(&path, '/');
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        if (text_equal(section, text_of(sections[i])))
            return true;
    return false;
}

static const char *type_of(struct text name)
{
    if (text_ends_in(name, ".js"))
        return "text/javascript; charset=utf-8";
    if (text_ends_in(name, ".css"))
        return "text/css; charset=utf-8";
    return text_ends_in(name, ".svg") ? "image/svg+xml" : "text/html; charset=utf-8";
}

static struct text find_file(struct text name)
{
    for (const struct embedded_file *file = console_files; file->name; file++)
        if (text_equal(name, text_of(file->name)))
            return file->content;
    return NO_TEXT;
}

/* Some HTTP libraries ask for HTML too, and their programs expect JSON under /v1. */
static bool is_from_browser(const struct http_request *request, struct text path)
{
    return text_contains(http_header(request, "Accept"), text_starts_with(path, TEXT("/v1/"))
                                                             ? TEXT("application/xhtml+xml")
                                                             : TEXT("text/html"));
}

bool console_serve(struct exchange *exchange, struct text path)
{
    struct text name = text_starts_with(path, FILES_PATH) ? text_from(path, FILES_PATH.length)
                       : is_page(path)                    ? PAGE
                                                          : NO_TEXT;
    struct text content = find_file(name);
    if (content.data)
        respond_cacheable(exchange, (struct response){ .type = type_of(name), .policy = POLICY },
                          content);
    else if (is_from_browser(&exchange->request, path))
        respond(exchange,
                (struct response){ STATUS_NOT_FOUND, .type = type_of(PAGE), .policy = POLICY },
                find_file(PAGE));
    else
        return false;
    return true;
}
