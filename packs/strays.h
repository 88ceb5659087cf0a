/* Files under Server/ that no store takes. Nothing that looks like content is passed over in
 * silence. */
#pragma once

#include "packs/pack.h"
#include "packs/zone.h"

struct stray {
    bool is_worth_telling;
    enum problem_code code;
    const char *message; /* NULL for a file that is told of with the rest of its folder. */
};

struct stray stray_describe(const struct ruleset *rules, const struct zone *zone, struct text name);

/* The outermost folder of the path that leads to no store, or else the file's own. */
struct text stray_folder(const struct ruleset *rules, struct text path);

/* Adds the pack's notices, with one note for each folder of strays. */
void strays_report(const struct pack *pack, problem_list *problems);
