/* Stands in for PNG, JPEG and EXR in a build without the media libraries. */
#include "codecs/media/picture/picture.h"

bool picture_read_png(struct decoding *decoding, struct picture *picture)
{
    (void)picture;
    return decoding_lacks_library(decoding);
}

bool picture_read_jpeg(struct decoding *decoding, struct picture *picture)
{
    (void)picture;
    return decoding_lacks_library(decoding);
}

bool picture_read_exr(struct decoding *decoding, struct picture *picture)
{
    (void)picture;
    return decoding_lacks_library(decoding);
}
