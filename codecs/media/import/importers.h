/* The one table of built-in importers: a type, and the extensions that it takes. */
#pragma once

#include "codecs/media/product.h"

struct importer {
    const char *name;
    enum media_type type;
    const char *extensions; /* With spaces between them. A format may give it another. */
    media_decoder *decode;  /* NULL if the file's bytes are all there is to it. */
};

/* The other decoders have a folder each. */
media_decoder decode_shader, decode_scene, decode_hlasset;

/* Each is NULL if there is none. */
const struct importer *importer_named(struct text name);
const struct importer *importer_for_path(struct text path);

/* "raw, model, ...", for messages. */
void importers_write_names(struct buffer *out);

/* Runs the importer, or the one for .hlasset if the bytes start as that does. */
bool importer_run(const struct importer *importer, struct decoding *decoding,
                  media_product *product);

/* Turns what a file decoded to, with its pixels, into a type and then a payload. */
bool hlasset_make_payload(struct decoding *decoding, const media_product *product,
                          struct buffer *out);
