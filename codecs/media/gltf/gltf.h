/* A glTF file while it is read. Its JSON stays text, and each of its lists is found by number.
 * Every function that returns false has set an error that names the place, such as accessors[3]. */
#pragma once

#include "codecs/json/layout.h"
#include "codecs/json/path.h"
#include "codecs/json/scan.h"
#include "codecs/media/mesh/mesh.h"

enum gltf_list {
    GLTF_ACCESSORS,
    GLTF_BUFFERS,
    GLTF_BUFFER_VIEWS,
    GLTF_IMAGES,
    GLTF_MATERIALS,
    GLTF_MESHES,
    GLTF_NODES,
    GLTF_SAMPLERS,
    GLTF_SCENES,
    GLTF_TEXTURES,
    GLTF_LIST_COUNT,
};

struct gltf {
    struct decoding *decoding;
    struct json_document document;
    bool is_binary;
    struct text binary_chunk;
    text_list lists[GLTF_LIST_COUNT];
    struct buffer *buffers;  /* What each URI gave. */
    struct text *contents;   /* Of each buffer, once extracted. */
    string_list image_paths; /* "::Texture_0", or that of a file. */
};

#define MEMBER(object, name) json_member(object, TEXT(name))
#define GLTF_NONE SIZE_MAX

media_decoder decode_gltf;

/* The document and its members. */

bool gltf_parse(struct gltf *gltf, struct decoding *decoding);
void gltf_clear(struct gltf *gltf);

/* Puts the place before the error that is set. */
bool gltf_fail_in(const struct gltf *gltf, enum gltf_list list, size_t number);

/* A whole number up to 2^32. An absent member leaves `out` alone, unless that is GLTF_NONE. */
bool gltf_size(const struct gltf *gltf, struct text object, const char *name, size_t *out);
/* A member that is a place in a list. If it is absent, `out` is GLTF_NONE. */
bool gltf_optional_index(const struct gltf *gltf, struct text object, const char *name,
                         enum gltf_list list, size_t *out);
bool gltf_index(const struct gltf *gltf, struct text object, const char *name, enum gltf_list list,
                size_t *out);
/* The same for a value. `name` is only for the error. */
bool gltf_read_index(const struct gltf *gltf, struct text value, const char *name,
                     enum gltf_list list, size_t *out);

/* An extension under either of its names, or none. */
struct text gltf_extension(struct text object, const char *name, const char *older_name);

/* Copies a member, or writes `fallback`, which is JSON. */
void gltf_put_member(struct buffer *facts, const char *name, struct text value,
                     const char *fallback);

/* Files that it names, and data URIs. */

bool gltf_uri_is_data(struct text uri);
/* The path of the file that a URI names, for the caller to free. NULL if it leads outside. */
char *gltf_resolve(const struct gltf *gltf, struct text uri);
bool gltf_read_uri(const struct gltf *gltf, struct text uri, struct buffer *out);

/* From buffers, through views, to typed elements. */

bool gltf_extract_buffers(struct gltf *gltf);
bool gltf_view(const struct gltf *gltf, size_t number, struct text *bytes, size_t *stride);

bool gltf_accessor_count(const struct gltf *gltf, size_t number, size_t *count);

/* Where the elements of an accessor go. */
struct accessor_target {
    void *first;
    size_t stride;
    size_t count;
    size_t least_components;
    size_t most_components;
    bool wants_indices; /* As uint32_t. Otherwise floats. */
};

bool gltf_read_accessor(const struct gltf *gltf, size_t number,
                        const struct accessor_target *target);

/* The stages that make the product. */

bool gltf_put_nodes(const struct gltf *gltf, struct buffer *facts);
bool gltf_add_materials(struct gltf *gltf, media_product *product);
bool gltf_count(const struct gltf *gltf, struct model_counts *counts);
bool gltf_add_meshes(const struct gltf *gltf, media_product *product);
