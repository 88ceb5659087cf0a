/* The commands that turn tracking on and describe it. */
#include "codecs/base/fold.h"
#include "server/commands/handlers.h"
#include "server/commands/services.h"

enum {
    MAX_PREFIXES = 256,
    MAX_PREFIX_BYTES = 1024,
    MAX_OPTION_WORDS = 4 * MAX_PREFIXES,
};

static bool *flag_named(struct tracking *tracking, struct text word)
{
    if (text_is(word, "BCAST"))
        return &tracking->broadcasts;
    if (text_is(word, "OPTIN"))
        return &tracking->is_opt_in;
    if (text_is(word, "OPTOUT"))
        return &tracking->is_opt_out;
    return text_is(word, "NOLOOP") ? &tracking->is_no_loop : NULL;
}

/* Returns a complaint, or NULL. */
static const char *read_options(const struct call *call, struct tracking *wanted)
{
    if (call->count > MAX_OPTION_WORDS)
        return "limit: too many options";
    for (size_t i = 1; i < call->count; i++) {
        struct text word = call->arguments[i];
        bool *flag = flag_named(wanted, word);
        int64_t id;
        if (flag) {
            *flag = true;
        } else if (++i == call->count || (!text_is(word, "PREFIX") && !text_is(word, "REDIRECT"))) {
            return "syntax error";
        } else if (text_is(word, "PREFIX")) {
            if (wanted->prefixes.count == MAX_PREFIXES ||
                call->arguments[i].length > MAX_PREFIX_BYTES)
                return "limit: too many prefixes, or too long a one";
            list_add(&wanted->prefixes, fold_copy(call->arguments[i]));
        } else if (text_to_integer(call->arguments[i], &id) &&
                   clients_find(&call->services->clients, (uint64_t)id)) {
            wanted->redirect = (uint64_t)id;
        } else {
            return "the client to redirect to does not exist";
        }
    }
    return NULL;
}

static const char *find_conflict(const struct tracking *now, const struct tracking *wanted)
{
    if (wanted->prefixes.count && !wanted->broadcasts)
        return "PREFIX needs BCAST";
    if (wanted->is_opt_in + wanted->is_opt_out + wanted->broadcasts > 1)
        return "choose only one of BCAST, OPTIN and OPTOUT";
    if (now->is_on &&
        (now->broadcasts != wanted->broadcasts || now->is_opt_in != wanted->is_opt_in ||
         now->is_opt_out != wanted->is_opt_out))
        return "turn tracking off before changing its mode";
    return now->prefixes.count + wanted->prefixes.count > MAX_PREFIXES ? "limit: too many prefixes"
                                                                       : NULL;
}

/* Or a confined token could fill another plugin's connection with pushes of its own choosing. */
static bool may_redirect(const struct call *call, uint64_t id)
{
    const struct blob *token = call->session->token_name;
    return !id || !token ||
           text_equal(
               blob_text(token),
               blob_text(session_of(clients_find(&call->services->clients, id))->token_name));
}

static void turn_on(struct tracking *tracking, const struct tracking *wanted)
{
    tracking->is_on = true;
    tracking->broadcasts = wanted->broadcasts;
    tracking->is_opt_in = wanted->is_opt_in;
    tracking->is_opt_out = wanted->is_opt_out;
    tracking->is_no_loop = wanted->is_no_loop;
    tracking->redirect = wanted->redirect;
    string_list_append(&tracking->prefixes, &wanted->prefixes);
    if (wanted->broadcasts && !wanted->prefixes.count && !string_list_has(&tracking->prefixes, ""))
        list_add(&tracking->prefixes, xstrdup(""));
}

void command_client_tracking(struct call *call)
{
    struct tracking *tracking = &call->session->tracking;
    struct tracking wanted = { .is_on = text_is(call->arguments[0], "ON") };
    const char *complaint = wanted.is_on || text_is(call->arguments[0], "OFF")
                                ? read_options(call, &wanted)
                                : "syntax error";
    if (!complaint && wanted.is_on)
        complaint = find_conflict(tracking, &wanted);
    if (complaint) {
        reply_error(&call->reply, "ERR %s", complaint);
    } else if (!wanted.is_on) {
        tracking_stop(call->session);
        reply_ok(&call->reply);
    } else if (may_redirect(call, wanted.redirect)) {
        turn_on(tracking, &wanted);
        reply_ok(&call->reply);
    } else {
        reply_error(&call->reply, "NOPERM this token is confined, and may redirect only to a "
                                  "connection that has presented it");
    }
    string_list_clear(&wanted.prefixes);
}

void command_client_caching(struct call *call)
{
    struct tracking *tracking = &call->session->tracking;
    if ((tracking->is_opt_in && text_is(call->arguments[0], "YES")) ||
        (tracking->is_opt_out && text_is(call->arguments[0], "NO"))) {
        tracking->next_is_exception = true;
        reply_ok(&call->reply);
    } else {
        reply_error(&call->reply,
                    "ERR CLIENT CACHING takes YES under OPTIN tracking, and NO under OPTOUT");
    }
}

void command_client_getredir(struct call *call)
{
    const struct tracking *tracking = &call->session->tracking;
    reply_integer(&call->reply, tracking->is_on ? (int64_t)tracking->redirect : -1);
}

void command_client_trackinginfo(struct call *call)
{
    const struct tracking *tracking = &call->session->tracking;
    const char *choice = tracking->is_opt_in ? "caching-yes" : "caching-no";
    bool is_broken =
        tracking->redirect && !clients_find(&call->services->clients, tracking->redirect);
    const char *flags[] = { tracking->is_on ? "on" : "off",
                            tracking->broadcasts ? "bcast" : NULL,
                            tracking->is_opt_in ? "optin" : NULL,
                            tracking->is_opt_out ? "optout" : NULL,
                            tracking->next_is_exception ? choice : NULL,
                            tracking->is_no_loop ? "noloop" : NULL,
                            is_broken ? "broken_redirect" : NULL };
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (flags[i])
            flags[count++] = flags[i];
    reply_map(&call->reply, 3);
    reply_string(&call->reply, "flags");
    reply_set(&call->reply, count);
    for (size_t i = 0; i < count; i++)
        reply_string(&call->reply, flags[i]);
    reply_string(&call->reply, "redirect");
    command_client_getredir(call);
    reply_string(&call->reply, "prefixes");
    reply_array(&call->reply, tracking->prefixes.count);
    list_each (prefix, &tracking->prefixes)
        reply_string(&call->reply, *prefix);
}
