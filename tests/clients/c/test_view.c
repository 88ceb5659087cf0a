/* What only a program in C can see of a live view. tests/e2e/test_c_view.py has the rest. */
#include "following.h"
#include "stories.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static const struct assetd_live_options blocks = { .store = "Block" };

static bool has_news(const struct assetd_live *view, int timeout_ms)
{
    return is_readable(assetd_live_descriptor(view), timeout_ms);
}

static struct assetd_live *open_blocks(struct assetd_options options)
{
    struct assetd_live *view = assetd_live_open(options, blocks, &error);
    assert_true(assetd_live_wait(view, PATIENCE_MS, &error));
    assetd_live_tick(view);
    return view;
}

static long hardness_of(const struct assetd_live *view, const char *key)
{
    struct assetd_asset asset;
    assetd_live_get(view, key, &asset);
    return hardness_in(&asset);
}

static void tick_until(struct assetd_live *view, long hardness)
{
    while (hardness_of(view, "Granite") != hardness) {
        assert_true(has_news(view, PATIENCE_MS));
        assetd_live_tick(view);
    }
}

static void only_a_tick_brings_content(void **state)
{
    (void)state;
    struct assetd_asset asset;
    struct assetd_live *view = assetd_live_open(local, blocks, &error);
    assert_true(assetd_live_wait(view, PATIENCE_MS, &error));
    assert_true(has_news(view, 0));
    assert_int_equal(assetd_live_get(view, "Stone", &asset), ASSETD_NO_SNAPSHOT);
    assert_false(assetd_live_count(view) || assetd_live_at(view, 0, &asset));
    assert_false(assetd_live_describe(view).is_live);

    struct assetd_keys added = assetd_live_tick(view).added;
    assert_true(assetd_live_describe(view).is_live);
    assert_int_equal(added.count, 4);
    assert_int_equal(assetd_live_count(view), 4);
    for (size_t i = 0; i < added.count; i++) {
        assert_true(assetd_live_at(view, i, &asset));
        assert_string_equal(asset.key, added.keys[i]);
        assert_int_equal(strlen(asset.json), asset.length);
    }
    assert_false(assetd_live_at(view, 4, &asset) || asset.json);
    assert_int_equal(assetd_live_tick(view).added.count, 0);
    assert_true(assetd_live_close(view, &error));
}

static void only_a_wrong_argument_keeps_it_from_opening(void **state)
{
    (void)state;
    assert_refused(assetd_live_open(local, (struct assetd_live_options){ 0 }, &error), "USAGE");
    assert_refused(assetd_live_open((struct assetd_options){ "s" }, blocks, &error), "USAGE");
    assert_true(assetd_live_close(NULL, NULL));
}

static void *see_one_generation(void *view)
{
    long first = hardness_of(view, "Stone");
    for (int i = 0; i < 2000; i++)
        if (hardness_of(view, "Granite") != first || !assetd_live_describe(view).is_live)
            return NULL;
    return view;
}

/* A sanitizer would see a pointer that has ended too early. */
static void pointers_last_until_the_next_tick(void **state)
{
    (void)state;
    struct assetd_live *view = open_blocks(local);
    for (int hardness = 10; hardness < 16; hardness += 2) {
        pthread_t threads[2];
        struct assetd_asset stone;
        assetd_live_get(view, "Stone", &stone);
        long before = hardness_in(&stone);
        for (size_t i = 0; i < 2; i++)
            pthread_create(&threads[i], NULL, see_one_generation, view);
        set_hardness(hardness);
        set_hardness(hardness + 1);
        assert_true(has_news(view, PATIENCE_MS));
        for (size_t i = 0; i < 2; i++) {
            void *result;
            pthread_join(threads[i], &result);
            assert_non_null(result);
        }
        assert_int_equal(hardness_in(&stone), before);
        tick_until(view, hardness + 1);
    }
    assetd_live_close(view, NULL);
}

static atomic_bool is_written;

static void *write_on(void *unused)
{
    for (int hardness = 100; hardness <= 130; hardness++)
        set_hardness(hardness);
    is_written = true;
    return unused;
}

