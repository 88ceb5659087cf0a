/* The channel `media` is silent about what had loaded before, and loses messages in a disconnect.
 * So a message only says what to ask about again. A round then goes through the model's parts, and
 * names those that differ from what the caller was last told. */
#include "failure.h"
#include "handle.h"
#include "media_data.h"
#include "media_facts.h"
#include "media_model.h"

#include <stdlib.h>
#include <string.h>

enum {
    REST_AFTER_FAILURE_MS = 250
};

/* Such as "mesh 3" or "texture 17": a place where the caller keeps something. */
struct place {
    char text[48];
};

struct assetd_watch {
    char *path;
    struct assetd *client;
    struct assetd_subscription *messages;
    struct assetd_handle *handle;
    struct model model;
    bool is_outdated;
    bool has_outdated_textures;
    int64_t rests_until_ms;

    json_t *told;    /* By place: what the caller has there. */
    json_t *visited; /* The same, of this round. NULL between rounds. */
    size_t step;
    bool is_incomplete; /* A part is still loading, or could not be read. */
    bool owes_model;

    struct {
        const json_t *facts; /* NULL unless the last news has data. */
        size_t size;
        struct place place;
    } offered;
    struct assetd_error failure; /* Of the watch itself, and not of a file. */
    bool owes_failure;
    json_int_t told_failures;
};

static void end_round(struct assetd_watch *watch)
{
    json_decref(watch->visited);
    watch->visited = NULL;
}

static void fail(struct assetd_watch *watch, const struct assetd_error *error)
{
    watch->owes_failure |= !assetd_error_is(&watch->failure, error->code);
    watch->failure = *error;
    watch->is_outdated = watch->owes_model = true;
    watch->rests_until_ms = now_ms() + REST_AFTER_FAILURE_MS;
    end_round(watch);
}

/* If a save has only overtaken a question, its message is on the way, and starts a round. */
static void give_up_round(struct assetd_watch *watch, const struct assetd_error *error)
{
    if (assetd_error_is(error, "CONFLICT") || assetd_error_is(error, "FAILED") ||
        assetd_error_is(error, "UNLOADED") || assetd_error_is(error, "STALE"))
        end_round(watch);
    else
        fail(watch, error);
}

static struct place place_of(const char *kind, uint64_t number)
{
    struct place place;
    snprintf(place.text, sizeof place.text, "%s %s", kind, digits_of(number).text);
    return place;
}

/* Takes over `content`. Without memory nothing is remembered, so the news only comes again. */
static bool is_news(struct assetd_watch *watch, struct place place, json_t *content)
{
    bool is_known = json_equal(json_object_get(watch->told, place.text), content);
    json_object_set(watch->visited, place.text, content);
    json_object_set_new(watch->told, place.text, content);
    return !is_known;
}

static json_t *version_of(const json_t *facts, bool is_srgb)
{
    return json_pack("[OOb]", json_object_get(facts, "handle"), json_object_get(facts, "revision"),
                     is_srgb);
}

static bool offer(struct assetd_watch *watch, struct place place, const json_t *facts, size_t size,
                  bool is_srgb)
{
    if (!is_news(watch, place, version_of(facts, is_srgb)))
        return false;
    watch->offered.facts = facts;
    watch->offered.size = size;
    watch->offered.place = place;
    return watch->owes_model = true;
}

/* With the hash, so that each broken save is told of, even if it has the same fault. It is told
 * again after a failure of the watch, which would otherwise seem to last. */
static bool tell_error(struct assetd_watch *watch, struct place place, const json_t *facts,
                       struct assetd_news *news)
{
    const char *error = text_in(facts, "error");
    if (!*error || !is_news(watch, place,
                            json_pack("[sssI]", text_in(facts, "path"), error,
                                      text_in(facts, "sha256"), watch->told_failures)))
        return false;
    news->type = ASSETD_NEWS_FAILURE;
    error_set(&news->error, "FAILED", "%s: %s", text_in(facts, "path"), error);
    return true;
}

