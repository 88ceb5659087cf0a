#include "edition.h"

#include "failure.h"

#include <stdlib.h>

static void free_edition(struct parcel *parcel)
{
    struct client_edition *edition = (struct client_edition *)parcel;
    mapping_unref(edition->mapping);
    freeReplyObject(edition->reply);
    free(edition);
}

struct client_edition *client_edition_new(struct mapping *mapping, struct assetd_error *error)
{
    struct client_edition *edition = allocated(calloc(1, sizeof *edition), error);
    if (edition) {
        edition->parcel.free = free_edition;
        edition->mapping = mapping_ref(mapping);
        edition->view.whole = mapping->snapshot;
    }
    return edition;
}
