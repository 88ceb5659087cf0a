/* /healthz and /readyz, which need no token. */
#include "codecs/json/scan.h"
#include "server/http/response.h"
#include "server/http/routes.h"
#include "server/http/translate.h"

/* Problems in packs do not count: a restart would mend none. */
void serve_health(const struct visit *visit)
{
    respond(visit->exchange, (struct response){ .type = "application/json" },
            TEXT("{\"status\":\"ok\"}"));
}

static void respond_with_readiness(struct exchange *exchange)
{
    struct text replies = buffer_text(&exchange->replies);
    struct reply_item reply = translate_take(&replies);
    if (reply.mark == '-') {
        respond_refusal(exchange, reply.text);
        return;
    }
    bool is_ready = text_is(json_member(reply.text, TEXT("ready")), "true");
    respond(exchange,
            (struct response){ .status = is_ready ? STATUS_OK : STATUS_SERVICE_UNAVAILABLE,
                               .type = "application/json" },
            reply.text);
}

void serve_readiness(const struct visit *visit)
{
    const struct text words[] = { TEXT("READY"), TEXT("STRICT") };
    exchange_ask(visit->exchange, words, flag_is_on(visit_parameter(visit, TEXT("strict"))) ? 2 : 1,
                 respond_with_readiness);
}
