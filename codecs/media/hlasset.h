/* The container of the Helios engine: a GUID, a type, pairs of text and a payload. */
#pragma once

#include "codecs/media/product.h"

#define HLASSET_VERSION 1
#define HLASSET_GUID_END 24
#define GUID_TEXT_BYTES 37

enum hlasset_type {
    HLASSET_UNKNOWN,
    HLASSET_MESH,
    HLASSET_TEXTURE,
    HLASSET_CUBE_MAP,
    HLASSET_AUDIO,
    HLASSET_SHADER,
    HLASSET_MATERIAL,
    HLASSET_SCENE,
    HLASSET_CUSTOM = 1000,
};

struct guid {
    uint64_t high;
    uint64_t low;
};

void guid_write(char out[GUID_TEXT_BYTES], struct guid guid);
/* In any case, with or without its hyphens and braces. */
bool guid_parse(struct text text, struct guid *out);

struct hlasset_pair {
    struct text key;
    struct text value;
};

/* It borrows its texts. */
struct hlasset {
    struct guid guid;
    uint32_t type;
    uint32_t version;
    LIST(struct hlasset_pair) pairs;
    struct text payload;
};

bool hlasset_has_magic(struct text bytes);
/* Needs only the first HLASSET_GUID_END bytes. */
bool hlasset_read_guid(struct text bytes, struct guid *out);

/* As the engine does, it takes any version and type, and ignores what follows the payload. */
bool hlasset_parse(struct text bytes, struct hlasset *out, struct error *error);
void hlasset_write(struct buffer *out, const struct hlasset *asset);
void hlasset_clear(struct hlasset *asset);

/* Of two pairs with one key, the first counts. None if there is no such pair. */
struct text hlasset_get(const struct hlasset *asset, const char *key);
void hlasset_set(struct hlasset *asset, struct text key, struct text value);
