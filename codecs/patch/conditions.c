/* ["Acme:Core:>=1.2", "-Acme:Old", "Acme:Extra, $Hard"]: each clause needs one of its alternatives.
 */
#include "codecs/asset/patch.h"
#include "codecs/patch/patchly.h"

static bool term_holds(struct text term, const void *context)
{
    const struct conditions *conditions = context;
    if (text_contains(term, TEXT(":")))
        return packs_have(conditions->packs, term, true);
    struct error error = { 0 };
    double value = 0;
    bool is_set = expression_evaluate(term, conditions->variables, &value, &error);
    error_clear(&error);
    return is_set && value > 0;
}

struct text conditions_unmet(const struct conditions *conditions, struct text clauses)
{
    return clauses_find_unmet(clauses, term_holds, conditions);
}
