/* A change that is held, told as the history would tell it once it is committed. */
#pragma once

#include "store/build/change_set.h"
#include "store/history/change_list.h"

struct pending {
    const struct change_set *changes; /* NULL if nothing is held. */
    const char *id;                   /* A cursor is good only for the change that gave it. */
    const struct table *commands;     /* These two as in struct causes. */
    const char *settings_file;
};

/* Adds members to an open object. */
bool pending_put(const struct pending *pending, struct text cursor, struct change_page *page,
                 struct error *error);
