/* With the example game being served:
 *
 *     cc example.c $(pkg-config --cflags --libs assetd) -o example
 *     ./example unix:examples/.assetd/assetd.sock */
#include <assetd.h>

#include <stdio.h>
#include <stdlib.h>

static bool show_texture(struct assetd *game, struct assetd_error *error)
{
    struct assetd_ref field = { .asset = "Block:Granite", .path = ".Texture" };
    struct assetd_view *path = assetd_borrow(game, field, error);
    if (!path)
        return false;
    struct assetd_handle *texture = assetd_load(game, json_string_value(path->value), error);
    size_t length = 0;
    void *pixels = texture ? assetd_handle_read(texture, &length, error) : NULL;
    bool ok = pixels != NULL;
    if (ok)
        printf("%s has %zu bytes of pixels\n", json_string_value(path->value), length);
    free(pixels);
    assetd_handle_unref(texture);
    assetd_give_back(path);
    return ok;
}

static bool move_village(struct assetd *game, struct assetd_error *error)
{
    struct assetd_ref position = {
        .world = "c-example",
        .entity = assetd_scene_load(game, "c-example", "Scene:Village", error),
        .component = "Transform",
        .path = ".position",
    };
    struct assetd_edit *edit = position.entity ? assetd_borrow_mut(game, position, error) : NULL;
    if (!edit)
        return false;
    json_array_set_new(edit->value, 0, json_real(5));
    json_t *moved = assetd_commit(edit, error) ? assetd_copy(game, position, error) : NULL;
    if (!moved)
        return false;
    printf("The village is at x = %g\n", json_number_value(json_array_get(moved, 0)));
    json_decref(moved);
    return true;
}

int main(int count, char **arguments)
{
    struct assetd_error error;
    struct assetd_options options = { .address = count > 1 ? arguments[1] : NULL,
                                      .token = getenv("ASSETD_TOKEN") };
    struct assetd *game = assetd_connect(options, &error);
    bool ok = game && show_texture(game, &error) && move_village(game, &error);
    if (!ok)
        fprintf(stderr, "%s: %s\n", error.code, error.message);
    assetd_close(game);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
