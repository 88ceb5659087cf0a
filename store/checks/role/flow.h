/* A string that a role writes may pass through the parameters of several files before it names
 * something. It is judged where it is written, for every use that it comes to. */
#pragma once

#include "store/checks/role/roles.h"

void check_strings_of_role(struct check *check, const struct role *role);

/* The role that a reference names with its file's own defaults. */
struct found_role reference_target(struct check *check, const struct role *role,
                                   const struct role_reference *reference);
