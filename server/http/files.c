/* /v1/files: a file under Common/. A pack is a stranger's, so only what cannot hold a script gets
 * its own type, and all else is a download. */
#include "server/commands/dispatch.h"
#include "server/http/preconditions.h"
#include "server/http/response.h"
#include "server/http/routes.h"

static const char *type_of(struct text path)
{
    static const char *const types[][2] = {
        { ".png", "image/png" },         { ".jpg", "image/jpeg" },
        { ".jpeg", "image/jpeg" },       { ".gif", "image/gif" },
        { ".webp", "image/webp" },       { ".ogg", "audio/ogg" },
        { ".wav", "audio/wav" },         { ".mp3", "audio/mpeg" },
        { ".gltf", "model/gltf+json" },  { ".glb", "model/gltf-binary" },
        { ".json", "application/json" }, { ".txt", "text/plain; charset=utf-8" },
    };
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (text_ends_in(path, types[i][0]))
            return types[i][1];
    return NULL;
}

enum range_kind {
    RANGE_WHOLE, /* Also for several ranges, or a malformed one, which HTTP lets a server ignore. */
    RANGE_PART,
    RANGE_OUTSIDE,
};

static bool read_offset(struct text digits, int64_t *out)
{
    return text_to_integer(digits, out) && ascii_is_digit(digits.data[0]);
}

static enum range_kind read_range(struct text header, struct text *bytes)
{
    int64_t size = (int64_t)bytes->length;
    int64_t first = 0;
    int64_t last = INT64_MAX;
    if (!text_is(text_cut(&header, '='), "bytes"))
        return RANGE_WHOLE;
    struct text from = text_cut(&header, '-');
    if (!header.data || (header.length && !read_offset(header, &last)) ||
        (from.length ? !read_offset(from, &first) || last < first : !header.length))
        return RANGE_WHOLE;
    if (!from.length) {
        first = last < size ? size - last : 0;
        last = INT64_MAX;
    }
    if (first >= size)
        return RANGE_OUTSIDE;
    *bytes =
        (struct text){ bytes->data + first, (size_t)((last < size ? last + 1 : size) - first) };
    return RANGE_PART;
}

static void send_file(struct exchange *exchange)
{
    const struct blob *whole = exchange->file->bytes;
    if (!whole) {
        respond_with_reply_or_404(exchange);
        return;
    }
    struct text bytes = blob_text(whole);
    const struct http_request *request = &exchange->request;
    const char *etag = *exchange->file->sha256 ? exchange->file->sha256 : NULL;
    enum range_kind range =
        precondition_status(request, etag) == STATUS_OK && precondition_allows_range(request, etag)
            ? read_range(http_header(request, "Range"), &bytes)
            : RANGE_WHOLE;
    const char *type = type_of(http_path(request));
    size_t first = (size_t)(bytes.data - whole->data);
    struct buffer headers = { 0 };
    buffer_add_string(&headers, "Accept-Ranges: bytes\r\n");
    if (range == RANGE_OUTSIDE) {
        buffer_format(&headers, "Content-Range: bytes */%zu\r\n", whole->length);
        respond_error_with(
            exchange,
            (struct response){ STATUS_RANGE_NOT_SATISFIABLE, .headers = buffer_string(&headers) },
            TEXT("ERR the range lies outside the file"));
    } else {
        if (range == RANGE_PART)
            buffer_format(&headers, "Content-Range: bytes %zu-%zu/%zu\r\n", first,
                          first + bytes.length - 1, whole->length);
        if (!type)
            buffer_add_string(&headers, "Content-Disposition: attachment\r\n");
        struct response response = { range == RANGE_PART ? STATUS_PARTIAL_CONTENT : STATUS_OK,
                                     type ? type : OCTET_STREAM, etag, buffer_string(&headers) };
        respond_in_pieces(exchange, response, bytes);
    }
    buffer_clear(&headers);
}

void serve_files(const struct visit *visit)
{
    struct exchange *exchange = visit->exchange;
    exchange->file = lent_file_new();
    exchange->stage = EXCHANGE_ASKING;
    exchange->conclude = send_file;
    const struct text words[] = { TEXT("FILE.GET"), buffer_text(&visit->steps[0]) };
    dispatch_with_subject(&exchange->session, words, COUNT_OF(words), exchange->file);
}
