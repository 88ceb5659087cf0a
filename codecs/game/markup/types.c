#include "codecs/game/markup/types.h"

const struct markup_type *markup_type_find(enum markup_class class, struct text name)
{
    for (const struct markup_type *type = markup_types; type->name; type++)
        if (type->class == class && text_equal(text_of(type->name), name))
            return type;
    return NULL;
}

bool markup_take_member(struct text *members, struct markup_member *out)
{
    if (text_is_empty(*members))
        return false;
    out->type = text_cut(members, ' ');
    out->name = text_cut(&out->type, ':');
    return true;
}

struct markup_member markup_member_find(const struct markup_type *type, struct text name)
{
    struct markup_member member;
    for (struct text rest = text_of(type->members); markup_take_member(&rest, &member);)
        if (text_equal(member.name, name))
            return member;
    return (struct markup_member){ 0 };
}
