/* Takes the place of this folder in a build without the media libraries. */
#include "codecs/media/importers.h"
#include "codecs/media/mesh.h"
#include "codecs/media/picture.h"

static bool refuse(struct decoding *decoding, const void *unused)
{
    (void)unused;
    return error_set(decoding->error, "this assetd was built without the media libraries");
}

bool picture_read_png(struct decoding *decoding, struct picture *picture)
{
    return refuse(decoding, picture);
}

bool picture_read_jpeg(struct decoding *decoding, struct picture *picture)
{
    return refuse(decoding, picture);
}

bool picture_read_exr(struct decoding *decoding, struct picture *picture)
{
    return refuse(decoding, picture);
}

bool decode_audio(struct decoding *decoding, media_product *product)
{
    return refuse(decoding, product);
}

bool meshlets_build(struct decoding *decoding, const struct primitive *primitive,
                    struct meshlets *out)
{
    (void)primitive;
    return refuse(decoding, out);
}
