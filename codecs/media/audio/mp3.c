/* An MP3 file is a run of blocks, which its standard calls frames. Nothing in it need give the
 * length, and libsndfile would guess it from the first block, so mpg123 steps through them all. */
#include "codecs/media/audio/sound.h"
#include "codecs/media/binary.h"

#include <mpg123.h>

enum {
    PIECE_BYTES = 1 << 16,
    /* A tag's picture can look like a block, but not like so many in a row. */
    SURE_RUN = 4,
};

struct block {
    off_t start;
    off_t end;
    int frames;
    int rate;
    int channels;
};

static bool next_block(mpg123_handle *mp3, struct text *unfed, struct block *block)
{
    int result;
    while ((result = mpg123_framebyframe_next(mp3)) == MPG123_NEED_MORE && unfed->length) {
        struct text piece = binary_take_up_to(unfed, PIECE_BYTES);
        mpg123_feed(mp3, (const unsigned char *)piece.data, piece.length);
    }
    struct mpg123_frameinfo info;
    if ((result != MPG123_OK && result != MPG123_NEW_FORMAT) ||
        mpg123_info(mp3, &info) != MPG123_OK)
        return false;
    *block = (struct block){ .start = mpg123_framepos(mp3),
                             .end = mpg123_framepos(mp3) + info.framesize,
                             .frames = mpg123_spf(mp3),
                             .rate = (int)info.rate,
                             .channels = info.mode == MPG123_M_MONO ? 1 : 2 };
    return true;
}

/* The silence that the encoder added at both ends, if a header tells of it. */
static int64_t count_padding(mpg123_handle *mp3)
{
    off_t length = mpg123_length(mp3);
    return length > 0 ? mpg123_framelength(mp3) * mpg123_spf(mp3) - length : 0;
}

static bool count_frames(mpg123_handle *mp3, struct text unfed, struct sound *sound,
                         struct error *error)
{
    struct block block;
    if (!next_block(mp3, &unfed, &block))
        return error_set(error, "the audio cannot be read: the MP3 is cut short or damaged");
    *sound = (struct sound){ .rate = block.rate, .channels = block.channels, .is_mpeg = true };
    int64_t frames = block.frames - count_padding(mp3);
    size_t strangers = 0;
    for (off_t end = block.end; strangers < SURE_RUN && next_block(mp3, &unfed, &block);
         end = block.end) {
        bool fits = block.rate == sound->rate && block.channels == sound->channels;
        frames += fits ? block.frames : 0;
        strangers = fits || block.start != end ? 0 : strangers + 1;
    }
    sound->frames = frames > 0 ? frames : 0;
    sound->is_mixed = strangers == SURE_RUN;
    return !sound->is_mixed ||
           error_set(error, "an MP3 that changes its rate or channels is not supported");
}

bool sound_read_mp3(struct text bytes, struct sound *sound, struct error *error)
{
    mpg123_handle *mp3 = mpg123_new(NULL, NULL);
    if (!mp3)
        out_of_memory();
    mpg123_param(mp3, MPG123_ADD_FLAGS, MPG123_QUIET | MPG123_SKIP_ID3V2, 0);
    /* Go on after a gap of any length, as players do. */
    mpg123_param(mp3, MPG123_RESYNC_LIMIT, -1, 0);
    mpg123_open_feed(mp3);
    bool ok = count_frames(mp3, bytes, sound, error);
    mpg123_delete(mp3);
    return ok;
}
