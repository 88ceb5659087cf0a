/* The readers that are ours: glTF and GLB, .hlasset, HDR, SPIR-V, the tags, chunks and pages of
 * audio, and the daemon's of what a decoding process answers. The first byte picks the importer.
 * Each other file is the input again. */
#include "codecs/media/import/importers.h"
#include "codecs/media/media_path.h"
#include "server/media/task.h"
#include "tests/fuzz/targets.h"

enum {
    HEADER_BYTES = 8
};

/* libsndfile leaks when it refuses an Ogg's headers. The daemon runs it in a child process. */
const char *leaks_of_libraries(void) __asm__("__lsan_default_suppressions");

const char *leaks_of_libraries(void)
{
    return "leak:libvorbis.so\nleak:libogg.so\nleak:libopus.so\nleak:libsndfile.so\n";
}

static bool fetch(void *input, struct text path, struct buffer *out, struct error *error)
{
    (void)error;
    REQUIRE(media_path_is_valid(path));
    buffer_add(out, *(struct text *)input);
    return true;
}

static void enter_stage(void *context, enum media_stage stage)
{
    (void)context;
    (void)stage;
}

static void require_it_crosses_the_wire(const media_product *product, const struct blob *file)
{
    struct wire wire = { 0 };
    media_product again = { 0 };
    product_write(&wire, product, blob_text(file));
    REQUIRE(product_read(text_from(buffer_text(&wire.out), HEADER_BYTES), file, &again));
    REQUIRE(again.count == product->count);
    for (size_t i = 0; i < again.count; i++)
        REQUIRE(text_equal(blob_text(again.items[i]->facts), blob_text(product->items[i]->facts)));
    shared_list_clear(&again);
    wire_rest(&wire);
}

void fuzz_media(struct text input)
{
    static const char *const names[] = { "model", "hlasset", "texture", "shader" };
    /* This would reach a library that runs in a child process for good reason. */
    if (!input.length || text_contains(input, TEXT("v/1\x01")))
        return;
    const char *name = input.data[0] == 'A' ? "audio" : names[input.data[0] & 3];
    struct text bytes = text_from(input, 1);
    struct blob *file = blob_new(bytes);
    struct error error = { 0 };
    struct buffer payload = { 0 };
    media_product product = { 0 };
    struct decoding decoding = { TEXT("a/b.gltf"), bytes,  DEPTH_PIXELS, 1 << 20, fetch,
                                 enter_stage,      &bytes, &error };
    if (importer_run(importer_named(text_of(name)), &decoding, &product)) {
        require_it_crosses_the_wire(&product, file);
        REQUIRE(hlasset_make_payload(&decoding, &product, &payload) || error.message);
    } else {
        REQUIRE(error.message);
    }
    shared_list_clear(&product);
    product_read(bytes, file, &product);
    shared_list_clear(&product);
    buffer_clear(&payload);
    error_clear(&error);
    shared_unref(file);
}
