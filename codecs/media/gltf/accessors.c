/* From buffers, through views, to typed elements. */
#include "codecs/media/gltf/gltf.h"

#include <math.h>

enum component_type {
    SIGNED_BYTE = 5120,
    UNSIGNED_BYTE,
    SIGNED_SHORT,
    UNSIGNED_SHORT,
    UNSIGNED_INT = 5125,
    FLOAT,
};

/* A run of elements that is known to lie inside its view. */
struct elements {
    const char *first;
    size_t stride;
    size_t type;
    size_t components;
    bool is_normalized;
};

static bool extract_buffer(struct gltf *gltf, size_t number)
{
    struct text buffer = gltf->lists[GLTF_BUFFERS].items[number];
    struct text uri = MEMBER(buffer, "uri");
    size_t length = GLTF_NONE;
    if (!gltf_size(gltf, buffer, "byteLength", &length) ||
        (uri.data && !gltf_read_uri(gltf, uri, &gltf->buffers[number])))
        return false;
    struct text content =
        uri.data || number ? buffer_text(&gltf->buffers[number]) : gltf->binary_chunk;
    gltf->contents[number] = (struct text){ content.data ? content.data : "", length };
    return length <= content.length ||
           error_set(gltf->decoding->error, "byteLength is %zu, but it has %zu bytes", length,
                     content.length);
}

bool gltf_extract_buffers(struct gltf *gltf)
{
    size_t count = gltf->lists[GLTF_BUFFERS].count;
    gltf->buffers = xcalloc(count, sizeof *gltf->buffers);
    gltf->contents = xcalloc(count, sizeof *gltf->contents);
    for (size_t i = 0; i < count; i++)
        if (!extract_buffer(gltf, i))
            return gltf_fail_in(gltf, GLTF_BUFFERS, i);
    return true;
}

bool gltf_view(const struct gltf *gltf, size_t number, struct text *bytes, size_t *stride)
{
    struct text view = gltf->lists[GLTF_BUFFER_VIEWS].items[number];
    size_t buffer;
    size_t offset = 0;
    size_t length = GLTF_NONE;
    *stride = 0;
    bool ok = gltf_index(gltf, view, "buffer", GLTF_BUFFERS, &buffer) &&
              gltf_size(gltf, view, "byteOffset", &offset) &&
              gltf_size(gltf, view, "byteLength", &length) &&
              gltf_size(gltf, view, "byteStride", stride) &&
              (offset + length <= gltf->contents[buffer].length ||
               error_set(gltf->decoding->error, "it reaches past the end of its buffer"));
    *bytes = ok ? (struct text){ gltf->contents[buffer].data + offset, length } : NO_TEXT;
    return ok || gltf_fail_in(gltf, GLTF_BUFFER_VIEWS, number);
}

/* 0 for an unknown type. */
static size_t component_size(size_t type)
{
    static const size_t sizes[] = { 1, 1, 2, 2, 0, 4, 4 };
    return type >= SIGNED_BYTE && type <= FLOAT ? sizes[type - SIGNED_BYTE] : 0;
}

static bool is_index_type(size_t type)
{
    return type == UNSIGNED_BYTE || type == UNSIGNED_SHORT || type == UNSIGNED_INT;
}

/* `holder` has the bufferView and byteOffset. The type and components are filled in already. */
static bool locate(const struct gltf *gltf, struct text holder, size_t count,
                   struct elements *elements)
{
    size_t view;
    size_t offset = 0;
    struct text bytes;
    if (!gltf_index(gltf, holder, "bufferView", GLTF_BUFFER_VIEWS, &view) ||
        !gltf_size(gltf, holder, "byteOffset", &offset) ||
        !gltf_view(gltf, view, &bytes, &elements->stride))
        return false;
    size_t size = elements->components * component_size(elements->type);
    elements->stride = elements->stride ? elements->stride : size;
    if (!size || offset + size > bytes.length ||
        (count && count - 1 > (bytes.length - offset - size) / elements->stride))
        return error_set(gltf->decoding->error,
                         "its %zu elements reach past the end of bufferViews[%zu]", count, view);
    elements->first = bytes.data + offset;
    return true;
}

