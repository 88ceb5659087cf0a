/* A registry as the history's parts. They borrow their contents from it. */
#pragma once

#include "store/history/part.h"
#include "store/registry.h"

/* Adds to the delta the parts of both that may differ, which costs what changed. With a NULL
 * `before`, that is all of `after`. The settings are left to the caller. */
void describe_change(struct delta *delta, const struct registry *before,
                     const struct registry *after);
/* Of all its parts but the sources and documents. */
uint64_t describe_checksum_without_files(const struct registry *registry);

struct part describe_source(const struct pack_order *packs, const struct source *source);
struct part describe_document(const struct pack_order *packs, const struct document *document);
