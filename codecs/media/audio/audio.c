#include "codecs/media/audio/audio.h"

#include "codecs/json/write.h"
#include "codecs/media/audio/sound.h"
#include "codecs/media/binary.h"

enum {
    ID3_HEADER_BYTES = 10,
    ID3_HAS_FOOTER = 0x10,
};

struct sound_format {
    const char *name;
    bool (*matches)(struct text bytes);
    sound_reader *read;
};

/* Taggers put ID3v2 before any kind of audio, and some leave their padding out of its size. */
static struct text skip_tags(struct text rest)
{
    while (text_starts_with(rest, TEXT("ID3"))) {
        uint8_t header[ID3_HEADER_BYTES];
        binary_take_into(&rest, header, sizeof header);
        size_t size = 0;
        for (size_t i = 6; i < sizeof header; i++)
            size = size << 7 | (header[i] & 0x7f);
        binary_take(&rest, size + (header[5] & ID3_HAS_FOOTER ? ID3_HEADER_BYTES : 0));
    }
    while (rest.length && !rest.data[0])
        rest = text_from(rest, 1);
    return rest;
}

static bool is_wav(struct text bytes)
{
    return (binary_has(bytes, 0, "RIFF") || binary_has(bytes, 0, "RIFX") ||
            binary_has(bytes, 0, "RF64")) &&
           binary_has(bytes, 8, "WAVE");
}

static bool is_ogg(struct text bytes)
{
    return binary_has(bytes, 0, "OggS");
}

/* Eleven bits that are set, and a layer. AAC starts the same, but with a layer of 0. */
static bool is_mp3(struct text bytes)
{
    const uint8_t *header = (const uint8_t *)bytes.data;
    return bytes.length >= 2 && header[0] == 0xff && header[1] >= 0xe0 && header[1] & 0x06;
}

static const struct sound_format *find_format(struct text bytes, struct error *error)
{
    static const struct sound_format formats[] = {
        { "wav", is_wav, sound_read_wav },
        { "ogg", is_ogg, sound_read_ogg },
        { "mp3", is_mp3, sound_read_mp3 },
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i].matches(bytes))
            return &formats[i];
    error_set(error, "it is %snot WAV, OGG or MP3 audio",
              binary_has(bytes, 0, "fLaC") ? "FLAC, " : "");
    return NULL;
}

static bool add_audio(struct decoding *decoding, bool accepts_mixed, media_product *product)
{
    struct text bytes = skip_tags(decoding->bytes);
    const struct sound_format *format = find_format(bytes, decoding->error);
    struct sound sound = { 0 };
    if (!format ||
        (!format->read(bytes, &sound, decoding->error) && !(sound.is_mixed && accepts_mixed)))
        return false;
    error_clear(decoding->error);
    struct buffer facts = { 0 };
    buffer_add_char(&facts, '{');
    json_put_string(&facts, "format", format->name);
    if (!sound.is_mixed) {
        json_put_double(&facts, "duration", (double)sound.frames / sound.rate);
        json_put_integer(&facts, "rate", sound.rate);
        json_put_integer(&facts, "channels", sound.channels);
        json_put_integer(&facts, "frames", sound.frames);
    }
    product_add(product, "", MEDIA_AUDIO, &facts, decoding->bytes);
    return true;
}

bool decode_audio(struct decoding *decoding, media_product *product)
{
    return add_audio(decoding, false, product);
}

bool decode_stored_audio(struct decoding *decoding, media_product *product)
{
    return add_audio(decoding, true, product);
}
