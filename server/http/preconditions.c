#include "server/http/preconditions.h"

static bool is_strong_match(struct text tag, const char *etag)
{
    return etag && tag.length >= 2 && tag.data[0] == '"' && text_ends_with(tag, TEXT("\"")) &&
           text_equal((struct text){ tag.data + 1, tag.length - 2 }, text_of(etag));
}

/* A list may be spread over several headers. None of our tags has a comma. */
static bool lists(const struct http_request *request, const char *name, const char *etag,
                  bool accepts_weak)
{
    list_each (header, &request->headers) {
        struct text rest =
            text_is(buffer_text(&header->name), name) ? buffer_text(&header->value) : NO_TEXT;
        if (text_is(text_trim(rest), "*"))
            return true;
        while (rest.length) {
            struct text tag = text_trim(text_cut(&rest, ','));
            if (accepts_weak && text_starts_with(tag, TEXT("W/")))
                tag = text_from(tag, 2);
            if (is_strong_match(tag, etag))
                return true;
        }
    }
    return false;
}

enum status precondition_status(const struct http_request *request, const char *etag)
{
    if (http_header_count(request, "If-Match") && !lists(request, "If-Match", etag, false))
        return STATUS_PRECONDITION_FAILED;
    return lists(request, "If-None-Match", etag, true) ? STATUS_NOT_MODIFIED : STATUS_OK;
}

bool precondition_allows_range(const struct http_request *request, const char *etag)
{
    struct text known = http_header(request, "If-Range");
    return !known.data || is_strong_match(known, etag);
}
