#include "codecs/media/audio/audio.h"

#include "codecs/json/write.h"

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

/* libsndfile knows two dozen other formats, which a stranger should not get to choose from. */
static const char *format_of(struct text bytes)
{
    if (text_starts_with(bytes, TEXT("RIFF")) && bytes.length >= 12 &&
        text_starts_with(text_from(bytes, 8), TEXT("WAVE")))
        return "wav";
    if (text_starts_with(bytes, TEXT("OggS")))
        return "ogg";
    bool has_frame =
        bytes.length >= 2 && (uint8_t)bytes.data[0] == 0xff && (uint8_t)bytes.data[1] >= 0xe0;
    return has_frame || text_starts_with(bytes, TEXT("ID3")) ? "mp3" : NULL;
}

static bool check_sound(const SF_INFO *info, const char *format, struct error *error)
{
    /* Any format can hide behind an ID3 tag. */
    if (strcmp(format, "mp3") == 0 && (info->format & SF_FORMAT_TYPEMASK) != SF_FORMAT_MPEG)
        return error_set(error, "it is not WAV, OGG or MP3 audio");
    return (info->frames >= 0 && info->frames != SF_COUNT_MAX && info->samplerate > 0) ||
           error_set(error, "the audio is cut short, so its length is unknown");
}

bool decode_audio(struct decoding *decoding, media_product *product)
{
    const char *format = format_of(decoding->bytes);
    if (!format)
        return error_set(decoding->error, "it is not WAV, OGG or MP3 audio");
    SF_VIRTUAL_IO io = { on_length, on_seek, on_read, NULL, on_tell };
    SF_INFO info = { 0 };
    struct stream stream = { decoding->bytes, 0 };
    SNDFILE *sound = sf_open_virtual(&io, SFM_READ, &info, &stream);
    if (!sound)
        return error_set(decoding->error, "the audio cannot be read: %s", sf_strerror(NULL));
    sf_close(sound);
    if (!check_sound(&info, format, decoding->error))
        return false;
    struct buffer facts = { 0 };
    buffer_add_char(&facts, '{');
    json_put_string(&facts, "format", format);
    json_put_double(&facts, "duration", (double)info.frames / info.samplerate);
    json_put_integer(&facts, "rate", info.samplerate);
    json_put_integer(&facts, "channels", info.channels);
    json_put_integer(&facts, "frames", info.frames);
    product_add(product, "", MEDIA_AUDIO, &facts, decoding->bytes);
    return true;
}
