/* The first bytes of an image or a sound. */
#include "codecs/game/headers.h"
#include "tests/fuzz/targets.h"

void fuzz_headers(struct text input)
{
    struct media_header *image = image_header_read(input);
    struct media_header *sound = sound_header_read(input);
    REQUIRE((image->state == HEADER_GOOD) == (image->width && image->height));
    REQUIRE((sound->state == HEADER_GOOD) == (sound->channels > 0));
    REQUIRE((image->state == HEADER_OTHER_FORMAT) == (image->format != NULL));
    REQUIRE((sound->state == HEADER_EMPTY) == !input.length);
    shared_unref(image);
    shared_unref(sound);
}
