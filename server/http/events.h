/* /v1/events: subscriptions as server-sent events. The id of an event is its cursor, so a browser
 * that reconnects is sent what it has missed. */
#pragma once

#include "server/http/exchange.h"

/* `pushes` are in PROTOCOL_HTTP. */
void events_send(struct exchange *exchange, struct text pushes);
