#include "edition.h"

#include "failure.h"

#include <stdlib.h>

struct client_edition *client_edition_new(struct mapping *mapping, struct assetd_error *error)
{
    struct client_edition *edition = allocated(calloc(1, sizeof *edition), error);
    if (edition) {
        edition->mapping = mapping_ref(mapping);
        edition->view.whole = mapping->snapshot;
    }
    return edition;
}

void client_edition_free(struct client_edition *edition)
{
    for (struct client_edition *next; edition; edition = next) {
        next = edition->next;
        mapping_unref(edition->mapping);
        freeReplyObject(edition->reply);
        free(edition);
    }
}
