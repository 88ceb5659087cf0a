/* The ways to take and write a value. A client lists its borrows, to refuse those that conflict. */
#include "change.h"
#include "failure.h"
#include "handle.h"

#include <stdlib.h>
#include <string.h>

struct loan {
    union { /* First, so that the caller's pointer is the loan's. */
        struct assetd_view view;
        struct assetd_edit edit;
    };
    struct assetd *client;
    struct loan *next;
    bool is_edit;
    char *base;
    char *identity; /* The same for every spelling of the base. */
    char *path;
    json_t *original;
};

static const char *path_of(struct assetd_ref ref)
{
    return ref.path && *ref.path ? ref.path : ".";
}

static char *base_of(struct assetd_ref ref, struct assetd_error *error)
{
    if (!!ref.asset + !!ref.resource + !!ref.handle + !!ref.world != 1 ||
        !ref.world != !ref.component) {
        error_set(error, "USAGE",
                  "a reference needs one asset, resource, handle, or world and component");
        return NULL;
    }
    if (ref.asset)
        return string_format(error, "asset:%s", ref.asset);
    if (ref.resource)
        return string_format(error, "resource:%s", ref.resource);
    if (ref.handle)
        return string_format(error, "%s:%s", ref.handle->is_clone ? "alloc" : "asset",
                             digits_of(ref.handle->id).text);
    return string_format(error, "component:%s/%s/%s", ref.world, digits_of(ref.entity).text,
                         ref.component);
}

/* Only the daemon knows that block:STONE and Block#12 are one asset. */
static char *identity_of(struct assetd *client, struct assetd_ref ref, struct assetd_error *error)
{
    if (!ref.asset)
        return base_of(ref, error);
    json_t *info = client_json(client, COMMAND("ASSET.INFO", ref.asset), error);
    const char *store = json_string_value(json_object_get(info, "store"));
    const char *key = json_string_value(json_object_get(info, "key"));
    char *identity = store && key ? string_format(error, "asset:%s:%s", store, key)
                     : info       ? base_of(ref, error)
                                  : NULL;
    json_decref(info);
    return identity;
}

static bool is_available(const struct loan *wanted, struct assetd_error *error)
{
    for (const struct loan *loan = wanted->client->loans; loan; loan = loan->next)
        if ((loan->is_edit || wanted->is_edit) && strcmp(loan->identity, wanted->identity) == 0)
            return error_set(error, "BORROWED", "%s is borrowed for %s", loan->identity,
                             loan->is_edit ? "writing" : "reading");
    return true;
}

static void loan_free(struct loan *loan)
{
    if (!loan)
        return;
    struct loan **link = &loan->client->loans;
    while (*link && *link != loan)
        link = &(*link)->next;
    if (*link)
        *link = loan->next;
    if (loan->is_edit)
        json_decref(loan->edit.value);
    json_decref(loan->original);
    client_unref(loan->client);
    free(loan->base);
    free(loan->identity);
    free(loan->path);
    free(loan);
}

/* Claims the base, and reads nothing yet. */
static struct loan *loan_new(struct assetd *client, struct assetd_ref ref, bool is_edit,
                             struct assetd_error *error)
{
    struct loan *loan = allocated(calloc(1, sizeof *loan), error);
    if (!loan)
        return NULL;
    loan->client = client_ref(client);
    loan->is_edit = is_edit;
    loan->path = allocated(strdup(path_of(ref)), error);
    loan->base = loan->path ? base_of(ref, error) : NULL;
    loan->identity = loan->base ? identity_of(client, ref, error) : NULL;
    if (!loan->identity || !is_available(loan, error)) {
        loan_free(loan);
        return NULL;
    }
    loan->next = client->loans;
    client->loans = loan;
    return loan;
}

static struct loan *borrow(struct assetd *client, struct assetd_ref ref, bool is_edit,
                           struct assetd_error *error)
{
    struct loan *loan = loan_new(client, ref, is_edit, error);
    if (!loan)
        return NULL;
    loan->original = assetd_copy(client, ref, error);
    if (!is_edit)
        loan->view.value = loan->original;
    else if (loan->original)
        loan->edit.value = allocated(json_deep_copy(loan->original), error);
    if (loan->view.value)
        return loan;
    loan_free(loan);
    return NULL;
}

struct assetd_view *assetd_borrow(struct assetd *client, struct assetd_ref ref,
                                  struct assetd_error *error)
{
    return (struct assetd_view *)borrow(client, ref, false, error);
}

void assetd_give_back(struct assetd_view *view)
{
    loan_free((struct loan *)view);
}

struct assetd_edit *assetd_borrow_mut(struct assetd *client, struct assetd_ref ref,
                                      struct assetd_error *error)
{
    return (struct assetd_edit *)borrow(client, ref, true, error);
}

void assetd_discard(struct assetd_edit *edit)
{
    loan_free((struct loan *)edit);
}

static bool write_back(const struct loan *loan, const json_t *value, struct assetd_error *error)
{
    char *word = word_from_json(value, error);
    bool ok =
        word && client_run(loan->client, COMMAND("REF.SET", loan->base, loan->path, word), error);
    free(word);
    return ok;
}

bool assetd_commit(struct assetd_edit *edit, struct assetd_error *error)
{
    struct loan *loan = (struct loan *)edit;
    bool ok = json_equal(loan->original, edit->value);
    if (!ok) {
        struct change change = { loan->path, edit->value };
        ok = change_narrow(&change, loan->original, error);
        loan->path = change.path;
        ok = ok && write_back(loan, change.value, error);
    }
    loan_free(loan);
    return ok;
}

/* REF.SET goes first, since RESOURCE.SET would drop the type of a resource that has one. */
bool assetd_set(struct assetd *client, struct assetd_ref ref, const json_t *value,
                struct assetd_error *error)
{
    struct assetd_error refusal = { 0 };
    struct loan *loan = loan_new(client, ref, true, &refusal);
    bool ok = loan && write_back(loan, value, &refusal);
    loan_free(loan);
    if (ok)
        return true;
    if (!ref.resource || strcmp(path_of(ref), ".") != 0 || !assetd_error_is(&refusal, "GONE"))
        return error_set(error, refusal.code, "%s", refusal.message);
    char *word = word_from_json(value, error);
    ok = word && client_run(client, COMMAND("RESOURCE.SET", ref.resource, word), error);
    free(word);
    return ok;
}

json_t *assetd_copy(struct assetd *client, struct assetd_ref ref, struct assetd_error *error)
{
    char *base = base_of(ref, error);
    json_t *value =
        base ? client_json(client, COMMAND("REF.GET", base, path_of(ref)), error) : NULL;
    free(base);
    return value;
}

struct assetd_handle *assetd_clone(struct assetd *client, struct assetd_ref ref,
                                   struct assetd_error *error)
{
    char *base = base_of(ref, error);
    if (!base)
        return NULL;
    redisReply *reply =
        client_expect(client, COMMAND("REF.CLONE", base, path_of(ref)), REDIS_REPLY_STRING, error);
    const char *colon = reply ? strchr(reply->str, ':') : NULL;
    uint64_t id = colon ? strtoull(colon + 1, NULL, 10) : 0;
    if (reply && !id)
        error_set(error, "PROTOCOL", "an unexpected reply to REF.CLONE");
    freeReplyObject(reply);
    free(base);
    return handle_adopt(client, id, true, error);
}
