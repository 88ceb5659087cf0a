/* Draws a model to a PNG, and again whenever the model or one of its textures is saved. */
#include "picture.h"
#include "renderer.h"
#include "validation.h"

#include <errno.h>
#include <getopt.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/signalfd.h>

struct viewer {
    const char *output;
    struct assetd_watch *watch;
    struct renderer renderer;
};

enum outcome {
    OUTCOME_NONE,
    OUTCOME_DRAWN,
    OUTCOME_PROBLEM,
};

static enum outcome report(const char *subject, const char *problem)
{
    printf("problem: %s: %s\n", subject, problem);
    return OUTCOME_PROBLEM;
}

/* The data go from the daemon into the staging buffer, and from there to the device. */
static enum outcome upload(struct viewer *viewer, const struct assetd_news *news)
{
    struct renderer *renderer = &viewer->renderer;
    const struct assetd_texture *texture = news->texture;
    const char *path = texture ? texture->path : news->mesh->path;
    size_t size = texture ? texture->size : news->mesh->size;
    if (texture && !textures_can_hold(&renderer->textures, texture)) {
        textures_remove(&renderer->textures, texture->descriptor);
        return report(path, "this device cannot filter a texture of that size or format");
    }
    struct buffer staging =
        buffer_new(&renderer->gpu, size, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, true);
    if (assetd_watch_read(viewer->watch, staging.mapped)) {
        if (texture)
            textures_put(&renderer->textures, texture, &staging);
        else
            meshes_put(&renderer->meshes, news->mesh, &staging);
        printf("uploaded %s: %zu bytes\n", path, size);
    }
    buffer_clear(&renderer->gpu, &staging);
    return OUTCOME_NONE;
}

static enum outcome draw(struct viewer *viewer, const struct assetd_model *model)
{
    struct renderer *renderer = &viewer->renderer;
    meshes_keep_only(&renderer->meshes, model);
    textures_keep_only(&renderer->textures, model);
    for (size_t i = 0; i < model->texture_count; i++)
        if (!textures_have(&renderer->textures, model->textures[i].descriptor))
            return report(model->textures[i].path, "no picture is drawn without it");
    const void *pixels = renderer_draw(renderer, model);
    struct picture_error error;
    if (!picture_write(viewer->output, pixels, TARGET_SIDE, &error))
        return report(viewer->output, error.message);
    printf("drew %s\n", viewer->output);
    return OUTCOME_DRAWN;
}

static enum outcome take(struct viewer *viewer, const struct assetd_news *news)
{
    if (news->type == ASSETD_NEWS_FAILURE)
        return report(news->error.code, news->error.message);
    return news->type == ASSETD_NEWS_MODEL ? draw(viewer, news->model) : upload(viewer, news);
}

/* Until one of the signals comes, or with `is_once` until the first picture or problem. */
static bool run(struct viewer *viewer, int signals, bool is_once)
{
    struct pollfd watched[] = { { .fd = assetd_watch_descriptor(viewer->watch), .events = POLLIN },
                                { .fd = signals, .events = POLLIN } };
    while (!watched[1].revents) {
        struct assetd_news news;
        bool has_news = assetd_watch_next(viewer->watch, &news);
        enum outcome outcome = has_news ? take(viewer, &news) : OUTCOME_NONE;
        if (is_once && outcome != OUTCOME_NONE)
            return outcome == OUTCOME_DRAWN;
        if (poll(watched, 2, has_news ? 0 : -1) < 0 && errno != EINTR)
            return false;
    }
    return !is_once;
}

/* Before the driver starts its threads, which then block these too. */
static int catch_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    return signalfd(-1, &signals, SFD_CLOEXEC);
}

int main(int count, char **words)
{
    int is_once = false;
    int validates = false;
    const struct option options[] = { { "once", no_argument, &is_once, true },
                                      { "validate", no_argument, &validates, true },
                                      { 0 } };
    int found;
    while ((found = getopt_long(count, words, "", options, NULL)) == 0)
        continue;
    if (found != -1 || count - optind != 3) {
        fprintf(stderr, "usage: %s [--once] [--validate] ADDRESS MODEL PNG\n", words[0]);
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    int signals = catch_signals();

    struct assetd_error error;
    struct viewer viewer = { .output = words[optind + 2] };
    struct assetd_options daemon = { .address = words[optind], .token = getenv("ASSETD_TOKEN") };
    viewer.watch = assetd_watch_open(daemon, words[optind + 1], &error);
    if (!viewer.watch)
        die("%s: %s", error.code, error.message);
    struct validation validation = { 0 };
    renderer_init(&viewer.renderer, validates ? &validation : NULL);
    bool ok = run(&viewer, signals, is_once);
    renderer_clear(&viewer.renderer);
    assetd_watch_close(viewer.watch);
    return ok && !validation.message_count ? EXIT_SUCCESS : EXIT_FAILURE;
}
