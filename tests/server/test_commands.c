/* Commands against the real services, through clients that have no connection. */
#include "server/commands/dispatch.h"
#include "server/commands/services.h"
#include "server/state/state.h"
#include "tests/support/scratch.h"

#define SETTINGS                                                   \
    "packs: [{path: base, writable: true}]\n"                      \
    "state: state\n"                                               \
    "watch: off\n"                                                 \
    "token_file: all.token\n"                                      \
    "tokens: {shop: {file: shop.token, read: {stores: [Item]}}}\n" \
    "stores: {Block: {path: Blocks, indexed: true, placeholder: {}}, Item: {path: Items}}\n"

struct fixture {
    void *scratch;
    uv_loop_t loop;
    struct config_request command_line;
    const struct config *config;
    struct state *state;
    struct services services;
};

/* Its replies and pushes gather, instead of being sent. */
struct peer {
    struct session session;
    struct buffer heard;
    char *last_heard;
};

static void open_peer(struct client *client, void *services, bool is_local)
{
    struct peer *peer = client->state = xcalloc(1, sizeof *peer);
    session_init(&peer->session, services, client, is_local);
    client->replies = &peer->heard;
}

static enum client_step step(struct client *client, bool starts_turn)
{
    (void)starts_turn;
    return dispatch_queued(session_of(client)) ? STEP_TAKEN : STEP_NEEDS_INPUT;
}

static void send_pushes(struct client *client)
{
    buffer_add(client->replies, buffer_text(&client->pushes));
    buffer_clear(&client->pushes);
}

static size_t held_bytes(const struct client *client)
{
    return session_bytes(session_of(client));
}

static void free_peer(struct client *client)
{
    struct peer *peer = client->state;
    buffer_clear(&peer->heard);
    free(peer->last_heard);
    free(peer);
}

static const struct protocol gathering = { .name = "test",
                                           .open = open_peer,
                                           .step = step,
                                           .send_pushes = send_pushes,
                                           .held_bytes = held_bytes,
                                           .on_closed = session_end,
                                           .free = free_peer };

enum origin {
    FROM_SOCKET,
    FROM_LOOPBACK,
    FROM_AFAR,
};

static struct peer *peer_new(void **state, enum origin origin)
{
    struct services *services = &((struct fixture *)*state)->services;
    struct arrival arrival = { .protocol = &gathering,
                               .context = services,
                               .is_tcp = origin != FROM_SOCKET,
                               .is_local = origin != FROM_AFAR };
    return client_new(&services->clients, &arrival)->state;
}

/* Lets its call end. Line ends become spaces. Borrowed until the next. */
static const char *hear(struct peer *peer)
{
    struct client *client = peer->session.client;
    for (client_run(client); client->is_paused || client->is_scheduled;)
        uv_run(client->clients->loop, UV_RUN_ONCE);
    struct buffer flat = { 0 };
    for (size_t i = 0; i < peer->heard.length; i++)
        if (peer->heard.data[i] != '\r')
            buffer_add_char(&flat, (char)(peer->heard.data[i] == '\n' ? ' ' : peer->heard.data[i]));
    string_replace(&peer->last_heard,
                   xformat("%.*s", (int)flat.length - !!flat.length, buffer_string(&flat)));
    buffer_clear(&flat);
    buffer_clear(&peer->heard);
    return peer->last_heard;
}

/* Spaces separate the words. */
static void say(struct peer *peer, const char *line)
{
    LIST(struct text) words = { 0 };
    for (struct text rest = text_of(line); rest.length;)
        list_add(&words, text_cut(&rest, ' '));
    dispatch(&peer->session, words.items, words.count, (struct prefetched){ 0 });
    list_clear(&words);
}

static const char *ask(struct peer *peer, const char *line)
{
    say(peer, line);
    return hear(peer);
}

#define assert_reply(peer, line, expected) assert_string_equal(ask(peer, line), expected)

static void assert_reply_has(struct peer *peer, const char *line, const char *part)
{
    const char *reply = ask(peer, line);
    assert_contains(reply, part);
}

static void on_commit(void *services, const struct commit *commit)
{
    services_commit(services, commit);
}

static void on_batch(void *services)
{
    generators_deliver(services);
}

