/* libpng's simpler interface would change the values by their gamma, which ruins a normal map. */
#include "codecs/media/binary.h"
#include "codecs/media/picture/picture.h"

#include <png.h>

static void on_error(png_structp png, png_const_charp message)
{
    error_set(png_get_error_ptr(png), "the PNG is damaged: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static void on_read(png_structp png, png_bytep out, size_t length)
{
    struct text *rest = png_get_io_ptr(png);
    binary_take_into(rest, out, length);
    if (!rest->data)
        png_error(png, "it is cut short");
}

static bool read_image(png_structp png, png_infop info, struct decoding *decoding,
                       struct picture *picture)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    /* Text and colour profiles are compressed, and of no use here. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    png_byte kind = png_get_color_type(png, info);
    picture->width = png_get_image_width(png, info);
    picture->height = png_get_image_height(png, info);
    picture->channels = (kind & PNG_COLOR_MASK_COLOR ? 3U : 1U) +
                        ((kind & PNG_COLOR_MASK_ALPHA) || png_get_valid(png, info, PNG_INFO_tRNS));
    if (!picture_prepare(decoding, picture))
        return false;
    if (!picture->pixels)
        return true;
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < picture->height; y++)
            png_read_row(png, (png_bytep)picture->pixels + 4 * y * picture->width, NULL);
    return true;
}

bool picture_read_png(struct decoding *decoding, struct picture *picture)
{
    struct text rest = decoding->bytes;
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, decoding->error, on_error, on_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    if (!info)
        out_of_memory();
    png_set_read_fn(png, &rest, on_read);
    bool ok = read_image(png, info, decoding, picture);
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}
