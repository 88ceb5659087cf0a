/* Stands in for the decoder in a build without the media libraries. */
#include "codecs/media/audio/audio.h"

bool decode_audio(struct decoding *decoding, media_product *product)
{
    (void)product;
    return decoding_lacks_library(decoding);
}

bool decode_stored_audio(struct decoding *decoding, media_product *product)
{
    return decode_audio(decoding, product);
}
