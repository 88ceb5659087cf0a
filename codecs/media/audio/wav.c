/* A WAV file is a list of chunks, of which `data` has the samples. */
#include "codecs/media/audio/sound.h"
#include "codecs/media/binary.h"

enum {
    CHUNK_HEADER_BYTES = 8
};

struct samples {
    struct text bytes; /* None if the chunk was not found. */
    bool lacks_size;
};

/* A program that writes to a pipe cannot go back for the sizes. libsndfile copes if they are left
 * too large, but takes 0 at its word. */
static struct samples find_samples(struct text file)
{
    struct text rest = file;
    if (!text_equal(binary_take(&rest, 4), TEXT("RIFF")))
        return (struct samples){ 0 };
    size_t declared_end = (size_t)binary_take_u32(&rest) + CHUNK_HEADER_BYTES;
    binary_take(&rest, TEXT("WAVE").length);
    while (rest.length >= CHUNK_HEADER_BYTES) {
        struct text name = binary_take(&rest, 4);
        size_t size = binary_take_u32(&rest);
        if (!text_equal(name, TEXT("data"))) {
            binary_take(&rest, size + size % 2);
            continue;
        }
        bool lacks_size =
            !size && (declared_end <= file.length - rest.length || declared_end > file.length);
        return (struct samples){ .bytes = { rest.data,
                                            lacks_size || size > rest.length ? rest.length : size },
                                 .lacks_size = lacks_size };
    }
    return (struct samples){ 0 };
}

bool sound_read_wav(struct text bytes, struct sound *sound, struct error *error)
{
    struct samples samples = find_samples(bytes);
    struct buffer mended = { 0 };
    if (samples.lacks_size) {
        buffer_add(&mended, text_between(bytes.data, samples.bytes.data - sizeof(uint32_t)));
        binary_add_sized(&mended, samples.bytes);
    }
    bool ok = sound_read_headers(samples.lacks_size ? buffer_text(&mended) : bytes, sound, error);
    buffer_clear(&mended);
    return ok &&
           (!sound->is_mpeg || !samples.bytes.data || sound_read_mp3(samples.bytes, sound, error));
}
