/* Who may ask. A web page can make a browser send requests to loopback, and with a name of its own
 * that resolves there it can read the answers. So the Host must be ours, and so must any Origin. */
#pragma once

#include "server/http/exchange.h"

/* Sets the session's rights for this request alone. Otherwise responds with an error. */
bool guard_admit(struct exchange *exchange);
