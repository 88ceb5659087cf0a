/* Joins the pages of an answer that has a `cursor`. */
#pragma once

#include "server/cli/remote.h"

struct paged_question {
    const char *words[3]; /* Without CURSOR and COUNT. Those at the end may be NULL. */
    const char *list;     /* The member that is paged. */
    size_t count;         /* Unless --count says otherwise. 0 for all. */
};

/* The JSON is the first page's, with the elements of all and the cursor of the last. */
enum exit_status ask_for_list(struct remote *remote, const struct invocation *invocation,
                              const struct paged_question *question, struct buffer *json);