static int start(void **state)
{
    struct fixture *fixture = *state = xcalloc(1, sizeof *fixture);
    struct services *services = &fixture->services;
    struct error error = { 0 };
    scratch_enter(&fixture->scratch);
    put_file("assetd.yaml", SETTINGS);
    put_file("all.token", "all");
    put_file("shop.token", "shop");
    put_file("base/Server/Blocks/Stone.json", "{\"Hard\": 3}");
    put_file("base/Server/Items/Axe.json", "{}");
    fixture->command_line.file = "assetd.yaml";
    assert_non_null(fixture->config = config_load(&fixture->command_line, &error));
    assert_non_null(fixture->state = state_open(fixture->config, NULL, &error));
    assert_true(tokens_load(&services->tokens, fixture->config, &error));
    assert_int_equal(uv_loop_init(&fixture->loop), 0);
    services_init(services, &fixture->loop, fixture->config);
    services->ledger_id = state_ledger_id(fixture->state);
    services->recorder = recorder_new(fixture->config->state, services->ledger_id);
    services->keeper = keeper_new(&fixture->loop,
                                  &(struct keeper_options){ .inputs.folder = fixture->config->state,
                                                            .on_progress = followers_wake,
                                                            .context = services });
    services->reloader = reloader_start(
        &fixture->loop, &(struct reloader_options){ .config = fixture->config,
                                                    .command_line = &fixture->command_line,
                                                    .state = fixture->state,
                                                    .recorder = services->recorder,
                                                    .run_id = services->feed.run_id,
                                                    .on_commit = on_commit,
                                                    .on_batch = on_batch,
                                                    .context = services });
    while (!services->registry)
        uv_run(&fixture->loop, UV_RUN_ONCE);
    return 0;
}

static int end(void **state)
{
    struct fixture *fixture = *state;
    services_stop(&fixture->services);
    uv_run(&fixture->loop, UV_RUN_DEFAULT);
    assert_int_equal(uv_loop_close(&fixture->loop), 0);
    services_clear(&fixture->services);
    tokens_clear(&fixture->services.tokens);
    recorder_free(fixture->services.recorder);
    keeper_finish(fixture->services.keeper);
    state_close(fixture->state);
    shared_unref(fixture->config);
    scratch_leave(&fixture->scratch);
    free(fixture);
    return 0;
}

TEST(every_command_says_who_may_send_it)
{
    for (const struct command *command = commands; command < commands + command_count; command++)
        if (!command->access.level || !command->access.confined)
            fail_msg("%s has no access class in server/commands/table.c", command->name);
}

TEST(no_row_is_hidden_by_an_earlier_one)
{
    for (const struct command *command = commands; command < commands + command_count; command++) {
        struct text rest = text_of(command->name);
        struct text words[] = { text_cut(&rest, ' '), rest };
        size_t used;
        assert_ptr_equal(command_find(words, 1 + (rest.length > 0), &used), command);
    }
}

/* With as few arguments as it takes. */
static const char *ask_with_filler(struct peer *peer, const struct command *command)
{
    struct buffer line = { 0 };
    buffer_add_string(&line, command->name);
    for (size_t i = 0; i < command_arity(command).least; i++)
        buffer_add_string(&line, " x");
    const char *reply = ask(peer, buffer_string(&line));
    buffer_clear(&line);
    return reply;
}

static void the_access_level_decides_who_needs_a_token(void **state)
{
    for (const struct command *command = commands; command < commands + command_count; command++) {
        const char *afar = ask_with_filler(peer_new(state, FROM_AFAR), command);
        const char *near = ask_with_filler(peer_new(state, FROM_LOOPBACK), command);
        assert_int_equal(strcmp(afar, "-NOAUTH Authentication required.") == 0,
                         command->access.level != FOR_ANYONE);
        assert_int_equal(text_starts_with(text_of(near), TEXT("-NOAUTH")),
                         command->access.level == FOR_WRITERS);
    }
}

static void a_confined_token_reaches_only_its_stores(void **state)
{
    struct peer *shop = peer_new(state, FROM_AFAR);
    assert_reply_has(shop, "AUTH guess", "-WRONGPASS");
    assert_reply(shop, "AUTH shop", "+OK");
    assert_reply(shop, "GET item:axe", "$2 {}");
    assert_reply(shop, "KEYS Item:*", "*1 $8 Item:Axe");
    static const char *const refused[] = { "GET Block:Stone",  "MGET Item:Axe Block:Stone",
                                           "KEYS *",           "ASSET.PUT base Item:Axe {}",
                                           "SUBSCRIBE assets", "PROBLEMS",
                                           "FILE.GET a.png",   "REF.GET asset:Block:Stone",
                                           "CLIENT LIST" };
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_reply_has(shop, refused[i], "-NOPERM");
}

static void a_malformed_call_is_explained(void **state)
{
    struct peer *peer = peer_new(state, FROM_SOCKET);
    assert_reply_has(peer, "GET", "usage: GET address");
    assert_reply_has(peer, "EXPLAN x", "did you mean \"EXPLAIN\"");
    assert_reply_has(peer, "CLIENT NOPE", "-ERR unknown subcommand");
    assert_reply_has(peer, "ASSET.PUT base Block:Ice {} IFVERSION", "-ERR syntax error");
    assert_reply_has(peer, "PACK.FILL made Block:A {} Block:B", "each address needs its JSON");
    assert_reply(peer, "EXISTS Block:Ice Block:A", ":0");
}

static void a_write_is_answered_after_its_commit(void **state)
{
    struct peer *peer = peer_new(state, FROM_SOCKET);
    assert_reply_has(peer, "ASSET.PUT base Block:Ice {\"Parent\":\"Stone\"}",
                     "\"loaded\":[\"Block:Ice\"]");
    assert_reply(peer, "GET Block#1", "$10 {\"Hard\":3}");
    assert_reply(peer, "REF.SET asset:Block:Stone Hard 4", "+OK");
    assert_reply(peer, "GET Block:Ice", "$10 {\"Hard\":4}");
}

