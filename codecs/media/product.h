/* Decoding a file gives a product: a part for the file itself, and one for each sub-asset.
 *
 *     Hero.glb   ""  model,   "Mesh_0"  mesh,   "Material_0"  material,   "Texture_0"  texture
 *
 * Each part has facts, as JSON, and may have data, in a layout that its facts describe. */
#pragma once

#include "codecs/base/buffer.h"
#include "codecs/base/error.h"
#include "codecs/base/table.h"

#define SUB_ASSET_MARK "::"
#define MAX_PARTS 65536

enum media_type {
    MEDIA_RAW,
    MEDIA_MODEL,
    MEDIA_MESH,
    MEDIA_MATERIAL,
    MEDIA_TEXTURE,
    MEDIA_AUDIO,
    MEDIA_SHADER,
    MEDIA_SCENE,
    MEDIA_CUSTOM,
    MEDIA_BATCH,
    MEDIA_ALLOC,
    MEDIA_TYPE_COUNT,
};

extern const char *const media_type_names[MEDIA_TYPE_COUNT];

struct media_part {
    struct item item; /* By name. */
    enum media_type type;
    const struct blob *facts;
    /* Each may be NULL. */
    const struct blob *data;
    const struct blob *encoded; /* The image of a texture that has no file of its own. */
};

/* Holds references. The file's own part comes first. */
typedef LIST(struct media_part *) media_product;

/* Takes over the references to the blobs. */
struct media_part *media_part_new(struct text name, enum media_type type, const struct blob *facts,
                                  const struct blob *data);
size_t media_part_bytes(const struct media_part *part);

/* Closes the object in `facts`, and clears that buffer. The part is borrowed. */
struct media_part *product_add(media_product *product, const char *name, enum media_type type,
                               struct buffer *facts, struct text data);

enum media_depth {
    DEPTH_USUAL,    /* All but the pixels of textures. */
    DEPTH_PIXELS,   /* Those too. */
    DEPTH_METADATA, /* Of a model, only the nodes. No buffer is opened. */
};

enum media_stage {
    STAGE_READ,
    STAGE_PARSE,
    STAGE_EXTRACT,
    STAGE_MATERIALS,
    STAGE_MESH_DATA,
    STAGE_COUNT,
};

extern const char *const media_stage_names[STAGE_COUNT];

/* What a decoder is given. The bytes are a stranger's. */
struct decoding {
    struct text path; /* Which other files are relative to. */
    struct text bytes;
    enum media_depth depth;
    size_t bytes_left; /* Of what it may decode to. */
    /* Reads another file, by a path that has no `..`. */
    bool (*fetch)(void *context, struct text path, struct buffer *out, struct error *error);
    void (*enter_stage)(void *context, enum media_stage stage);
    void *context;
    struct error *error;
};

typedef bool media_decoder(struct decoding *decoding, media_product *product);

/* To be called before anything is allocated by a size that the file gives. */
bool decoding_spend(struct decoding *decoding, uint64_t count, uint64_t size);
/* Fails, for a decoder that this build lacks. */
bool decoding_lacks_library(struct decoding *decoding);
