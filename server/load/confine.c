#include "server/load/confine.h"

bool may_reach(const struct permissions *permissions, enum right right, const char *address)
{
    struct text rest = text_of(address);
    return !permissions || (address && permissions_allow(permissions, right, CATEGORY_STORES,
                                                         text_cut(&rest, ':')));
}

static void confine_finding(struct finding *finding, const struct permissions *permissions)
{
    const char *store = finding->problem->wanted_store;
    if (store ? !may_reach(permissions, RIGHT_READ, store)
              : !permissions_allow_files(permissions, RIGHT_READ))
        string_replace(&finding->suggestion, NULL);
    bool may_read_all = true;
    list_each (entry, &finding->affected)
        may_read_all = may_read_all && may_reach(permissions, RIGHT_READ, (*entry)->item.name.data);
    if (!may_read_all)
        finding->affected.count = finding->stale_count = 0;
}

void confine_report(struct report *report, const struct permissions *permissions)
{
    struct report all = *report;
    *report = (struct report){ 0 };
    list_each (finding, &all.findings) {
        if (!may_reach(permissions, RIGHT_READ, finding->problem->address))
            continue;
        confine_finding(finding, permissions);
        list_add(&report->findings, *finding);
        *finding = (struct finding){ 0 };
    }
    report_clear(&all);
}

void confine_failures(const struct registry *registry, const struct permissions *permissions,
                      string_list *keys, string_list *files)
{
    if (!permissions) {
        report_failures(registry, keys, files);
        return;
    }
    table_each (const struct entry, entry, &registry->with_problems) {
        if (!entry_has_failed_layer(entry) ||
            !may_reach(permissions, RIGHT_READ, entry->item.name.data))
            continue;
        list_add(keys, entry_address(entry));
        for (uint32_t i = 0; i < entry->layer_count; i++) {
            const struct source *source = entry->layers[i].definition->source;
            if (entry->layers[i].state == LAYER_FAILED && source->file &&
                may_reach(permissions, RIGHT_READ, source->definitions->type->name))
                list_add(files, xstrdup(source->file));
        }
    }
    string_list_sort(keys);
    string_list_sort(files);
}
