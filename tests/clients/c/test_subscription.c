#include "stories.h"

#include <poll.h>
#include <signal.h>
#include <string.h>

static struct assetd_subscription *subscribe(struct assetd_topic topic)
{
    return assetd_subscribe((struct assetd_options){ "unix:s" }, topic, &error);
}

static bool is_readable(const struct assetd_subscription *feed, int wait_ms)
{
    struct pollfd watched = { .fd = assetd_subscription_descriptor(feed), .events = POLLIN };
    return poll(&watched, 1, wait_ms) == 1;
}

/* As a game would: it asks only when the descriptor says so. */
static json_t *await_message(struct assetd_subscription *feed)
{
    json_t *message = NULL;
    while (!message) {
        assert_true(is_readable(feed, PATIENCE_MS));
        message = assetd_subscription_next(feed);
    }
    return message;
}

static void expect_member(struct assetd_subscription *feed, const char *name, const char *expected)
{
    json_t *message = await_message(feed);
    assert_json(json_incref(json_object_get(message, name)), expected);
    json_decref(message);
}

static void expect_loaded(struct assetd_subscription *feed, const char *key)
{
    json_t *message = await_message(feed);
    const char *loaded = NULL;
    assert_int_equal(json_unpack(message, "{s[{s[s!]}!]}", "stores", "loaded", &loaded), 0);
    assert_string_equal(loaded, key);
    json_decref(message);
}

/* No message may come meanwhile. */
static void await_liveness(struct assetd_subscription *feed, bool is_live)
{
    while (assetd_subscription_is_live(feed, &error) != is_live) {
        assert_true(is_readable(feed, PATIENCE_MS));
        assert_null(assetd_subscription_next(feed));
    }
}

static void put(struct assetd *game, const char *address)
{
    json_t *reply = assetd_call(game, WORDS("ASSET.PUT", "saves", address, "{\"N\":1}"), &error);
    assert_non_null(reply);
    json_decref(reply);
}

static void the_descriptor_is_readable_while_there_are_messages(void **state)
{
    struct assetd_subscription *feed = subscribe((struct assetd_topic){ 0 });
    assert_true(assetd_subscription_is_live(feed, &error));
    assert_false(is_readable(feed, 0));
    assert_null(assetd_subscription_next(feed));
    put(*state, "Sound:A");
    put(*state, "Sound:B");
    put(*state, "Sound:C");
    json_t *first = await_message(feed);
    expect_loaded(feed, "B");
    assert_true(is_readable(feed, 0));
    expect_loaded(feed, "C");
    assert_false(is_readable(feed, 0));
    assetd_unsubscribe(feed);

    const char *cursor = json_string_value(json_object_get(first, "cursor"));
    feed = subscribe((struct assetd_topic){ .cursor = cursor, .values = true });
    expect_member(feed, "values", "{\"Sound:C\":{\"N\":1},\"Sound:B\":{\"N\":1}}");
    assetd_unsubscribe(feed);
    json_decref(first);
}

static void a_subscription_outlasts_its_daemon(void **state)
{
    struct assetd_options tcp = { getenv("TCP_ADDRESS"), getenv("ASSETD_TOKEN") };
    struct assetd_subscription *feed = assetd_subscribe(tcp, (struct assetd_topic){ 0 }, &error);
    struct assetd_subscription *sounds =
        subscribe((struct assetd_topic){ .channels = WORDS("packs", "assets:Sound") });
    int descriptor = assetd_subscription_descriptor(feed);
    const char *const endings[] = { "kill", "stop" };
    const char *const addresses[] = { "Sound:D", "Sound:E" };
    signal(SIGPIPE, SIG_DFL);
    for (size_t i = 0; i < 2; i++) {
        daemon_do(endings[i]);
        await_liveness(sounds, false);
        await_liveness(feed, false);
        assert_string_equal(error.code, "DISCONNECTED");
        struct assetd_subscription *early = subscribe((struct assetd_topic){ 0 });
        assert_refused(assetd_subscription_is_live(early, &error), "DISCONNECTED");
        daemon_do("start");
        expect_member(feed, "reason", "\"other-run\"");
        expect_member(sounds, "reason", "\"disconnected\"");
        expect_member(early, "reason", "\"disconnected\"");
        assert_true(assetd_subscription_is_live(feed, &error));
        put(*state, addresses[i]);
        expect_loaded(feed, strchr(addresses[i], ':') + 1);
        expect_member(sounds, "channel", "\"assets:Sound\"");
        assetd_unsubscribe(early);
    }
    assert_int_equal(assetd_subscription_descriptor(feed), descriptor);
    assetd_unsubscribe(sounds);
    assetd_unsubscribe(feed);
}

static void a_silent_daemon_is_noticed_and_what_was_missed_is_caught_up(void **state)
{
    struct assetd_options hasty = { .address = "unix:s", .timeout_ms = 250 };
    json_t *reply = assetd_call(*state, WORDS("CHANGES.SINCE"), &error);
    json_t *present = json_loads(json_string_value(reply), 0, NULL);
    struct assetd_topic topic = { .cursor = json_string_value(json_object_get(present, "cursor")) };
    struct assetd_subscription *feed = assetd_subscribe(hasty, topic, &error);
    json_decref(present);
    json_decref(reply);
    struct assetd_subscription *packs =
        assetd_subscribe(hasty, (struct assetd_topic){ .channels = WORDS("packs") }, &error);
    daemon_do("pause");
    await_liveness(packs, false);
    assert_string_equal(error.code, "TIMEOUT");
    await_liveness(feed, false);
    assert_string_equal(error.code, "TIMEOUT");
    daemon_do("resume");
    put(*state, "Sound:F");
    put(*state, "Sound:G");
    expect_loaded(feed, "F");
    expect_loaded(feed, "G");
    assert_null(assetd_subscription_next(feed));
    expect_member(packs, "type", "\"resync\"");
    assetd_unsubscribe(packs);
    assetd_unsubscribe(feed);
}

static void a_subscription_that_is_refused_says_why(void **state)
{
    (void)state;
    struct assetd_topic commits = { 0 };
    struct assetd_options stranger = { getenv("TCP_ADDRESS"), "wrong" };
    assert_refused(assetd_subscribe(stranger, commits, &error), "WRONGPASS");
    assert_refused(assetd_subscribe((struct assetd_options){ "s" }, commits, &error), "USAGE");
    assert_refused(subscribe((struct assetd_topic){ .cursor = "yesterday" }), "ERR");
    assert_refused(subscribe((struct assetd_topic){ .values = true, .channels = WORDS("packs") }),
                   "USAGE");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STORY(the_descriptor_is_readable_while_there_are_messages),
        STORY(a_subscription_outlasts_its_daemon),
        STORY(a_silent_daemon_is_noticed_and_what_was_missed_is_caught_up),
        STORY(a_subscription_that_is_refused_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
