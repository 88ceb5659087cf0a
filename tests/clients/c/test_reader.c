/* What only a program in C can see of a mapped reader. tests/e2e/test_c_reader.py has the rest. */
#include "following.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static int set_up(void **state)
{
    *state = assetd_reader_open(local, NULL, &error);
    return !*state;
}

static int tear_down(void **state)
{
    assetd_reader_close(*state);
    return 0;
}

static long hardness_of(const struct assetd_reader *reader, const char *address)
{
    struct assetd_asset asset;
    assetd_reader_get(reader, address, &asset);
    return hardness_in(&asset);
}

static bool has_news(const struct assetd_reader *reader, int timeout_ms)
{
    return is_readable(assetd_reader_descriptor(reader), timeout_ms);
}

static void a_missing_key_is_told_from_a_wrong_question(void **state)
{
    static const struct {
        const char *address;
        enum assetd_outcome outcome;
    } cases[] = {
        { "bLOCK:sTONE", ASSETD_FOUND },      { "Block:Slate", ASSETD_MISSING },
        { "Block#99", ASSETD_MISSING },       { "Blok:Stone", ASSETD_UNKNOWN_STORE },
        { "Sound#0", ASSETD_NOT_INDEXED },    { "Block", ASSETD_WRONG_ADDRESS },
        { "Block#1x", ASSETD_WRONG_ADDRESS }, { "Block@Type=Rock", ASSETD_WRONG_ADDRESS },
    };
    struct assetd_asset asset;
    struct assetd_listing listing;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(assetd_reader_get(*state, cases[i].address, &asset), cases[i].outcome);
        assert_int_equal(asset.json != NULL, cases[i].outcome == ASSETD_FOUND);
    }
    assert_int_equal(assetd_reader_has_tag(*state, "Blok", "Type", "Stone"), ASSETD_UNKNOWN_STORE);
    assert_int_equal(assetd_reader_list(*state, "Blok", NULL, &listing), ASSETD_UNKNOWN_STORE);
    assert_false(assetd_listing_next(&listing, &asset));

    struct assetd_reader *early =
        assetd_reader_open((struct assetd_options){ "unix:none" }, NULL, &error);
    assert_int_equal(assetd_reader_get(early, "Block:Stone", &asset), ASSETD_NO_SNAPSHOT);
    assert_refused(assetd_reader_sync(early, PATIENCE_MS, &error), "DISCONNECTED");
    assetd_reader_close(early);
}

static void a_removed_key_keeps_its_index_and_serves_the_placeholder(void **state)
{
    struct assetd_asset asset;
    struct assetd *game = assetd_connect(local, &error);
    FILE *file = fopen("base/Server/Blocks/Ice.json", "w");
    fputs("{}", file);
    fclose(file);
    json_decref(assetd_call(game, WORDS("RELOAD"), &error));
    assert_true(assetd_reader_sync(*state, PATIENCE_MS, &error));
    assert_int_equal(assetd_reader_get(*state, "Block:ice", &asset), ASSETD_FOUND);
    uint32_t index = asset.index;
    assert_int_equal(assetd_reader_get_at(*state, "Block", index, &asset), ASSETD_FOUND);
    assert_false(asset.is_placeholder);

    remove("base/Server/Blocks/Ice.json");
    json_decref(assetd_call(game, WORDS("RELOAD"), &error));
    assert_true(assetd_reader_sync(*state, PATIENCE_MS, &error));
    assert_int_equal(assetd_reader_get(*state, "Block:ice", &asset), ASSETD_MISSING);
    assert_int_equal(asset.index, index);
    assert_int_equal(assetd_reader_get_at(*state, "Block", index, &asset), ASSETD_FOUND);
    assert_true(asset.is_placeholder);
    assert_string_equal(asset.key, "Ice");
    assert_string_equal(asset.json, "{\"Solid\":true}");
    assetd_close(game);
}

static void *see_one_generation(void *reader)
{
    long first = hardness_of(reader, "Block:Stone");
    for (int i = 0; i < 2000; i++)
        if (hardness_of(reader, "Block:Granite") != first ||
            !assetd_reader_describe(reader).is_live)
            return NULL;
    return reader;
}

static void nothing_changes_between_two_updates(void **state)
{
    for (int hardness = 10; hardness < 20; hardness++) {
        pthread_t threads[2];
        struct assetd_asset stone;
        assetd_reader_get(*state, "Block:Stone", &stone);
        char *before = strdup(stone.json);
        for (size_t i = 0; i < 2; i++)
            pthread_create(&threads[i], NULL, see_one_generation, *state);
        set_hardness(hardness);
        assert_true(has_news(*state, PATIENCE_MS));
        for (size_t i = 0; i < 2; i++) {
            void *result;
            pthread_join(threads[i], &result);
            assert_non_null(result);
        }
        assert_string_equal(stone.json, before);
        assert_int_not_equal(hardness_of(*state, "Block:Stone"), hardness);
        free(before);
        while (hardness_of(*state, "Block:Granite") != hardness) {
            assert_true(has_news(*state, PATIENCE_MS));
            assetd_reader_update(*state);
        }
    }
}

