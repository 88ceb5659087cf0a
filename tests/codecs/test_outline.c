#include "codecs/json/outline.h"
#include "codecs/json/write.h"
#include "tests/support/check.h"

static void write_random(struct buffer *out, int depth, uint64_t *seed)
{
    size_t kind = random_below(seed, depth ? 5 : 2);
    if (kind < 2) {
        buffer_format(out, kind ? "\"]}\\\"[%0*d\"" : "%.*d",
                      kind ? (int)random_below(seed, 400) : 1, 7);
        return;
    }
    buffer_add_char(out, kind == 2 ? '[' : '{');
    for (size_t count = random_below(seed, 5); count--;) {
        json_put(out, kind == 2 ? NULL : &"A{\"BC"[count]);
        write_random(out, depth - 1, seed);
    }
    buffer_add_char(out, kind == 2 ? ']' : '}');
}

static void assert_steps_alike(const json_outline *outline, struct text value)
{
    struct json_cursor quick = json_enter(value);
    for (struct json_cursor plain = quick; json_step(&plain);) {
        assert_true(json_outline_step(outline, &quick));
        assert_ptr_equal(quick.value.data, plain.value.data);
        assert_int_equal(quick.value.length, plain.value.length);
        assert_true(text_equal(quick.name, plain.name));
        assert_steps_alike(outline, plain.value);
    }
    assert_false(json_outline_step(outline, &quick));
}

TEST(an_outline_gives_the_steps_that_reading_does)
{
    uint64_t seed = 1;
    size_t parts = 0;
    for (int i = 0; i < 500; i++) {
        struct buffer value = { 0 };
        json_outline outline = { 0 };
        write_random(&value, 6, &seed);
        json_outline_fill(&outline, buffer_text(&value));
        assert_steps_alike(&outline, buffer_text(&value));
        parts += outline.count;
        list_clear(&outline);
        buffer_clear(&value);
    }
    assert_true(parts > 1000);
}

TEST(a_wide_value_is_not_deep)
{
    char *wide = xformat("[[\"%02000d\"],[],[],[],[],[],[],[],[],[],[],[]]", 0);
    char *deep = xformat("[[[[[[[[[[[[\"%02000d\"]]]]]]]]]]]]", 0);
    json_outline outline = json_outline_if_deep(text_of(deep));
    assert_int_equal(outline.count, 13);
    assert_int_equal(json_outline_if_deep(text_of(wide)).count, 0);
    list_clear(&outline);
    free(wide);
    free(deep);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_outline_gives_the_steps_that_reading_does),
        cmocka_unit_test(a_wide_value_is_not_deep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
