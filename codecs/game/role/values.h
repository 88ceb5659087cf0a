/* A role's parameters, and the values that may use them. */
#pragma once

#include "codecs/game/role/role.h"

/* Adds the members of a Parameters object. Only those at the top of a file can be modified. */
void parameters_read(struct reader *reader, struct role *role, struct text parameters, bool is_top);

/* `label` names it in messages. */
struct role_value value_read(struct reader *reader, struct role *role, struct text json,
                             struct text label);

/* Notes the use, also in each parameter whose strings it takes. */
void use_add(struct role *role, struct role_use use);
