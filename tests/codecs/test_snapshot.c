#include "codecs/base/siphash.h"
#include "codecs/snapshot/write.h"
#include "packs/disk/files.h"
#include "tests/support/check.h"

enum {
    KEY_COUNT = 300
};

static struct snapshot_view write_keys(const string_list *names, bool is_reversed,
                                       struct buffer *out)
{
    struct snapshot_content content = { 0 };
    struct snapshot_view view = { 0 };
    list_add(&content.stores,
             (struct store_content){ .store = { .folded_name = TEXT("s"), .name = TEXT("S") } });
    for (size_t i = 0; i < names->count; i++) {
        struct text name = text_of(names->items[is_reversed ? names->count - 1 - i : i]);
        list_add(&content.stores.items[0].records,
                 (struct snapshot_record){ .name = name,
                                           .key = text_from(name, 2),
                                           .value = TEXT("{\"Tags\":{\"T\":[]}}"),
                                           .index = SNAPSHOT_NONE });
    }
    out->length = 0;
    assert_true(snapshot_write(&content, snapshot_sink_into(out), &(struct snapshot_facts){ 0 },
                               &(struct error){ 0 }));
    assert_null(snapshot_open(&view.whole, buffer_text(out)));
    snapshot_content_clear(&content);
    return view;
}

static string_list plain_names(size_t count)
{
    string_list names = { 0 };
    for (size_t i = 0; i < count; i++)
        list_add(&names, xformat("s:%zu", i));
    return names;
}

static size_t slot_of(const struct snapshot *snapshot, const char *name)
{
    return siphash(snapshot->hash_key[0], snapshot->hash_key[1], text_of(name)) &
           (snapshot->slot_count - 1);
}

static void the_bytes_do_not_depend_on_the_order_given(void **state)
{
    (void)state;
    struct buffer bytes[2] = { 0 };
    string_list names = plain_names(KEY_COUNT);
    write_keys(&names, false, &bytes[0]);
    write_keys(&names, true, &bytes[1]);
    assert_true(text_equal(buffer_text(&bytes[0]), buffer_text(&bytes[1])));
    buffer_clear(&bytes[0]);
    buffer_clear(&bytes[1]);
    string_list_clear(&names);
}

static void keys_that_collide_in_one_snapshot_do_not_in_their_own(void **state)
{
    (void)state;
    struct buffer bytes = { 0 };
    string_list names = plain_names(KEY_COUNT);
    struct snapshot seen = write_keys(&names, false, &bytes).whole;
    string_list_clear(&names);
    for (size_t i = 0; names.count < KEY_COUNT; i++) {
        char *name = xformat("s:%zu", i);
        if (slot_of(&seen, name))
            free(name);
        else
            list_add(&names, name);
    }
    struct snapshot_view view = write_keys(&names, false, &bytes);
    assert_int_equal(view.whole.slot_count, seen.slot_count);
    size_t in_first_slot = 0;
    list_each (name, &names) {
        assert_true(snapshot_find(&view, text_of(*name), &(struct snapshot_record){ 0 }));
        in_first_slot += slot_of(&view.whole, *name) == slot_of(&view.whole, names.items[0]);
    }
    assert_in_range(in_first_slot, 1, 8);
    buffer_clear(&bytes);
    string_list_clear(&names);
}

static void each_cut_and_each_flipped_bit_is_refused(void **state)
{
    (void)state;
    struct buffer bytes = { 0 };
    struct snapshot snapshot;
    string_list names = plain_names(3);
    write_keys(&names, false, &bytes);
    for (size_t at = 0; at < bytes.length; at++) {
        assert_string_equal(snapshot_open(&snapshot, (struct text){ bytes.data, at }),
                            at ? "the file is cut short" : "the file is empty");
        for (unsigned bit = 0; bit < 8; bit++) {
            ((uint8_t *)bytes.data)[at] ^= (uint8_t)(1U << bit);
            assert_non_null(snapshot_open(&snapshot, buffer_text(&bytes)));
            ((uint8_t *)bytes.data)[at] ^= (uint8_t)(1U << bit);
        }
    }
    buffer_add_char(&bytes, '\0');
    assert_non_null(snapshot_open(&snapshot, buffer_text(&bytes)));
    buffer_clear(&bytes);
    string_list_clear(&names);
}

static void a_delta_fits_only_its_own_snapshot(void **state)
{
    (void)state;
    struct buffer bytes[3] = { 0 };
    struct snapshot delta;
    struct content_hash id;
    string_list names = plain_names(3);
    struct snapshot own = write_keys(&names, false, &bytes[0]).whole;
    list_add(&names, xstrdup("s:more"));
    struct snapshot other = write_keys(&names, false, &bytes[1]).whole;
    memcpy(id.bytes, snapshot_id_bytes(&own), sizeof id);
    struct snapshot_content content = { .base_id = &id };
    list_add(&content.stores,
             (struct store_content){ .store = { .folded_name = TEXT("s"), .name = TEXT("S") } });
    assert_true(snapshot_write(&content, snapshot_sink_into(&bytes[2]),
                               &(struct snapshot_facts){ 0 }, &(struct error){ 0 }));
    assert_null(snapshot_open_delta(&delta, buffer_text(&bytes[2]), &own));
    assert_non_null(snapshot_open_delta(&delta, buffer_text(&bytes[2]), &other));
    assert_non_null(snapshot_open_delta(&delta, buffer_text(&bytes[0]), &own));
    assert_non_null(snapshot_open(&delta, buffer_text(&bytes[2])));
    snapshot_content_clear(&content);
    for (size_t i = 0; i < COUNT_OF(bytes); i++)
        buffer_clear(&bytes[i]);
    string_list_clear(&names);
}

static void the_samples_of_format_1_still_read(void **state)
{
    (void)state;
    struct buffer whole = { 0 };
    struct buffer delta = { 0 };
    struct snapshot_view view = { 0 };
    struct snapshot_record record;
    assert_int_equal(file_read_named("tests/formats/snapshot-1.snap", SIZE_MAX, &whole), 0);
    assert_int_equal(file_read_named("tests/formats/snapshot-delta-1.snap", SIZE_MAX, &delta), 0);
    assert_null(snapshot_open(&view.whole, buffer_text(&whole)));
    assert_true(snapshot_has_tag(&view, TEXT("block@Type=Rock"), TEXT("block:strasse")));
    assert_true(snapshot_find(&view, TEXT("sound:bell"), &record));

    assert_null(snapshot_open_delta(&view.delta, buffer_text(&delta), &view.whole));
    assert_false(snapshot_has_tag(&view, TEXT("block@Type=Rock"), TEXT("block:strasse")));
    assert_false(snapshot_find(&view, TEXT("sound:bell"), &record));
    assert_true(snapshot_at_index(&view, 0, 5, &record));
    assert_string_equal(record.key.data, "Slate");
    assert_int_equal(snapshot_count(snapshot_tagged(&view, TEXT("block@Rock"))), 2);
    buffer_clear(&whole);
    buffer_clear(&delta);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bytes_do_not_depend_on_the_order_given),
        cmocka_unit_test(keys_that_collide_in_one_snapshot_do_not_in_their_own),
        cmocka_unit_test(each_cut_and_each_flipped_bit_is_refused),
        cmocka_unit_test(a_delta_fits_only_its_own_snapshot),
        cmocka_unit_test(the_samples_of_format_1_still_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