/* The ticks never pause, so that some take an edition just as the thread would replace it. */
static void a_tick_names_just_what_it_changes(void **state)
{
    (void)state;
    pthread_t writer;
    struct assetd_live *view = open_blocks(local);
    pthread_create(&writer, NULL, write_on, NULL);
    for (long before = hardness_of(view, "Stone"); !is_written; sched_yield()) {
        struct assetd_changes changes = assetd_live_tick(view);
        long after = hardness_of(view, "Stone");
        assert_int_equal(hardness_of(view, "Granite"), after);
        assert_int_equal(changes.changed.count, after == before ? 0 : 2);
        assert_int_equal(changes.added.count + changes.removed.count, 0);
        before = after;
    }
    pthread_join(writer, NULL);
    tick_until(view, 130);
    assetd_live_close(view, NULL);
}

static void the_child_of_a_fork_reads_on_and_leaves_its_parent_the_news(void **state)
{
    (void)state;
    int status;
    struct assetd_live *view = open_blocks(local);
    long before = hardness_of(view, "Stone");
    set_hardness(33);
    assert_true(has_news(view, PATIENCE_MS));
    pid_t child = fork();
    if (!child)
        syscall(SYS_exit_group,
                assetd_live_tick(view).changed.count || hardness_of(view, "Stone") != before ||
                    assetd_live_describe(view).is_live || !assetd_live_close(view, NULL));
    assert_true(waitpid(child, &status, 0) == child && status == 0);
    tick_until(view, 33);
    assetd_live_close(view, NULL);
}

static void it_opens_ticks_and_closes_while_the_daemon_hangs(void **state)
{
    (void)state;
    const struct assetd_options patient = { "unix:s", NULL, UINT32_MAX };
    size_t before = count_descriptors();
    struct assetd_live *old = open_blocks(patient);
    daemon_do("pause");
    struct assetd_live *new = assetd_live_open(patient, blocks, &error);
    assert_refused(assetd_live_wait(new, 20, &error), "TIMEOUT");
    assert_int_equal(assetd_live_tick(new).added.count + assetd_live_tick(old).added.count, 0);
    assert_true(assetd_live_close(new, &error) && assetd_live_close(old, &error));
    daemon_do("resume");
    assert_int_equal(count_descriptors(), before);
}

static atomic_bool stalls_disk;
static atomic_bool is_stalled;

/* The library calls this one. */
int fsync(int fd)
{
    is_stalled = true;
    while (stalls_disk)
        poll(NULL, 0, 1);
    return (int)syscall(SYS_fsync, fd);
}

/* Nothing announces that a write is overdue. */
static void it_is_not_live_while_a_stalled_disk_holds_its_thread(void **state)
{
    (void)state;
    stalls_disk = true;
    struct assetd_live *view =
        assetd_live_open((struct assetd_options){ "unix:s", NULL, 200 },
                         (struct assetd_live_options){ .store = "Block", .keep = "kept" }, &error);
    for (int ms = 0; !is_stalled || !strstr(error.message, "writing kept"); ms++) {
        assert_true(ms < PATIENCE_MS);
        poll(NULL, 0, 1);
        error = assetd_live_describe(view).last_error;
    }
    assert_int_equal(assetd_live_tick(view).added.count, 4);
    assert_false(assetd_live_describe(view).is_live);
    stalls_disk = false;
    while (!assetd_live_describe(view).is_live) {
        assert_true(has_news(view, PATIENCE_MS));
        assetd_live_tick(view);
    }
    assert_true(assetd_live_close(view, &error));
}

static void find_gives_the_sorted_keys_that_pass(void **state)
{
    set_hardness(3);
    assert_json(assetd_find(*state, "Block", "@.Hardness > 2", &error), "[\"Granite\",\"Stone\"]");
    assert_json(assetd_find(*state, "Block", "@.Hardness > 3", &error), "[]");
    assert_refused(assetd_find(*state, "Block", "@.Hardness >", &error), "ERR");
}

int main(void)
{
    const struct CMUnitTest stories[] = {
        cmocka_unit_test(only_a_tick_brings_content),
        cmocka_unit_test(only_a_wrong_argument_keeps_it_from_opening),
        cmocka_unit_test(pointers_last_until_the_next_tick),
        cmocka_unit_test(a_tick_names_just_what_it_changes),
        cmocka_unit_test(the_child_of_a_fork_reads_on_and_leaves_its_parent_the_news),
        cmocka_unit_test(it_opens_ticks_and_closes_while_the_daemon_hangs),
        cmocka_unit_test(it_is_not_live_while_a_stalled_disk_holds_its_thread),
        STORY(find_gives_the_sorted_keys_that_pass),
    };
    return cmocka_run_group_tests(stories, NULL, NULL);
}