static void each_kind_of_refusal_has_its_code(void **state)
{
    struct peer *peer = peer_new(state, FROM_SOCKET);
    assert_reply_has(peer, "ASSET.PUT base Block:Stone {} IFVERSION old", "-CONFLICT the version");
    assert_reply_has(peer, "ASSET.PUT base Block:Ice {", "-INVALID base/");
    assert_reply_has(peer, "ASSET.PUT builtin Block:Ice {}", "-READONLY the pack");
    assert_reply_has(peer, "ASSET.SAVE base Block:Ice", "-GONE there is no");
    assert_reply_has(peer, "PACK.REMOVE nowhere", "-ERR unknown pack");
}

static void a_transaction_runs_whole_or_not_at_all(void **state)
{
    struct peer *peer = peer_new(state, FROM_SOCKET);
    say(peer, "MULTI");
    say(peer, "KEYS Item:*");
    say(peer, "GET Item:Axe");
    assert_reply(peer, "EXEC", "+OK +QUEUED +QUEUED *2 *1 $8 Item:Axe $2 {}");

    say(peer, "MULTI");
    say(peer, "RESOURCE.SET gold 1");
    say(peer, "RELOAD");
    assert_reply_has(peer, "EXEC", "-EXECABORT");
    assert_reply(peer, "RESOURCE.LIST", "$2 []");
}

static void a_commit_reaches_subscribers_and_caches(void **state)
{
    struct peer *subscriber = peer_new(state, FROM_SOCKET);
    struct peer *cacher = peer_new(state, FROM_SOCKET);
    struct peer *bystander = peer_new(state, FROM_SOCKET);
    ask(subscriber, "SUBSCRIBE assets:block");
    ask(bystander, "SUBSCRIBE assets:Item");
    say(cacher, "HELLO 3");
    say(cacher, "CLIENT TRACKING ON");
    ask(cacher, "GET block:STONE");

    put_file("base/Server/Blocks/Stone.json", "{\"Hard\": 55}");
    ask(peer_new(state, FROM_SOCKET), "RELOAD");
    const char *message = hear(subscriber);
    assert_contains(message, "\"loaded\":[\"Stone\"]");
    assert_string_equal(hear(cacher), ">2 $10 invalidate *1 $11 block:STONE");
    assert_string_equal(hear(bystander), "");
}

static void a_commit_waits_for_a_generator(void **state)
{
    struct peer *generator = peer_new(state, FROM_SOCKET);
    struct peer *other = peer_new(state, FROM_SOCKET);
    assert_reply(generator, "GENERATE.REGISTER Block made", "+OK");
    const char *batch = strstr(ask(generator, "GENERATE.NEXT made"), "\"batch\":");
    assert_non_null(batch);
    char *answer = xformat("GENERATE.REPLY made %ld {\"Stone\":{\"Item:Pebble\":{}}}",
                           strtol(batch + strlen("\"batch\":"), NULL, 10));
    assert_reply_has(generator, "RELOAD", "-BUSY");
    say(other, "RELOAD");
    assert_reply(generator, answer, "+OK");
    hear(other);
    assert_reply(other, "GET Item:Pebble", "$2 {}");
    free(answer);
}

static void a_file_is_read_off_the_loop(void **state)
{
    struct peer *peer = peer_new(state, FROM_SOCKET);
    put_file("base/Common/note.txt", "hello");
    ask(peer, "RELOAD");
    assert_reply(peer, "FILE.GET note.txt 1 3", "$3 ell");
    assert_reply(peer, "FILE.GET other.txt", "$-1");
}

static void a_write_goes_through_though_its_client_has_gone(void **state)
{
    struct peer *leaver = peer_new(state, FROM_SOCKET);
    struct peer *other = peer_new(state, FROM_SOCKET);
    say(leaver, "ASSET.PUT base Item:Saw {}");
    client_close(leaver->session.client);
    ask(other, "RELOAD");
    assert_reply(other, "GET Item:Saw", "$2 {}");
}

#define command_test(name) cmocka_unit_test_setup_teardown(name, start, end)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_command_says_who_may_send_it),
        cmocka_unit_test(no_row_is_hidden_by_an_earlier_one),
        command_test(the_access_level_decides_who_needs_a_token),
        command_test(a_confined_token_reaches_only_its_stores),
        command_test(a_malformed_call_is_explained),
        command_test(a_write_is_answered_after_its_commit),
        command_test(each_kind_of_refusal_has_its_code),
        command_test(a_transaction_runs_whole_or_not_at_all),
        command_test(a_commit_reaches_subscribers_and_caches),
        command_test(a_commit_waits_for_a_generator),
        command_test(a_file_is_read_off_the_loop),
        command_test(a_write_goes_through_though_its_client_has_gone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
