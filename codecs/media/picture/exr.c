/* The first part of an OpenEXR file, at its finest level. */
#include "codecs/media/picture/picture.h"

#include <openexr.h>

enum {
    LONGEST_SIDE = 1 << 16,
    GREY = 4, /* A place after those of R, G, B and A. */
    UNUSED,
};

static void on_error(exr_const_context_t exr, exr_result_t code, const char *message)
{
    (void)code;
    void *decoding = NULL;
    /* Asking for the user's data can take the lock that the caller holds, but only when writing. */
    if (exr_get_user_data(exr, &decoding) == EXR_ERR_SUCCESS &&
        !((struct decoding *)decoding)->error->message)
        error_set(((struct decoding *)decoding)->error, "the EXR cannot be read: %s", message);
}

static int64_t on_size(exr_const_context_t exr, void *decoding)
{
    (void)exr;
    return (int64_t)((struct decoding *)decoding)->bytes.length;
}

static int64_t on_read(exr_const_context_t exr, void *decoding, void *out, uint64_t length,
                       uint64_t offset, exr_stream_error_func_ptr_t report)
{
    (void)exr;
    (void)report;
    struct text bytes = ((struct decoding *)decoding)->bytes;
    struct text rest = text_from(bytes, offset < bytes.length ? offset : bytes.length);
    length = length < rest.length ? length : rest.length;
    memcpy(out, rest.data, length);
    return (int64_t)length;
}

static size_t place_of(const char *channel)
{
    static const char names[] = "RGBAY";
    const char *found = channel[0] && !channel[1] ? strchr(names, channel[0]) : NULL;
    return found ? (size_t)(found - names) : UNUSED;
}

static void copy_plane(struct picture *picture, const float *plane, const exr_chunk_info_t *chunk,
                       size_t left, size_t top, size_t place)
{
    for (size_t y = top; y < top + (size_t)chunk->height; y++) {
        for (size_t x = left; x < left + (size_t)chunk->width; x++, plane++) {
            if (x >= picture->width || y >= picture->height)
                continue;
            float *pixel = (float *)picture->pixels + 4 * (y * picture->width + x);
            if (place == GREY)
                pixel[0] = pixel[1] = pixel[2] = *plane;
            else
                pixel[place] = *plane;
        }
    }
}

/* A chunk that compression would not shrink is stored as it is. Version 3.1.5 overlooks that for
 * B44 and B44A, and unpacks it all the same. */
static exr_result_t keep_stored(exr_decode_pipeline_t *pipeline)
{
    memmove(pipeline->unpacked_buffer, pipeline->packed_buffer, pipeline->chunk.packed_size);
    return EXR_ERR_SUCCESS;
}

static bool run_pipeline(exr_context_t exr, exr_decode_pipeline_t *pipeline)
{
    if (exr_decoding_choose_default_routines(exr, 0, pipeline) != EXR_ERR_SUCCESS)
        return false;
    if (pipeline->decompress_fn && pipeline->chunk.packed_size == pipeline->chunk.unpacked_size)
        pipeline->decompress_fn = keep_stored;
    return exr_decoding_run(exr, 0, pipeline) == EXR_ERR_SUCCESS;
}

/* Each channel goes to a plane of its own: asked to interleave, version 3.1.5 gives ABGR. */
static bool read_chunk(exr_context_t exr, const exr_chunk_info_t *chunk, size_t left, size_t top,
                       struct picture *picture)
{
    exr_decode_pipeline_t pipeline = { 0 };
    if (exr_decoding_initialize(exr, 0, chunk, &pipeline) != EXR_ERR_SUCCESS)
        return false;
    size_t area = (size_t)chunk->width * (size_t)chunk->height;
    float *planes = xcalloc(area * (size_t)pipeline.channel_count, sizeof *planes);
    for (size_t i = 0; i < (size_t)pipeline.channel_count; i++) {
        exr_coding_channel_info_t *channel = &pipeline.channels[i];
        channel->decode_to_ptr = (uint8_t *)(planes + i * area);
        channel->user_data_type = EXR_PIXEL_FLOAT;
        channel->user_bytes_per_element = sizeof *planes;
        channel->user_pixel_stride = sizeof *planes;
        channel->user_line_stride = chunk->width * (int32_t)sizeof *planes;
    }
    bool ok = run_pipeline(exr, &pipeline);
    /* Backwards, so that colours go over Y. */
    for (size_t i = (size_t)pipeline.channel_count; ok && i--;) {
        size_t place = place_of(pipeline.channels[i].channel_name);
        if (place != UNUSED)
            copy_plane(picture, planes + i * area, chunk, left, top, place);
    }
    free(planes);
    exr_decoding_destroy(exr, &pipeline);
    return ok;
}

