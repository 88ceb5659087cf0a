#include "codecs/media/picture/picture.h"

#include <turbojpeg.h>

static bool fail(struct decoding *decoding, tjhandle jpeg)
{
    return error_set(decoding->error, "the JPEG cannot be read: %s", tjGetErrorStr2(jpeg));
}

static bool read_image(tjhandle jpeg, struct decoding *decoding, struct picture *picture)
{
    const unsigned char *bytes = (const unsigned char *)decoding->bytes.data;
    int width = 0;
    int height = 0;
    int sampling = 0;
    int colours = 0;
    if (tjDecompressHeader3(jpeg, bytes, decoding->bytes.length, &width, &height, &sampling,
                            &colours) != 0 &&
        tjGetErrorCode(jpeg) == TJERR_FATAL)
        return fail(decoding, jpeg);
    if (colours == TJCS_CMYK || colours == TJCS_YCCK)
        return error_set(decoding->error, "a JPEG in CMYK is not supported; save it as RGB");
    picture->width = (uint32_t)width;
    picture->height = (uint32_t)height;
    picture->channels = colours == TJCS_GRAY ? 1 : 3;
    return picture_prepare(decoding, picture) &&
           (!picture->pixels ||
            tjDecompress2(jpeg, bytes, decoding->bytes.length, (unsigned char *)picture->pixels,
                          width, 0, height, TJPF_RGBA, TJFLAG_LIMITSCANS) == 0 ||
            fail(decoding, jpeg));
}

bool picture_read_jpeg(struct decoding *decoding, struct picture *picture)
{
    tjhandle jpeg = tjInitDecompress();
    if (!jpeg)
        out_of_memory();
    bool ok = read_image(jpeg, decoding, picture);
    tjDestroy(jpeg);
    return ok;
}
