#include "server/load/hook.h"

#include "server/os/clock.h"

static void batch_clear(void *object)
{
    struct batch *batch = object;
    shared_unref(batch->json);
    table_clear(&batch->keys);
}

struct batch *batch_new(void)
{
    static atomic_uint_fast64_t last_id;
    struct batch *batch = shared_new(sizeof *batch, batch_clear);
    batch->id = atomic_fetch_add(&last_id, 1) + 1;
    return batch;
}

static void hook_clear(void *object)
{
    struct hook *hook = object;
    free(hook->store);
    uv_mutex_destroy(&hook->lock);
    uv_cond_destroy(&hook->changed);
}

struct hook *hook_new(struct text pack)
{
    struct hook *hook = item_new(sizeof *hook, pack, hook_clear);
    uv_cond_init(&hook->changed);
    uv_mutex_init(&hook->lock);
    hook->is_behind = true;
    return hook;
}

enum hook_need hook_begin(struct hook *hook)
{
    uv_mutex_lock(&hook->lock);
    enum hook_need need = hook->is_closed || !hook->is_listening ? HOOK_NEEDS_NOTHING
                          : hook->is_behind                      ? HOOK_NEEDS_ALL
                                                                 : HOOK_NEEDS_CHANGES;
    hook->is_behind = need == HOOK_NEEDS_NOTHING;
    uv_mutex_unlock(&hook->lock);
    return need;
}

const struct blob *hook_exchange(struct hook *hook, const struct batch *batch)
{
    uint64_t deadline_ms = clock_ms() + hook->timeout_ms;
    uv_mutex_lock(&hook->lock);
    hook->batch = batch;
    hook->is_taken = false;
    hook->on_batch(hook->context);
    while (!hook->answer && !hook->is_closed && !hook->is_behind &&
           condition_wait_until(&hook->changed, &hook->lock, deadline_ms))
        continue;
    const struct blob *answer = hook->answer;
    hook->answer = NULL;
    hook->batch = NULL;
    if (!answer && !hook->is_behind) {
        hook->is_behind = true;
        hook->is_listening = false;
    }
    uv_mutex_unlock(&hook->lock);
    return answer;
}

void hook_fall_behind(struct hook *hook, bool may_retry)
{
    uv_mutex_lock(&hook->lock);
    hook->is_behind = true;
    hook->is_listening = hook->is_listening && may_retry;
    uv_cond_signal(&hook->changed);
    uv_mutex_unlock(&hook->lock);
}

bool hook_listen(struct hook *hook)
{
    uv_mutex_lock(&hook->lock);
    bool needs_load = hook->is_behind && !hook->is_listening;
    hook->is_listening = true;
    uv_mutex_unlock(&hook->lock);
    return needs_load;
}

const struct batch *hook_batch(struct hook *hook, bool takes)
{
    uv_mutex_lock(&hook->lock);
    bool is_open = !hook->answer && !hook->is_behind && !(takes && hook->is_taken);
    const struct batch *batch = is_open ? shared_ref(hook->batch) : NULL;
    hook->is_taken = hook->is_taken || (batch && takes);
    uv_mutex_unlock(&hook->lock);
    return batch;
}

bool hook_answer(struct hook *hook, const struct batch *batch, const struct blob *answer)
{
    uv_mutex_lock(&hook->lock);
    bool is_awaited = hook->batch == batch && !hook->answer;
    if (is_awaited)
        hook->answer = shared_ref(answer);
    uv_cond_signal(&hook->changed);
    uv_mutex_unlock(&hook->lock);
    return is_awaited;
}

void hook_close(struct hook *hook)
{
    uv_mutex_lock(&hook->lock);
    hook->is_closed = true;
    uv_cond_signal(&hook->changed);
    uv_mutex_unlock(&hook->lock);
}
