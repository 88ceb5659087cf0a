/* What is measured of a sound, and a reader for each kind of file. */
#pragma once

#include "codecs/base/error.h"
#include "codecs/base/text.h"

struct sound {
    int64_t frames;
    int rate;
    int channels;
    bool is_mpeg;
    /* Set by a reader that fails because only the first part is as the other members say. */
    bool is_mixed;
};

/* `bytes` start after any tags. */
typedef bool sound_reader(struct text bytes, struct sound *sound, struct error *error);

sound_reader sound_read_wav, sound_read_ogg, sound_read_mp3;

/* What libsndfile makes of the headers. It knows two dozen formats, which a stranger should not
 * get to choose from, so the caller has checked the first bytes. */
sound_reader sound_read_headers;
