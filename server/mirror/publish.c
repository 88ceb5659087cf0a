#include "server/mirror/publish.h"

#include "codecs/json/write.h"
#include "server/mirror/plan.h"

static void publication_clear(void *object)
{
    struct publication *publication = object;
    shared_unref(publication->registry);
    shared_unref(publication->changes);
    announcement_clear(&publication->announcement);
}

struct publication *publication_new(const struct registry *registry,
                                    const struct change_set *changes,
                                    const struct announcement *announcement)
{
    struct publication *publication = shared_new(sizeof *publication, publication_clear);
    publication->registry = shared_ref(registry);
    publication->changes = shared_ref(changes);
    for (size_t i = 0; announcement && i < announcement->messages.count; i++) {
        const struct message *message = &announcement->messages.items[i];
        list_add(&publication->announcement.messages,
                 (struct message){ xstrdup(message->channel), shared_ref(message->json) });
    }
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

static enum publish_outcome run(struct publisher *publisher, struct plan *plan,
                                const struct publication *publication, struct error *error)
{
    const struct registry *registry = publication->registry;
    uint64_t mirrored = 0;
    enum head_verdict head =
        head_read(publisher->link, plan, &publisher->ownership, &mirrored, error);
    if (head == HEAD_UNREADABLE || head == HEAD_REFUSES)
        return head == HEAD_REFUSES ? PUBLISH_REFUSED : PUBLISH_FAILED;
    bool is_trusted = head == HEAD_IS_OURS && publisher->has_reconciled;
    if (is_trusted && mirrored == registry->generation)
        return PUBLISH_DONE;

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
        list_each (message, &publication->announcement.messages)
            plan_message(plan, message->channel, blob_text(message->json));
    } else {
        plan_resync(plan, publisher->ownership.identity.run_id, registry);
    }
    publisher->has_reconciled = plan_run(plan, publisher->link, error);
    return publisher->has_reconciled ? PUBLISH_DONE : PUBLISH_FAILED;
}

enum publish_outcome publish_generation(struct publisher *publisher,
                                        const struct publication *publication, struct error *error)
{
    struct plan plan = { publisher->prefix };
    enum publish_outcome outcome = run(publisher, &plan, publication, error);
    plan_clear(&plan);
    return outcome;
}
