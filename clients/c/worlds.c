/* Scenes, entities and queries. */
#include "failure.h"
#include "handle.h"

#include <stdlib.h>
#include <string.h>

uint64_t assetd_scene_load(struct assetd *client, const char *world, const char *scene,
                           struct assetd_error *error)
{
    return client_id(client, COMMAND("SCENE.LOAD", world, scene), error);
}

uint64_t assetd_scene_instantiate(struct assetd *client, const char *world, const char *scene,
                                  const double position[3], struct assetd_error *error)
{
    /* Not printf, which follows the host's locale. */
    json_t *place = json_pack("[fff]", position[0], position[1], position[2]);
    if (!place)
        return error_set(error, "USAGE", "the position is not finite");
    char *word = word_from_json(place, error);
    uint64_t root =
        word ? client_id(client, COMMAND("SCENE.INSTANTIATE", world, scene, word), error) : 0;
    free(word);
    json_decref(place);
    return root;
}

struct assetd_handle *assetd_scene_preload(struct assetd *client, const char *scene,
                                           struct assetd_error *error)
{
    uint64_t batch = client_id(client, COMMAND("SCENE.PRELOAD", scene), error);
    return handle_adopt(client, batch, false, error);
}

bool assetd_scene_save(struct assetd *client, const char *world, const char *pack,
                       const char *scene, struct assetd_error *error)
{
    return client_run(client, COMMAND("SCENE.SAVE", world, pack, scene), error);
}

uint64_t assetd_spawn(struct assetd *client, const char *world, const json_t *entity,
                      struct assetd_error *error)
{
    char *word = word_from_json(entity, error);
    uint64_t id = word ? client_id(client, COMMAND("ENTITY.SPAWN", world, word), error) : 0;
    free(word);
    return id;
}

bool assetd_despawn(struct assetd *client, const char *world, uint64_t entity,
                    struct assetd_error *error)
{
    return client_run(client, COMMAND("ENTITY.DESPAWN", world, digits_of(entity).text), error);
}

json_t *assetd_query(struct assetd *client, const char *world, const char *const *terms,
                     struct assetd_error *error)
{
    size_t count = 0;
    while (terms[count])
        count++;
    const char **words = allocated(calloc(count + 3, sizeof *words), error);
    if (!words)
        return NULL;
    words[0] = "ENTITY.QUERY";
    words[1] = world;
    memcpy(words + 2, terms, count * sizeof *words);
    json_t *ids = assetd_call(client, words, error);
    free(words);
    return ids;
}