static bool tell_mesh(struct assetd_watch *watch, const struct assetd_mesh *mesh,
                      struct assetd_news *news)
{
    if (!mesh->size ||
        !offer(watch, place_of("mesh", mesh->number), mesh->facts, mesh->size, false))
        return false;
    *news = (struct assetd_news){ .type = ASSETD_NEWS_MESH, .mesh = mesh };
    return true;
}

static bool tell_texture(struct assetd_watch *watch, size_t number, struct assetd_news *news)
{
    const struct assetd_texture *texture = &watch->model.textures[number];
    if (texture->descriptor == ASSETD_NO_INDEX) {
        if (!*text_in(texture->facts, "error"))
            watch->is_incomplete = true;
        else if (is_news(watch, place_of("absent", number), json_true()))
            watch->owes_model = true;
        return false;
    }
    if (!offer(watch, place_of("texture", texture->descriptor), texture->facts, texture->size,
               texture->is_srgb))
        return false;
    *news = (struct assetd_news){ .type = ASSETD_NEWS_TEXTURE, .texture = texture };
    return true;
}

static bool tell_model(struct assetd_watch *watch, struct assetd_news *news)
{
    const struct assetd_model *model = &watch->model.shown;
    bool is_whole = !watch->is_incomplete && text_in_is(model->facts, "state", "loaded");
    if (is_whole) {
        watch->owes_model |= is_news(watch, place_of("model", 0), version_of(model->facts, false));
        json_decref(watch->told);
        watch->told = json_incref(watch->visited);
    }
    end_round(watch);
    watch->failure = (struct assetd_error){ 0 };
    if (!is_whole || !watch->owes_model)
        return false;
    watch->owes_model = false;
    *news = (struct assetd_news){ .type = ASSETD_NEWS_MODEL, .model = model };
    return true;
}

/* The model's error, each mesh, each texture's error and then its pixels, and last the model. */
static bool take_step(struct assetd_watch *watch, struct assetd_news *news)
{
    const struct assetd_model *model = &watch->model.shown;
    size_t step = watch->step++;
    /* A lone texture that has loaded tells its error as a texture. */
    if (step == 0)
        return !model_find_texture(&watch->model, model->path) &&
               tell_error(watch, place_of("model error", 0), model->facts, news);
    if (--step < model->mesh_count)
        return tell_mesh(watch, &model->meshes[step], news);
    step -= model->mesh_count;
    size_t number = step / 2;
    if (number == model->texture_count)
        return tell_model(watch, news);
    return step % 2
               ? tell_texture(watch, number, news)
               : tell_error(watch, place_of("error", number), model->textures[number].facts, news);
}

static bool holds_handle(struct assetd_watch *watch)
{
    struct connection *connection = &watch->client->connection;
    return watch->handle && connection_is_open(connection) &&
           watch->handle->serial == connection->serial;
}

static struct assetd_handle *load(struct assetd_watch *watch, const char *path, const char *type,
                                  struct assetd_error *error)
{
    struct command command = COMMAND("MEDIA.LOAD", path, "PIXELS", type ? "TYPE" : NULL, type);
    return handle_adopt(watch->client, client_id(watch->client, command, error), false, error);
}

/* After another client's MEDIA.UNLOAD, saves would go unnoticed. */
static bool load_if_unloaded(struct assetd_watch *watch, const json_t *facts, const char *type,
                             struct assetd_error *error)
{
    if (!text_in_is(facts, "state", "unloaded"))
        return true;
    struct assetd_handle *handle = load(watch, text_in(facts, "path"), type, error);
    bool ok = handle != NULL;
    assetd_handle_unref(handle);
    return ok;
}

