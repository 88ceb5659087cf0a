#include "codecs/game/prefab.h"

#include "store/checks/checks.h"

void check_prefab(struct check *check)
{
    const struct prefab *prefab = check->document->content;
    if (!prefab)
        return;
    list_each (name, &prefab->names)
        check_refer(check,
                    &(struct referral){ check_asset_name(check, name->store, name->key), "name",
                                        .at = name->at, .only_warns = true, .is_doubtful = true });
}
