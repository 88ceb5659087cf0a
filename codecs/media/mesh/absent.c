/* Stands in for meshlets in a build without the media libraries. */
#include "codecs/media/mesh/mesh.h"

bool meshlets_build(struct decoding *decoding, const struct primitive *primitive,
                    struct meshlets *out)
{
    (void)primitive;
    (void)out;
    return decoding_lacks_library(decoding);
}
