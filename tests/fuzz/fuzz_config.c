/* assetd.yaml: settings, sizes, field paths, built-ins and addresses to listen on. */
#include "config/config.h"
#include "tests/fuzz/targets.h"

void fuzz_config(struct text input)
{
    /* It would read whatever file it names. Schemas have a target of their own. */
    if (text_contains(input, TEXT("schema")))
        return;
    struct error error = { 0 };
    struct config *config = config_parse(&(struct config_request){ 0 }, input, &error);
    REQUIRE(config || error.message);
    for (size_t i = 0; config && i < config->rules->load_order.count; i++)
        list_each (builtin, &config->rules->load_order.items[i]->builtins)
            require_canonical(text_of(builtin->json));
    shared_unref(config);
    error_clear(&error);
}
