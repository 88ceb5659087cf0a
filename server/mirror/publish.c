#include "server/mirror/publish.h"

#include "codecs/json/write.h"
#include "server/mirror/plan.h"

static void publication_clear(void *object)
{
    struct publication *publication = object;
    shared_unref(publication->registry);
    shared_unref(publication->changes);
    shared_unref(publication->news);
}

struct publication *publication_new(const struct registry *registry,
                                    const struct change_set *changes, const struct news *news)
{
    struct publication *publication = shared_new(sizeof *publication, publication_clear);
    publication->registry = shared_ref(registry);
    publication->changes = shared_ref(changes);
    publication->news = shared_ref(news);
    return publication;
}

/* Channels have no prefix, so the message says whose it is. */
static void plan_message(struct plan *plan, const char *channel, struct text message)
{
    struct buffer json = { 0 };
    buffer_add(&json, (struct text){ message.data, message.length - 1 });
    if (plan->prefix.data)
        json_put_string(&json, "prefix", plan->prefix.data);
    buffer_add_char(&json, '}');
    plan_publish(plan, text_of(channel), buffer_text(&json));
    buffer_clear(&json);
}

static void plan_resync(struct plan *plan, const char *run_id, const struct registry *registry)
{
    struct buffer json = { 0 };
    resync_write(&json, run_id, registry->generation);
    plan_message(plan, MAIN_CHANNEL, buffer_text(&json));
    list_each (type, &registry->rules->load_order) {
        char *channel = xformat(MAIN_CHANNEL ":%s", (*type)->name);
        plan_message(plan, channel, buffer_text(&json));
        free(channel);
    }
    buffer_clear(&json);
}

static enum head_verdict read_head(struct publisher *publisher, struct plan *plan,
                                   uint64_t *mirrored, struct error *error)
{
    enum head_verdict head =
        head_read(publisher->link, plan, &publisher->ownership, mirrored, error);
    if (head != HEAD_UNREADABLE)
        publisher->on_found(publisher->context, head == HEAD_IS_OURS ? *mirrored : 0);
    return head;
}

/* A write that changes nothing, which a replica refuses all the same. */
static bool is_writable(redisContext *link, struct plan *plan, struct error *error)
{
    LINK_SEND(link, TEXT("SREM"), plan_redis_key(plan, KEYS_NAME), TEXT(""));
    return link_expect(link, 1, error);
}

static enum publish_outcome run(struct publisher *publisher, struct plan *plan,
                                const struct publication *publication, struct error *error)
{
    const struct registry *registry = publication->registry;
    uint64_t mirrored = 0;
    enum head_verdict head = read_head(publisher, plan, &mirrored, error);
    if (head == HEAD_UNREADABLE || head == HEAD_REFUSES)
        return head == HEAD_REFUSES ? PUBLISH_REFUSED : PUBLISH_FAILED;
    bool is_trusted = head == HEAD_IS_OURS && publisher->has_reconciled;
    if (is_trusted && mirrored == registry->generation)
        return is_writable(publisher->link, plan, error) ? PUBLISH_DONE : PUBLISH_FAILED;

    bool is_next = is_trusted && publication->changes && mirrored + 1 == registry->generation;
    struct reconciling reconciling = { publisher->link, registry, head != HEAD_IS_OURS };
    if (is_next && !publication->changes->before->has_new_rules) {
        update_plan(plan, publication->changes);
    } else {
        publisher->on_reconcile(publisher->context);
        if (!reconcile_plan(plan, &reconciling, error))
            return reconciling.numbers_differ ? PUBLISH_REFUSED : PUBLISH_FAILED;
    }
    head_plan(plan, &publisher->ownership, registry);
    if (is_next) {
        list_each (message, &publication->news->messages)
            plan_message(plan, message->channel, blob_text(message->json));
    } else {
        plan_resync(plan, publisher->ownership.identity.run_id, registry);
    }
    publisher->has_reconciled = plan_run(plan, publisher->link, error);
    if (publisher->has_reconciled)
        return PUBLISH_DONE;
    return link_is_out_of_memory(error) ? PUBLISH_FULL : PUBLISH_FAILED;
}

enum publish_outcome publish_generation(struct publisher *publisher,
                                        const struct publication *publication, struct error *error)
{
    struct plan plan = { publisher->prefix };
    enum publish_outcome outcome = run(publisher, &plan, publication, error);
    plan_clear(&plan);
    return outcome;
}

/* The head is retracted afterwards too, in case another publisher has written it meanwhile. */
static bool shed(struct publisher *publisher, struct plan *removals, struct error *error)
{
    if (!head_retract(publisher->link, removals, error))
        return false;
    publisher->on_found(publisher->context, 0);
    return plan_run_singly(removals, publisher->link, error) &&
           head_retract(publisher->link, removals, error);
}

/* `needed` is the size of the transaction, which the engine holds twice. */
static enum publish_outcome save(struct publisher *publisher, struct savings *savings,
                                 size_t needed, struct error *error)
{
    int64_t excess = link_excess_bytes(publisher->link);
    int64_t reserve = 2 * (int64_t)needed;
    if (excess < -reserve)
        return PUBLISH_DONE;
    /* Readers miss a value that is deleted before it is set, so that is done only if it helps. */
    bool shrinking_helps =
        savings->shrunk_bytes && excess <= (int64_t)savings->shrunk_bytes - reserve;
    if (!savings->gone.parts.count && !shrinking_helps)
        return PUBLISH_FULL;
    return shed(publisher, savings->gone.parts.count ? &savings->gone : &savings->shrunk, error)
               ? PUBLISH_DONE
               : PUBLISH_FAILED;
}

enum publish_outcome publish_make_room(struct publisher *publisher, const struct registry *registry,
                                       struct error *error)
{
    struct plan plan = { .prefix = publisher->prefix };
    struct savings savings = { .gone = plan, .shrunk = plan };
    uint64_t mirrored = 0;
    enum head_verdict head = read_head(publisher, &plan, &mirrored, error);
    struct reconciling reconciling = { .link = publisher->link,
                                       .registry = registry,
                                       .checks_numbers = head != HEAD_IS_OURS,
                                       .savings = &savings };
    enum publish_outcome outcome = PUBLISH_FAILED;
    if (!error->message && reconcile_plan(&plan, &reconciling, error))
        outcome = save(publisher, &savings, plan.commands.length, error);
    else if (head == HEAD_REFUSES || reconciling.numbers_differ)
        outcome = PUBLISH_REFUSED;
    plan_clear(&plan);
    plan_clear(&savings.gone);
    plan_clear(&savings.shrunk);
    return outcome;
}
