/* A value that a client sends with its type, as the subject of the work that checks it. */
#pragma once

#include "server/commands/command.h"

struct typed_value {
    struct shared shared;
    char *type;               /* A component type, "Store:", or "" for none. */
    const struct blob *value; /* Once it is accepted. */
};

/* Takes over the string. */
struct typed_value *typed_value_new(char *type);
/* Of the type that a client has named. NULL after an error. */
struct typed_value *typed_value_named(struct call *call, struct text name);
/* For a step: fills in the call's subject, or replies with an error. */
void typed_value_accept(struct call *call, struct text json);
