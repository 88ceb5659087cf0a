#include "codecs/base/pool.h"

#include "codecs/base/heap.h"

#include <stdbool.h>
#include <uv.h>

enum {
    STEP = 8,
    SLAB_BYTES = 16384,
    SHARD_COUNT = 16,
};

/* Followed by its objects. An object's place is its distance from the start of the slab. */
struct slab {
    struct shard *shard;
    /* Among those of its size that have room. */
    struct slab *previous;
    struct slab *next;
    void *spare; /* The first of a chain of objects that were given back. */
    uint16_t size;
    uint16_t end; /* Of the part that has ever been used. */
    uint16_t used_count;
};

struct shard {
    _Alignas(CACHE_LINE_BYTES) uv_mutex_t lock;
    struct slab *with_room[POOL_LARGEST / STEP + 1];
};

static struct shard shards[SHARD_COUNT];

__attribute__((constructor)) static void init_shards(void)
{
    for (size_t i = 0; i < SHARD_COUNT; i++)
        uv_mutex_init(&shards[i].lock);
}

/* A thread moves on when it meets another, so only as many shards fill as threads work at once. */
static struct shard *lock_a_shard(void)
{
    static _Thread_local size_t own;
    for (size_t tries = 0; tries < SHARD_COUNT; tries++, own = (own + 1) % SHARD_COUNT)
        if (uv_mutex_trylock(&shards[own].lock) == 0)
            return &shards[own];
    uv_mutex_lock(&shards[own].lock);
    return &shards[own];
}

static bool has_room(const struct slab *slab)
{
    return slab->spare || slab->end + slab->size <= SLAB_BYTES;
}

static void link_slab(struct slab *slab)
{
    struct slab **first = &slab->shard->with_room[slab->size / STEP];
    slab->previous = NULL;
    slab->next = *first;
    if (slab->next)
        slab->next->previous = slab;
    *first = slab;
}

static void unlink_slab(const struct slab *slab)
{
    *(slab->previous ? &slab->previous->next : &slab->shard->with_room[slab->size / STEP]) =
        slab->next;
    if (slab->next)
        slab->next->previous = slab->previous;
}

void *pool_take(size_t size, uint16_t *place)
{
    size_t steps = size ? (size + STEP - 1) / STEP : 1;
    struct shard *shard = lock_a_shard();
    struct slab *slab = shard->with_room[steps];
    if (!slab) {
        slab = xmalloc(SLAB_BYTES);
        *slab =
            (struct slab){ .shard = shard, .size = (uint16_t)(steps * STEP), .end = sizeof *slab };
        link_slab(slab);
    }
    char *object = slab->spare;
    if (object) {
        slab->spare = *(void **)slab->spare;
    } else {
        object = (char *)slab + slab->end;
        slab->end += slab->size;
    }
    slab->used_count++;
    if (!has_room(slab))
        unlink_slab(slab);
    uv_mutex_unlock(&shard->lock);
    *place = (uint16_t)(object - (char *)slab);
    return object;
}

static struct slab *slab_of(const void *object, uint16_t place)
{
    return (void *)((char *)object - place);
}

void pool_give_back(void *object, uint16_t place)
{
    struct slab *slab = slab_of(object, place);
    struct shard *shard = slab->shard;
    uv_mutex_lock(&shard->lock);
    if (!has_room(slab))
        link_slab(slab);
    *(void **)object = slab->spare;
    slab->spare = object;
    /* The last with room stays, or one object that comes and goes would cost a slab each time. */
    bool is_surplus = !--slab->used_count && (slab->previous || slab->next);
    if (is_surplus)
        unlink_slab(slab);
    uv_mutex_unlock(&shard->lock);
    if (is_surplus)
        free(slab);
}

size_t pool_size_of(const void *object, uint16_t place)
{
    return slab_of(object, place)->size;
}
