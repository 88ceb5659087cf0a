#include "codecs/game/schemas/quirks.h"

struct text quirks_mend_pattern(struct form *form, struct text pattern)
{
    form->is_float = text_equal(pattern, TEXT("^(-?Infinity|NaN)$"));
    form->is_color = text_starts_with(pattern, TEXT("^\\\\s*#([0-9a-fA-F]{"));
    /* With or without alpha, the reader takes all four lengths. */
    return form->is_color ? TEXT("^\\\\s*#(([0-9a-fA-F]{3}){1,2}|([0-9a-fA-F]{4}){1,2})\\\\s*$")
                          : pattern;
}

/* These enums also take DEPTH_INTO_FLOOR for DepthIntoFloor, in any case. */
static bool is_loose_enum(struct text title)
{
    static const char *const titles[] = {
        "CalculationType",  "ModifierTarget",   "WallDirection",      "Facing",
        "ScanShape",        "LayerContextType", "ConditionParameter", "OrthogonalDirection",
        "MoldingDirection",
    };
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        if (text_equal(title, text_of(titles[i])))
            return true;
    return false;
}

/* The class has a decoder for positions and one for rotations, and the export shows one of them. */
static void add_all_axes(struct form *form)
{
    static const char *const axes[] = { "X", "Y", "Z", "Pitch", "Yaw", "Roll" };
    named_forms_sort(&form->members);
    size_t listed = form->members.count;
    for (size_t i = 0; listed && i < COUNT_OF(axes); i++) {
        const struct form *axis = form->members.items[0].form;
        if (!named_form_find(&(named_form_list){ form->members.items, listed }, text_of(axes[i])))
            list_add(&form->members, (struct named_form){ text_of(xstrdup(axes[i])), axis });
    }
}

void quirks_mend(struct form *form, struct text title)
{
    list_each (alternative, &form->alternatives) {
        form->is_float = form->is_float || (*alternative)->is_float;
        form->is_color = form->is_color || (*alternative)->is_color;
    }
    if (form->is_float)
        form->kinds &= ~(unsigned)KIND_NULL;
    if (form->details && form->details->choices.count)
        form->details->takes_any_case = is_loose_enum(title);
    if (text_equal(title, TEXT("Vector3f")))
        add_all_axes(form);
    if (text_equal(title, TEXT("InteractionPriority")))
        form->kinds |= KIND_INTEGER;
}
