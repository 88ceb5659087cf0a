/* decode_files headers|pixels: the same libraries in a plain loop, on one thread. It takes paths of
 * PNG and OGG files from its input, and prints how many it decoded. */
#include <png.h>
#include <sndfile.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static bool decode_image(const char *path, bool wants_pixels)
{
    png_image image = { .version = PNG_IMAGE_VERSION };
    bool ok = png_image_begin_read_from_file(&image, path);
    image.format = PNG_FORMAT_RGBA;
    /* The pixels are kept, as a loader would keep them. */
    if (ok && wants_pixels)
        ok = png_image_finish_read(&image, NULL, malloc(4UL * image.width * image.height), 0, NULL);
    png_image_free(&image);
    return ok;
}

static bool decode_sound(const char *path)
{
    SNDFILE *sound = sf_open(path, SFM_READ, &(SF_INFO){ 0 });
    return sound && sf_close(sound) == 0;
}

int main(int argc, char **argv)
{
    bool wants_pixels = argc > 1 && strcmp(argv[1], "pixels") == 0;
    size_t count = 0;
    for (char path[4096]; fgets(path, sizeof path, stdin);) {
        path[strcspn(path, "\n")] = '\0';
        count += strstr(path, ".ogg") ? decode_sound(path) : decode_image(path, wants_pixels);
    }
    printf("%zu\n", count);
    return 0;
}
