/* ["Acme:Core:>=1.2", "-Acme:Old", "Acme:Extra, $Hard"]: each clause needs one of its alternatives.
 */
#include "codecs/asset/patch.h"
#include "codecs/patch/patchly.h"

static bool alternative_holds(const struct conditions *conditions, struct text alternative)
{
    bool is_negated = text_starts_with(alternative, TEXT("-"));
    alternative = text_trim(text_from(alternative, is_negated));
    if (text_contains(alternative, TEXT(":")))
        return packs_have(conditions->packs, alternative, true) != is_negated;
    struct error error = { 0 };
    double value = 0;
    bool is_set = expression_evaluate(alternative, conditions->variables, &value, &error);
    error_clear(&error);
    return (is_set && value > 0) != is_negated;
}

static bool clause_holds(const struct conditions *conditions, struct text clause)
{
    char *alternatives = json_string_copy(clause);
    bool holds = false;
    for (struct text rest = text_of(alternatives); rest.data && !holds;)
        holds = alternative_holds(conditions, text_trim(text_cut(&rest, ',')));
    free(alternatives);
    return holds;
}

struct text conditions_unmet(const struct conditions *conditions, struct text clauses)
{
    for (struct json_cursor clause = json_enter_one_or_many(clauses); json_step(&clause);)
        if (!clause_holds(conditions, clause.value))
            return clause.value;
    return NO_TEXT;
}
