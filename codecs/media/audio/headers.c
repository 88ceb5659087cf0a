/* libsndfile, on bytes in memory. */
#include "codecs/media/audio/sound.h"

#include <sndfile.h>

struct stream {
    struct text bytes;
    sf_count_t at;
};

static sf_count_t on_length(void *stream)
{
    return (sf_count_t)((struct stream *)stream)->bytes.length;
}

static sf_count_t on_tell(void *stream)
{
    return ((struct stream *)stream)->at;
}

static sf_count_t on_seek(sf_count_t offset, int whence, void *stream)
{
    sf_count_t base = whence == SEEK_SET   ? 0
                      : whence == SEEK_CUR ? on_tell(stream)
                                           : on_length(stream);
    sf_count_t at;
    if (__builtin_add_overflow(base, offset, &at) || at < 0)
        return -1;
    return ((struct stream *)stream)->at = at;
}

static sf_count_t on_read(void *out, sf_count_t length, void *context)
{
    struct stream *stream = context;
    sf_count_t left = on_length(stream) - stream->at;
    length = length < left ? length : left;
    if (length <= 0)
        return 0;
    memcpy(out, stream->bytes.data + stream->at, (size_t)length);
    stream->at += length;
    return length;
}

bool sound_read_headers(struct text bytes, struct sound *sound, struct error *error)
{
    SF_VIRTUAL_IO io = { on_length, on_seek, on_read, NULL, on_tell };
    SF_INFO info = { 0 };
    struct stream stream = { bytes, 0 };
    SNDFILE *file = sf_open_virtual(&io, SFM_READ, &info, &stream);
    if (!file)
        return error_set(error, "the audio cannot be read: %s", sf_strerror(NULL));
    sf_close(file);
    *sound =
        (struct sound){ .frames = info.frames,
                        .rate = info.samplerate,
                        .channels = info.channels,
                        .is_mpeg = (info.format & SF_FORMAT_SUBMASK) == SF_FORMAT_MPEG_LAYER_III };
    return (info.frames >= 0 && info.frames != SF_COUNT_MAX && info.samplerate > 0) ||
           error_set(error, "the audio is cut short, so its length is unknown");
}