static bool ask_again(struct assetd_watch *watch, struct assetd_error *error)
{
    struct model *model = &watch->model;
    if (!holds_handle(watch)) {
        assetd_handle_unref(watch->handle);
        if (!(watch->handle = load(watch, watch->path, NULL, error)))
            return false;
    }
    if (watch->is_outdated)
        model_clear(model);
    bool ok = watch->is_outdated ? model_read(model, watch->client, watch->handle->id, error)
                                 : model_update_textures(model, watch->client, error);
    for (size_t i = 0; ok && i < model->shown.texture_count; i++)
        ok = load_if_unloaded(watch, model->textures[i].facts, "texture", error);
    return ok && load_if_unloaded(watch, model->shown.facts, NULL, error);
}

static void take_message(struct assetd_watch *watch, const json_t *message)
{
    const char *path = text_in(message, "path");
    const char *own = text_in(watch->model.shown.facts, "path");
    size_t length = strlen(own);
    struct model_texture *texture = model_find_texture(&watch->model, path);
    bool is_own =
        strncmp(path, own, length) == 0 && (!path[length] || strncmp(path + length, "::", 2) == 0);
    if (is_own || text_in_is(message, "type", "resync")) {
        watch->is_outdated = true;
        watch->rests_until_ms = 0;
    } else if (texture) {
        watch->has_outdated_textures = texture->is_outdated = true;
    }
}

static bool begin_round(struct assetd_watch *watch)
{
    struct assetd_error error;
    for (json_t *message; (message = assetd_subscription_next(watch->messages));
         json_decref(message))
        take_message(watch, message);
    if (!assetd_subscription_is_live(watch->messages, &error)) {
        fail(watch, &error);
        return false;
    }
    watch->is_outdated |= !holds_handle(watch);
    if ((!watch->is_outdated && !watch->has_outdated_textures) || now_ms() < watch->rests_until_ms)
        return false;
    if (!ask_again(watch, &error) || !allocated(watch->visited = json_object(), &error)) {
        give_up_round(watch, &error);
        return false;
    }
    watch->is_outdated = watch->has_outdated_textures = watch->is_incomplete = false;
    watch->step = 0;
    return true;
}

bool assetd_watch_next(struct assetd_watch *watch, struct assetd_news *news)
{
    *news = (struct assetd_news){ 0 };
    watch->offered.facts = NULL;
    while (!watch->owes_failure && (watch->visited || begin_round(watch)))
        if (take_step(watch, news))
            return true;
    if (!watch->owes_failure)
        return false;
    watch->owes_failure = false;
    watch->told_failures++;
    *news = (struct assetd_news){ .type = ASSETD_NEWS_FAILURE, .error = watch->failure };
    return true;
}

bool assetd_watch_read(struct assetd_watch *watch, void *into)
{
    struct assetd_error error;
    if (!watch->offered.facts)
        return false;
    if (media_read(watch->client, watch->offered.facts, into, watch->offered.size, &error))
        return true;
    json_object_del(watch->told, watch->offered.place.text);
    give_up_round(watch, &error);
    return false;
}

struct assetd_watch *assetd_watch_open(struct assetd_options options, const char *path,
                                       struct assetd_error *error)
{
    struct assetd_topic topic = { .channels = (const char *const[]){ "media", NULL } };
    struct assetd_watch *watch = allocated(calloc(1, sizeof *watch), error);
    if (watch && (watch->client = client_new(options, error)) &&
        (watch->path = allocated(strdup(path), error)) &&
        (watch->told = allocated(json_object(), error)) &&
        (watch->messages = assetd_subscribe(options, topic, error)))
        return watch;
    assetd_watch_close(watch);
    return NULL;
}

void assetd_watch_close(struct assetd_watch *watch)
{
    if (!watch)
        return;
    assetd_unsubscribe(watch->messages);
    assetd_close(watch->client);
    assetd_handle_unref(watch->handle);
    model_clear(&watch->model);
    json_decref(watch->told);
    json_decref(watch->visited);
    free(watch->path);
    free(watch);
}

int assetd_watch_descriptor(const struct assetd_watch *watch)
{
    return assetd_subscription_descriptor(watch->messages);
}
