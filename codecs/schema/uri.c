#include "codecs/schema/uri.h"

#include "codecs/base/heap.h"

#include <uriparser/Uri.h>

static char *to_string(UriUriA *uri)
{
    int length = 0;
    if (uriNormalizeSyntaxA(uri) != URI_SUCCESS ||
        uriToStringCharsRequiredA(uri, &length) != URI_SUCCESS)
        return NULL;
    char *string = xcalloc((size_t)length + 1, 1);
    uriToStringA(string, uri, length + 1, NULL);
    return string;
}

char *uri_resolve(const char *base, struct text reference)
{
    if (text_is_empty(reference))
        return xstrdup(base);
    UriUriA parsed_base;
    UriUriA relative;
    UriUriA absolute;
    char *resolved = NULL;
    if (uriParseSingleUriA(&parsed_base, base, NULL) != URI_SUCCESS)
        return NULL;
    if (uriParseSingleUriExA(&relative, reference.data, text_end(reference), NULL) == URI_SUCCESS) {
        if (uriAddBaseUriA(&absolute, &relative, &parsed_base) == URI_SUCCESS) {
            resolved = to_string(&absolute);
            uriFreeUriMembersA(&absolute);
        }
        uriFreeUriMembersA(&relative);
    }
    uriFreeUriMembersA(&parsed_base);
    return resolved;
}

char *uri_from_path(const char *path)
{
    char *uri = xcalloc(sizeof "file://" + 3 * strlen(path), 1);
    uriUnixFilenameToUriStringA(path, uri);
    return uri;
}

char *uri_to_path(const char *uri)
{
    return text_starts_with(text_of(uri), TEXT("file:///"))
               ? uri_unescape(text_of(uri + strlen("file://")))
               : NULL;
}

char *uri_unescape(struct text escaped)
{
    char *text = text_copy(escaped);
    uriUnescapeInPlaceA(text);
    return text;
}