static bool use_every_lookup(struct assetd_reader *reader)
{
    static char long_address[8000] = "Block:";
    struct assetd_asset asset;
    struct assetd_listing listing;
    memset(long_address + 6, 'x', sizeof long_address - 7);
    return !assetd_reader_update(reader) && hardness_of(reader, "Block:Granite") == 7 &&
           assetd_reader_get(reader, "Block:Straße", &asset) == ASSETD_MISSING &&
           assetd_reader_get(reader, long_address, &asset) == ASSETD_MISSING &&
           assetd_reader_get(reader, "Block#1", &asset) == ASSETD_FOUND &&
           assetd_reader_get_at(reader, "Block", 1, &asset) == ASSETD_FOUND &&
           assetd_reader_has_tag(reader, "Block", "Type=Rock", "Stone") == ASSETD_FOUND &&
           assetd_reader_list(reader, "Block", "Type=Rock", &listing) == ASSETD_FOUND &&
           assetd_listing_next(&listing, &asset);
}

static bool describe(struct assetd_reader *reader)
{
    return assetd_reader_describe(reader).has_snapshot;
}

/* Whether the work succeeds in a child that any system call but its exit would kill. */
static bool runs_without_the_system(bool (*work)(struct assetd_reader *),
                                    struct assetd_reader *reader)
{
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
    };
    int status;
    pid_t child = fork();
    if (!child) {
        bool is_confined = prctl(PR_SET_DUMPABLE, 0) == 0 &&
                           prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
                           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
                                 &(struct sock_fprog){ sizeof rules / sizeof *rules, rules }) == 0;
        syscall(SYS_exit_group, is_confined && work(reader) ? 0 : 1);
    }
    return waitpid(child, &status, 0) == child && status == 0;
}

static void lookups_and_an_idle_update_make_no_system_call(void **state)
{
#ifdef __SANITIZE_THREAD__
    skip(); /* Its own code maps memory as it goes. */
#endif
    set_hardness(7);
    assert_true(assetd_reader_sync(*state, PATIENCE_MS, &error));
    /* With the daemon stopped, news ends once what is under way has come. */
    daemon_do("pause");
    while (has_news(*state, 100))
        assetd_reader_update(*state);
    assert_true(runs_without_the_system(use_every_lookup, *state));
    assert_false(runs_without_the_system(describe, *state));
    daemon_do("resume");
}

static void the_child_of_a_fork_reads_on_and_leaves_its_parent_the_news(void **state)
{
    long before = hardness_of(*state, "Block:Stone");
    int status;
    set_hardness(33);
    assert_true(has_news(*state, PATIENCE_MS));
    pid_t child = fork();
    if (!child) {
        bool ok = !assetd_reader_update(*state) && hardness_of(*state, "Block:Stone") == before &&
                  !assetd_reader_describe(*state).is_live &&
                  !assetd_reader_sync(*state, PATIENCE_MS, NULL);
        assetd_reader_close(*state);
        syscall(SYS_exit_group, !ok);
    }
    assert_true(waitpid(child, &status, 0) == child && status == 0);
    assert_true(has_news(*state, 0));
    set_hardness(34);
    assert_true(assetd_reader_sync(*state, PATIENCE_MS, &error));
    assert_int_equal(hardness_of(*state, "Block:Stone"), 34);
}

/* Were the reader's thread to take it, the process would end. */
static void signals_are_left_to_the_host(void **state)
{
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &one, NULL);
    kill(getpid(), SIGUSR1);
    assert_true(assetd_reader_sync(*state, PATIENCE_MS, &error));
    assert_int_equal(sigtimedwait(&one, NULL, &(struct timespec){ 0 }), SIGUSR1);
}

static void it_closes_while_the_daemon_hangs(void **state)
{
    (void)state;
    size_t before = count_descriptors();
    struct assetd_reader *reader =
        assetd_reader_open((struct assetd_options){ "unix:s", NULL, UINT32_MAX }, NULL, &error);
    assert_true(assetd_reader_sync(reader, PATIENCE_MS, &error));
    daemon_do("pause");
    assert_refused(assetd_reader_sync(reader, 20, &error), "TIMEOUT");
    assetd_reader_close(reader);
    daemon_do("resume");
    assert_int_equal(count_descriptors(), before);
}

#define STORY(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest stories[] = {
        STORY(a_missing_key_is_told_from_a_wrong_question),
        STORY(a_removed_key_keeps_its_index_and_serves_the_placeholder),
        STORY(nothing_changes_between_two_updates),
        STORY(lookups_and_an_idle_update_make_no_system_call),
        STORY(the_child_of_a_fork_reads_on_and_leaves_its_parent_the_news),
        STORY(signals_are_left_to_the_host),
        cmocka_unit_test(it_closes_while_the_daemon_hangs),
    };
    return cmocka_run_group_tests(stories, NULL, NULL);
}
