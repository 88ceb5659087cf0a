/* Through libjpeg itself. TurboJPEG knows only six samplings, and gives one code for all warnings,
 * whether of a padding byte or of half the image missing. */
#include "codecs/media/picture/picture.h"

#include <setjmp.h>
#include <stdio.h>

/* These need <stdio.h> first. */
#include <jerror.h>
#include <jpeglib.h>

enum {
    /* Each scan costs a pass over the image, and may take only a few bytes of the file. */
    MAX_SCANS = 500
};

struct jpeg_reader {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    struct error *error;
    jmp_buf escape;
};

static void on_error(j_common_ptr jpeg)
{
    struct jpeg_reader *reader = jpeg->client_data;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    error_set(reader->error, "the JPEG cannot be read: %s", message);
    longjmp(reader->escape, 1);
}

/* After any other warning, libjpeg would go on with pixels that it has made up. */
static bool is_harmless(int warning)
{
    return warning == JWRN_EXTRANEOUS_DATA || warning == JWRN_JFIF_MAJOR ||
           warning == JWRN_NOT_SEQUENTIAL;
}

static void on_message(j_common_ptr jpeg, int level)
{
    bool is_warning = level < 0;
    if (is_warning && !is_harmless(jpeg->err->msg_code))
        on_error(jpeg);
}

static void on_progress(j_common_ptr jpeg)
{
    struct jpeg_reader *reader = jpeg->client_data;
    if (reader->jpeg.input_scan_number <= MAX_SCANS)
        return;
    error_set(reader->error, "limit: the JPEG has more than %d scans", MAX_SCANS);
    longjmp(reader->escape, 1);
}

static void read_pixels(j_decompress_ptr jpeg, struct picture *picture)
{
    jpeg->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < picture->height) {
        JSAMPROW row =
            (JSAMPROW)picture->pixels + (size_t)4 * picture->width * jpeg->output_scanline;
        jpeg_read_scanlines(jpeg, &row, 1);
    }
    jpeg_finish_decompress(jpeg);
}

static bool read_image(struct jpeg_reader *reader, struct decoding *decoding,
                       struct picture *picture)
{
    if (setjmp(reader->escape))
        return false;
    j_decompress_ptr jpeg = &reader->jpeg;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &reader->progress;
    jpeg_mem_src(jpeg, (const unsigned char *)decoding->bytes.data,
                 (unsigned long)decoding->bytes.length);
    jpeg_read_header(jpeg, TRUE);
    if (jpeg->jpeg_color_space == JCS_CMYK || jpeg->jpeg_color_space == JCS_YCCK)
        return error_set(decoding->error, "a JPEG in CMYK is not supported; save it as RGB");
    if (jpeg->jpeg_color_space == JCS_UNKNOWN)
        return error_set(decoding->error, "a JPEG with %d channels is not supported",
                         jpeg->num_components);
    picture->width = jpeg->image_width;
    picture->height = jpeg->image_height;
    picture->channels = (uint32_t)jpeg->num_components;
    if (!picture_prepare(decoding, picture))
        return false;
    if (picture->pixels)
        read_pixels(jpeg, picture);
    return true;
}

bool picture_read_jpeg(struct decoding *decoding, struct picture *picture)
{
    struct jpeg_reader reader = { .jpeg.client_data = &reader,
                                  .progress.progress_monitor = on_progress,
                                  .error = decoding->error };
    reader.jpeg.err = jpeg_std_error(&reader.errors);
    reader.errors.error_exit = on_error;
    reader.errors.emit_message = on_message;
    bool ok = read_image(&reader, decoding, picture);
    jpeg_destroy_decompress(&reader.jpeg);
    return ok;
}
