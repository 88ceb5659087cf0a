#include "store/checks/role/roles.h"

#include "store/patches/patchwork.h"

struct found_role roles_find(struct check *check, struct text key)
{
    const struct document *document =
        check_find_document(check, (struct name){ .space = NAME_ROLE, .text = key });
    const struct patch_target *patched = check_find_patched(check, document);
    const struct role *role = patched    ? patched->document->content
                              : document ? document->content
                                         : NULL;
    return (struct found_role){ document, role && role->kind != ROLE_INVALID ? role : NULL };
}

void roles_blame(struct problem *problem, const struct check *check, struct found_role target)
{
    const struct blob *pack = target.document->pack;
    if (pack_is_the_game(pack) || text_equal(blob_text(pack), check_pack(check)->item.name))
        return;
    problem->severity = SEVERITY_WARNING;
    string_replace(&problem->message,
                   xformat("in this version of %s, %s", pack->data, problem->message));
}

void roles_refer_to_spawnable(struct check *check, struct referral referral)
{
    struct text key = referral.name.text;
    if (!key.length || key.data[0] == '$' || text_contains(key, TEXT("*")))
        return;
    referral.name.space = NAME_ROLE;
    referral.is_doubtful = true;
    check_refer(check, &referral);
    struct found_role found = roles_find(check, key);
    if (referral.only_warns || !found.role || role_is_spawnable(found.role))
        return;
    roles_blame(check_report(check, PROBLEM_ROLE, check_locate(check, referral.at),
                             "\"%.*s\" is %s, and cannot be spawned; name a Generic role or a "
                             "Variant",
                             TEXT_SHOWN(key),
                             found.role->kind == ROLE_ABSTRACT ? "Abstract" : "a Component"),
                check, found);
}
