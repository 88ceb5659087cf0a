/* watch_probe ADDRESS PATH: a watch that takes one step for each line of its input, and answers
 * with a line of JSON. So a test can save a file between any two steps.
 *
 *     next         Waits for news.
 *     poll         News, or null if there is none now.
 *     read FILE    Writes the data of the last news to a file. False if they are not to be had.
 *     whole FILE   The same by assetd_handle_read, without the watch. True, or an error's code. */
#include "probing.h"

#include <time.h>

static json_t *floats_of(const float *values, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_real(values[i]));
    return array;
}

static json_t *range_of(struct assetd_range range)
{
    return json_pack("[II]", (json_int_t)range.offset, (json_int_t)range.length);
}

static json_t *texture_of(const struct assetd_texture *texture)
{
    return json_pack("{sssIs[ii]sbsb}", "path", texture->path, "descriptor",
                     (json_int_t)texture->descriptor, "size", texture->width, texture->height,
                     "is_float", texture->is_float, "is_srgb", texture->is_srgb);
}

static json_t *material_of(const struct assetd_material *material)
{
    json_t *slots = json_array();
    for (size_t i = 0; i < ASSETD_SLOT_COUNT; i++) {
        const struct assetd_texture_use *use = &material->slots[i];
        struct assetd_sampler way = use->sampler;
        json_array_append_new(
            slots, use->texture
                       ? json_pack("{sssis[iiiii]s[ofo]}", "path", use->texture->path, "uv_set",
                                   use->uv_set, "sampler", way.magnify, way.minify, way.mip,
                                   way.wrap_u, way.wrap_v, "transform", floats_of(use->scale, 2),
                                   use->rotation, floats_of(use->offset, 2))
                       : json_null());
    }
    return json_pack("{sosos[fffff]sisbsbso}", "base_color", floats_of(material->base_color, 4),
                     "emissive", floats_of(material->emissive, 3), "factors", material->metallic,
                     material->roughness, material->normal_scale, material->occlusion_strength,
                     material->alpha_cutoff, "alpha", material->alpha, "is_double_sided",
                     material->is_double_sided, "is_unlit", material->is_unlit, "slots", slots);
}

static json_t *mesh_of(const struct assetd_mesh *mesh)
{
    json_t *primitives = json_array();
    for (size_t i = 0; i < mesh->primitive_count; i++) {
        const struct assetd_primitive *primitive = &mesh->primitives[i];
        json_array_append_new(primitives, json_pack("{sisososo}", "topology", primitive->topology,
                                                    "vertices", range_of(primitive->vertices),
                                                    "indices", range_of(primitive->indices),
                                                    "material", material_of(primitive->material)));
    }
    return json_pack("{sssIso}", "path", mesh->path, "number", (json_int_t)mesh->number,
                     "primitives", primitives);
}

static json_t *model_of(const struct assetd_model *model)
{
    json_t *textures = json_array();
    json_t *instances = json_array();
    for (size_t i = 0; i < model->texture_count; i++)
        json_array_append_new(textures, texture_of(&model->textures[i]));
    for (size_t i = 0; i < model->instance_count; i++)
        json_array_append_new(instances,
                              json_pack("[Io]", (json_int_t)model->instances[i].mesh->number,
                                        floats_of(&model->instances[i].world[12], 3)));
    return json_pack("{sssoso}", "path", model->path, "textures", textures, "instances", instances);
}

static json_t *next(struct assetd_watch *watch, bool waits, size_t *size)
{
    static const char *const types[] = { "mesh", "texture", "model", "failure" };
    struct assetd_news news;
    for (time_t start = time(NULL); !assetd_watch_next(watch, &news);)
        if (!waits || time(NULL) - start > PATIENCE_MS / 1000 ||
            json_is_false(await_readable(assetd_watch_descriptor(watch))))
            return json_null();
    *size = news.mesh ? news.mesh->size : news.texture ? news.texture->size : 0;
    json_t *answer =
        news.mesh      ? mesh_of(news.mesh)
        : news.texture ? texture_of(news.texture)
        : news.model   ? model_of(news.model)
                     : json_pack("{ssss}", "code", news.error.code, "message", news.error.message);
    json_object_set_new(answer, "type", json_string(types[news.type]));
    return answer;
}

static bool save(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        abort();
    return true;
}

static json_t *read_news(struct assetd_watch *watch, size_t size, const char *file)
{
    void *bytes = malloc(size ? size : 1);
    bool ok = assetd_watch_read(watch, bytes) && save(file, bytes, size);
    free(bytes);
    return json_boolean(ok);
}

static json_t *read_whole(struct assetd_options options, const char *path, const char *file)
{
    struct assetd_error error;
    size_t size = 0;
    struct assetd *client = assetd_connect(options, &error);
    struct assetd_handle *handle = client ? assetd_load(client, path, &error) : NULL;
    void *bytes = handle ? assetd_handle_read(handle, &size, &error) : NULL;
    json_t *answer = bytes ? json_boolean(save(file, bytes, size)) : json_string(error.code);
    free(bytes);
    assetd_handle_unref(handle);
    assetd_close(client);
    return answer;
}

int main(int count, char **words)
{
    if (count != 3)
        return 2;
    struct assetd_options options = { .address = words[1] };
    struct assetd_watch *watch = assetd_watch_open(options, words[2], NULL);
    size_t size = 0;
    char *line = NULL;
    while (watch && hear(&line)) {
        const char *step = strtok(line, "\t");
        const char *file = strtok(NULL, "");
        say(!file                       ? next(watch, strcmp(step, "next") == 0, &size)
            : strcmp(step, "read") == 0 ? read_news(watch, size, file)
                                        : read_whole(options, words[2], file));
    }
    free(line);
    assetd_watch_close(watch);
    return 0;
}
