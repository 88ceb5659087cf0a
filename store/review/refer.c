/* A name in one file that another file must define. */
#include "store/review/check.h"

#define COMMON "Common/"

static struct problem *report_missing(struct check *check, const struct referral *referral)
{
    struct name name = referral->name;
    const char *store = name.space == NAME_ASSET ? name.store->name : ROLE_STORE;
    struct problem *problem;
    if (name.space == NAME_PATH) {
        bool is_common = text_starts_with(name.text, TEXT(COMMON));
        name.text = text_from(name.text, is_common ? strlen(COMMON) : 0);
        store = NULL;
        problem = check_report(check, PROBLEM_FILE_MISSING, referral->position,
                               "no file \"%.*s\"%s for %s", TEXT_SHOWN(name.text),
                               is_common ? " under " COMMON : "", referral->field);
    } else if (name.space == NAME_TRANSLATION) {
        store = TRANSLATION_STORE;
        problem = check_report(check, PROBLEM_TRANSLATION_MISSING, referral->position,
                               "no .lang file defines \"%.*s\" for %s, so players see the key",
                               TEXT_SHOWN(name.text), referral->field);
    } else {
        problem =
            check_report(check, PROBLEM_REF_MISSING, referral->position, "no %s \"%.*s\" for %s",
                         store, TEXT_SHOWN(name.text), referral->field);
    }
    problem->field = xstrdup(referral->field);
    problem->wanted = text_copy(name.text);
    problem->wanted_store = xstrdup(store);
    return problem;
}

struct problem *check_refer(struct check *check, const struct referral *referral)
{
    struct name name = referral->name;
    check_link(check, name);
    if (check_exists(check, name) || check_has_problem_at(check, referral->position))
        return NULL;
    bool is_doubtful =
        (referral->is_doubtful || name.space == NAME_TRANSLATION) && !check_knows_the_game(check);
    if (is_doubtful)
        return NULL;
    struct problem *problem = report_missing(check, referral);
    if (referral->only_warns)
        problem->severity = SEVERITY_WARNING;
    if (check->rules->partial)
        problem_excuse(problem);
    return problem;
}
