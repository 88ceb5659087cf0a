#include "codecs/game/headers.h"

#include "codecs/game/decoders.h"
#include "codecs/media/binary.h"

#define PNG_MAGIC "\x89PNG\r\n\x1a\n"
#define VORBIS_MAGIC "\x01vorbis"

enum {
    PNG_CHUNK_NAME_OFFSET = 12,
    PNG_WIDTH_OFFSET = 16,
    PNG_HEIGHT_OFFSET = 20,
    OGG_PACKET_OFFSET = 28, /* In a first page, which has one segment. */
    VORBIS_CHANNELS_OFFSET = 11,
};

/* The first row that fits. */
static const struct {
    size_t offset;
    const char *magic;
    const char *name;
} formats[] = {
    { 0, "\xff\xd8\xff", "a JPEG image" },
    { 0, "GIF8", "a GIF image" },
    { 8, "WEBP", "a WebP image" },
    { 4, "ftypavif", "an AVIF image" },
    { 0, "8BPS", "a Photoshop file" },
    { 0, "BM", "a BMP image" },
    { 8, "WAVE", "a WAV sound" },
    { 0, "ID3", "an MP3 sound" },
    { 0, "\xff\xfb", "an MP3 sound" },
    { 0, "fLaC", "a FLAC sound" },
    { 4, "ftyp", "an MPEG-4 file" },
    { OGG_PACKET_OFFSET, "OpusHead", "an Ogg Opus sound" },
    { OGG_PACKET_OFFSET, "\177FLAC", "an Ogg FLAC sound" },
    { OGG_PACKET_OFFSET, VORBIS_MAGIC, "an Ogg Vorbis sound" },
    { 0, PNG_MAGIC, "a PNG image" },
};

static struct media_header *header_new(enum header_state state)
{
    struct media_header *header = shared_new(sizeof *header, NULL);
    header->state = state;
    return header;
}

static struct media_header *identify_other(struct text bytes)
{
    if (!bytes.length)
        return header_new(HEADER_EMPTY);
    if (binary_has(bytes, 0, "version https://git-lfs"))
        return header_new(HEADER_POINTER);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (binary_has(bytes, formats[i].offset, formats[i].magic)) {
            struct media_header *header = header_new(HEADER_OTHER_FORMAT);
            header->format = formats[i].name;
            return header;
        }
    }
    return header_new(HEADER_DAMAGED);
}

static uint32_t read_big_endian(struct text bytes, size_t offset)
{
    binary_take(&bytes, offset);
    return __builtin_bswap32(binary_take_u32(&bytes));
}

struct media_header *image_header_read(struct text bytes)
{
    if (!binary_has(bytes, 0, PNG_MAGIC))
        return identify_other(bytes);
    uint32_t width = read_big_endian(bytes, PNG_WIDTH_OFFSET);
    uint32_t height = read_big_endian(bytes, PNG_HEIGHT_OFFSET);
    if (!binary_has(bytes, PNG_CHUNK_NAME_OFFSET, "IHDR") || !width || !height)
        return header_new(HEADER_DAMAGED);
    struct media_header *header = header_new(HEADER_GOOD);
    header->width = width;
    header->height = height;
    return header;
}

struct media_header *sound_header_read(struct text bytes)
{
    const char *start = text_find(bytes, TEXT(VORBIS_MAGIC));
    if (!start)
        return identify_other(bytes);
    struct text packet = text_between(start, text_end(bytes));
    if (packet.length <= VORBIS_CHANNELS_OFFSET || !packet.data[VORBIS_CHANNELS_OFFSET])
        return header_new(HEADER_DAMAGED);
    struct media_header *header = header_new(HEADER_GOOD);
    header->channels = (uint8_t)packet.data[VORBIS_CHANNELS_OFFSET];
    return header;
}

void image_header_decode(struct document *document, const struct ruleset *rules, struct text bytes)
{
    (void)rules;
    document->content = image_header_read(bytes);
}

void sound_header_decode(struct document *document, const struct ruleset *rules, struct text bytes)
{
    (void)rules;
    document->content = sound_header_read(bytes);
}
