#include "store/questions/links.h"

#include "codecs/asset/merge.h"
#include "codecs/json/scan.h"
#include "store/build/references.h"

void links_each_of_layer(const struct registry *registry, const struct layer *layer,
                         void (*visit)(void *context, const struct link *link), void *context)
{
    struct merge merge = { 0 };
    struct buffer written = { 0 };
    merge_scan_value(&merge, registry->stores[layer->definition->id->store].type,
                     resolved_served(&layer->resolved));
    list_each (mention, &merge.mentions) {
        if (!mention->rule || !is_json_string(mention->token))
            continue;
        struct link link = { .token = mention->token,
                             .field = merge.fields.data + mention->field,
                             .rule = mention->rule };
        link.name =
            reference_read(registry->rules, mention->rule, mention->token, &written, &link.store);
        link.written = buffer_text(&written);
        visit(context, &link);
    }
    buffer_clear(&written);
    merge_clear(&merge);
}

void links_each(const struct registry *registry, const struct entry *entry,
                void (*visit)(void *context, const struct link *link), void *context)
{
    if (entry->served)
        links_each_of_layer(registry, entry->served, visit, context);
}