static double component_at(const struct elements *elements, size_t number, size_t component)
{
    size_t size = component_size(elements->type);
    union {
        int8_t signed_byte;
        int16_t signed_short;
        uint32_t whole;
        float real;
    } value = { .whole = 0 };
    memcpy(&value, elements->first + number * elements->stride + component * size, size);
    if (elements->type == FLOAT)
        return value.real;
    bool is_signed = elements->type == SIGNED_BYTE || elements->type == SIGNED_SHORT;
    double whole = !is_signed  ? value.whole
                   : size == 1 ? (double)value.signed_byte
                               : (double)value.signed_short;
    return elements->is_normalized
               ? fmax(whole / (double)((UINT64_C(1) << (8 * size - is_signed)) - 1), -1)
               : whole;
}

/* Without a view, the elements are zeros. */
static void copy_element(const struct accessor_target *target, size_t to,
                         const struct elements *elements, size_t from)
{
    void *out = (char *)target->first + to * target->stride;
    for (size_t i = 0; i < elements->components; i++) {
        double value = elements->first ? component_at(elements, from, i) : 0;
        if (target->wants_indices)
            ((uint32_t *)out)[i] = (uint32_t)value;
        else
            ((float *)out)[i] = (float)value;
    }
}

static bool apply_sparse(const struct gltf *gltf, struct text sparse, struct elements values,
                         const struct accessor_target *target)
{
    size_t count = GLTF_NONE;
    struct elements places = { .type = GLTF_NONE, .components = 1 };
    if (!gltf_size(gltf, sparse, "count", &count) ||
        !gltf_size(gltf, MEMBER(sparse, "indices"), "componentType", &places.type))
        return false;
    if (!is_index_type(places.type) || count > target->count)
        return error_set(gltf->decoding->error,
                         "its sparse indices are too many, or not unsigned integers");
    if (!locate(gltf, MEMBER(sparse, "indices"), count, &places) ||
        !locate(gltf, MEMBER(sparse, "values"), count, &values))
        return false;
    for (size_t i = 0; i < count; i++) {
        size_t place = (size_t)component_at(&places, i, 0);
        if (place >= target->count)
            return error_set(gltf->decoding->error, "a sparse index is %zu, of %zu elements", place,
                             target->count);
        copy_element(target, place, &values, i);
    }
    return true;
}

static bool read_shape(const struct gltf *gltf, struct text accessor,
                       const struct accessor_target *target, struct elements *elements)
{
    static const char *const shapes[] = { "\"SCALAR\"", "\"VEC2\"", "\"VEC3\"", "\"VEC4\"" };
    struct error *error = gltf->decoding->error;
    size_t count = GLTF_NONE;
    *elements =
        (struct elements){ .type = GLTF_NONE,
                           .is_normalized = json_text_is(MEMBER(accessor, "normalized"), 't') };
    if (!gltf_size(gltf, accessor, "componentType", &elements->type) ||
        !gltf_size(gltf, accessor, "count", &count))
        return false;
    for (size_t i = target->least_components; i <= target->most_components; i++)
        if (text_equal(MEMBER(accessor, "type"), text_of(shapes[i - 1])))
            elements->components = i;
    if (!elements->components)
        return error_set(error, "its type must have %zu components for this use",
                         target->most_components);
    if (!component_size(elements->type) ||
        (target->wants_indices && (!is_index_type(elements->type) || elements->is_normalized)))
        return error_set(error, "its componentType %zu does not suit this use", elements->type);
    return count == target->count ||
           error_set(error, "it has %zu elements, but POSITION has %zu", count, target->count);
}

bool gltf_accessor_count(const struct gltf *gltf, size_t number, size_t *count)
{
    *count = GLTF_NONE;
    return gltf_size(gltf, gltf->lists[GLTF_ACCESSORS].items[number], "count", count) ||
           gltf_fail_in(gltf, GLTF_ACCESSORS, number);
}

bool gltf_read_accessor(const struct gltf *gltf, size_t number,
                        const struct accessor_target *target)
{
    struct text accessor = gltf->lists[GLTF_ACCESSORS].items[number];
    struct text sparse = MEMBER(accessor, "sparse");
    struct elements elements = { 0 };
    bool ok =
        read_shape(gltf, accessor, target, &elements) &&
        (!MEMBER(accessor, "bufferView").data || locate(gltf, accessor, target->count, &elements));
    for (size_t i = 0; ok && i < target->count; i++)
        copy_element(target, i, &elements, i);
    return (ok && (!sparse.data || apply_sparse(gltf, sparse, elements, target))) ||
           gltf_fail_in(gltf, GLTF_ACCESSORS, number);
}