static bool read_pixels(exr_context_t exr, bool is_tiled, int32_t first_row,
                        struct picture *picture)
{
    int32_t across = (int32_t)picture->width;
    int32_t down = 0;
    bool ok = (is_tiled ? exr_get_tile_sizes(exr, 0, 0, 0, &across, &down)
                        : exr_get_scanlines_per_chunk(exr, 0, &down)) == EXR_ERR_SUCCESS &&
              across > 0 && down > 0;
    for (size_t i = 0; i < (size_t)picture->width * picture->height; i++)
        ((float *)picture->pixels)[4 * i + 3] = 1;
    for (int32_t y = 0; ok && y < (int32_t)picture->height; y += down) {
        for (int32_t x = 0; ok && x < (int32_t)picture->width; x += across) {
            exr_chunk_info_t chunk;
            ok = (is_tiled ? exr_read_tile_chunk_info(exr, 0, x / across, y / down, 0, 0, &chunk)
                           : exr_read_scanline_chunk_info(exr, 0, first_row + y, &chunk)) ==
                     EXR_ERR_SUCCESS &&
                 read_chunk(exr, &chunk, (size_t)x, (size_t)y, picture);
        }
    }
    return ok;
}

static bool count_channels(const exr_attr_chlist_t *channels, struct picture *picture,
                           struct error *error)
{
    for (int i = 0; i < channels->num_channels; i++) {
        const exr_attr_chlist_entry_t *channel = &channels->entries[i];
        if (strcmp(channel->name.str, "RY") == 0 || strcmp(channel->name.str, "BY") == 0)
            return error_set(error,
                             "an EXR with chroma channels (RY and BY, usually subsampled) is not "
                             "supported; save it as RGB");
        if (channel->x_sampling != 1 || channel->y_sampling != 1)
            return error_set(error, "an EXR with subsampled channels is not supported");
        picture->channels += place_of(channel->name.str) != UNUSED;
    }
    return picture->channels || error_set(error, "the EXR has no channel named R, G, B, A or Y");
}

static bool read_image(exr_context_t exr, struct decoding *decoding, struct picture *picture)
{
    exr_storage_t storage;
    exr_compression_t compression;
    exr_attr_box2i_t window;
    const exr_attr_chlist_t *channels;
    if (exr_get_storage(exr, 0, &storage) || exr_get_compression(exr, 0, &compression) ||
        exr_get_data_window(exr, 0, &window) || exr_get_channels(exr, 0, &channels))
        return false;
    /* Version 3.1.5 overflows a buffer on these: CVE-2023-5841. */
    if (storage != EXR_STORAGE_SCANLINE && storage != EXR_STORAGE_TILED)
        return error_set(decoding->error, "a deep EXR is not supported");
    if (compression >= EXR_COMPRESSION_DWAA)
        return error_set(decoding->error,
                         "an EXR with DWAA or DWAB compression is not supported; save it with ZIP");
    picture->is_float = true;
    picture->width = (uint32_t)window.max.x - (uint32_t)window.min.x + 1;
    picture->height = (uint32_t)window.max.y - (uint32_t)window.min.y + 1;
    return count_channels(channels, picture, decoding->error) &&
           picture_prepare(decoding, picture) &&
           (!picture->pixels ||
            read_pixels(exr, storage == EXR_STORAGE_TILED, window.min.y, picture));
}

bool picture_read_exr(struct decoding *decoding, struct picture *picture)
{
    exr_context_t exr = NULL;
    exr_context_initializer_t setup = { .size = sizeof setup,
                                        .error_handler_fn = on_error,
                                        .user_data = decoding,
                                        .read_fn = on_read,
                                        .size_fn = on_size,
                                        .max_image_width = LONGEST_SIDE,
                                        .max_image_height = LONGEST_SIDE,
                                        .max_tile_width = LONGEST_SIDE,
                                        .max_tile_height = LONGEST_SIDE };
    bool ok = exr_start_read(&exr, "image", &setup) == EXR_ERR_SUCCESS &&
              read_image(exr, decoding, picture);
    exr_finish(&exr);
    if (ok)
        error_clear(decoding->error);
    else if (!decoding->error->message)
        error_set(decoding->error, "the EXR is damaged");
    return ok;
}
