#include "codecs/game/markup/markup.h"

#include "codecs/base/encoding.h"
#include "codecs/game/decoder_report.h"
#include "codecs/game/decoders.h"
#include "codecs/game/markup/tokens.h"

enum {
    MAX_DEPTH = 128,
    MAX_NODES = 500000,
};

struct parser {
    struct tokens tokens;
    struct markup *markup;
    int depth;
};

struct child_key {
    uint32_t parent;
    uint32_t kind;
    char name[MAX_NAME_BYTES];
};

static struct text write_key(struct child_key *key, const struct markup_node *parent,
                             enum markup_kind kind, struct text name)
{
    size_t length = name.length < MAX_NAME_BYTES ? name.length : MAX_NAME_BYTES;
    key->parent = parent->number;
    key->kind = kind;
    if (length)
        memcpy(key->name, name.data, length);
    return (struct text){ (const char *)key, offsetof(struct child_key, name) + length };
}

const struct markup_node *markup_find(const struct markup *markup, const struct markup_node *parent,
                                      enum markup_kind kind, struct text name)
{
    struct child_key key;
    return table_get_pointer(&markup->named, write_key(&key, parent, kind, name));
}

static void markup_clear(void *object)
{
    struct markup *markup = object;
    shared_unref(markup->source);
    list_each (node, &markup->nodes)
        free(*node);
    list_clear(&markup->nodes);
    table_clear(&markup->named);
}

static struct markup_node *node_new(struct parser *parser, enum markup_kind kind,
                                    struct token token)
{
    struct markup *markup = parser->markup;
    if (markup->nodes.count == MAX_NODES)
        tokens_stop_at_limit(&parser->tokens, MAX_NODES, "names and values");
    struct markup_node *node = xmalloc(sizeof *node);
    *node = (struct markup_node){ .kind = kind,
                                  .number = (uint32_t)markup->nodes.count,
                                  .position = token.position,
                                  .text = token.text.data ? token.text : TEXT("") };
    list_add(&markup->nodes, node);
    return node;
}

static void descend(struct parser *parser)
{
    if (++parser->depth > MAX_DEPTH)
        tokens_stop_at_limit(&parser->tokens, MAX_DEPTH, "levels");
}

static void fail_expecting(struct parser *parser, struct position position, const char *expected)
{
    struct token found = parser->tokens.token;
    struct buffer shown = { 0 };
    if (found.kind == TOKEN_END)
        buffer_add_string(&shown, "the end of the file");
    else if (found.kind == TOKEN_STRING)
        buffer_add_string(&shown, "a string");
    else
        buffer_add_printable(&shown, found.written);
    tokens_fail(&parser->tokens, position, "expected %s, but found %.*s", expected,
                TEXT_SHOWN(buffer_text(&shown)));
    buffer_clear(&shown);
}

/* A sign that is left out belongs after the last token, which may be lines above the next. */
static void expect(struct parser *parser, const char *sign, const char *expected)
{
    if (!tokens_accept(&parser->tokens, sign))
        fail_expecting(parser, parser->tokens.last_end, expected);
}

static struct token expect_kind(struct parser *parser, enum token_kind kind, const char *expected)
{
    if (parser->tokens.token.kind != kind)
        fail_expecting(parser, parser->tokens.token.position, expected);
    return tokens_take(&parser->tokens);
}

static void index_child(struct parser *parser, const struct markup_node *parent,
                        struct markup_node *child)
{
    const struct markup_node *earlier =
        markup_find(parser->markup, parent, child->kind, child->text);
    if (earlier)
        tokens_report(&parser->tokens, SEVERITY_WARNING, child->position,
                      "line %u gives %.*s too, and the client may refuse that; remove one of them",
                      earlier->position.line, TEXT_SHOWN(child->text));
    struct child_key key;
    table_set_pointer(&parser->markup->named, write_key(&key, parent, child->kind, child->text),
                      child);
}

static struct markup_node *parse_expression(struct parser *parser);

/* `first` is the @Name or the $Alias, and has been taken. */
static struct markup_node *parse_reference(struct parser *parser, struct token first)
{
    struct markup_node *node = node_new(parser, MARKUP_REFERENCE, first);
    if (first.kind == TOKEN_DOLLAR) {
        node->alias = first.text;
        expect(parser, ".", "\".@Name\" after the name of an import");
        node->text = expect_kind(parser, TOKEN_AT, "a name that starts with @").text;
    }
    for (struct markup_node **end = &node->first; tokens_accept(&parser->tokens, ".");
         end = &(*end)->next)
        *end = node_new(parser, MARKUP_WORD, expect_kind(parser, TOKEN_NAME, "a field's name"));
    return node;
}

static struct markup_node *parse_color(struct parser *parser)
{
    struct tokens *tokens = &parser->tokens;
    struct markup_node *node = node_new(parser, MARKUP_COLOR, tokens_take(tokens));
    size_t digits = 0;
    while (digits < node->text.length && ascii_hex_value(node->text.data[digits]) >= 0)
        digits++;
    bool is_hex = digits == node->text.length;
    if (!is_hex || (digits != 6 && digits != 8))
        tokens_report(tokens,
                      is_hex && (digits == 3 || digits == 4) ? SEVERITY_WARNING : SEVERITY_ERROR,
                      node->position,
                      "#%.*s is not a colour as the client knows them; write #rrggbb, #rrggbbaa "
                      "or #rrggbb(0.5)",
                      TEXT_SHOWN(node->text));
    if (tokens_accept(tokens, "(")) {
        expect_kind(parser, TOKEN_NUMBER, "an opacity, such as 0.5");
        expect(parser, ")", "\")\" after the opacity");
    }
    return node;
}

/* After the opening bracket. */
static struct markup_node *parse_object(struct parser *parser, struct token type)
{
    struct tokens *tokens = &parser->tokens;
    struct markup_node *node = node_new(parser, MARKUP_OBJECT, type);
    for (struct markup_node **end = &node->first; !tokens_at(tokens, ")"); end = &(*end)->next) {
        if (tokens_at(tokens, "...")) {
            *end = node_new(parser, MARKUP_SPREAD, tokens_take(tokens));
        } else {
            *end = node_new(parser, MARKUP_PROPERTY,
                            expect_kind(parser, TOKEN_NAME, "a field, such as Width: 10"));
            index_child(parser, node, *end);
            expect(parser, ":", "\":\" after the field's name");
        }
        (*end)->first = parse_expression(parser);
        if (!tokens_accept(tokens, ","))
            break;
    }
    expect(parser, ")", "\",\" or \")\" after the field");
    return node;
}

static struct markup_node *parse_brackets(struct parser *parser)
{
    struct tokens *tokens = &parser->tokens;
    struct token opening = tokens_take(tokens);
    /* No arithmetic starts with a bare name, so that must be a field. */
    if (tokens->token.kind == TOKEN_NAME || tokens_at(tokens, "...") || tokens_at(tokens, ")"))
        return parse_object(parser, opening);
    struct markup_node *node = parse_expression(parser);
    expect(parser, ")", "\")\", or fields that have names, as in (Left: 4, Top: 8)");
    return node;
}

static struct markup_node *parse_array(struct parser *parser)
{
    struct tokens *tokens = &parser->tokens;
    struct markup_node *node = node_new(parser, MARKUP_ARRAY, tokens_take(tokens));
    for (struct markup_node **end = &node->first; !tokens_at(tokens, "]"); end = &(*end)->next) {
        *end = parse_expression(parser);
        if (!tokens_accept(tokens, ","))
            break;
    }
    expect(parser, "]", "\",\" or \"]\"");
    return node;
}

static struct markup_node *parse_operand(struct parser *parser)
{
    struct tokens *tokens = &parser->tokens;
    struct token token = tokens->token;
    switch (token.kind) {
    case TOKEN_STRING:
        return node_new(parser, MARKUP_STRING, tokens_take(tokens));
    case TOKEN_NUMBER:
        return node_new(parser, MARKUP_NUMBER, tokens_take(tokens));
    case TOKEN_KEY:
        return node_new(parser, MARKUP_KEY, tokens_take(tokens));
    case TOKEN_HASH:
        return parse_color(parser);
    case TOKEN_AT:
    case TOKEN_DOLLAR:
        return parse_reference(parser, tokens_take(tokens));
    case TOKEN_NAME:
        tokens_take(tokens);
        return tokens_accept(tokens, "(") ? parse_object(parser, token)
                                          : node_new(parser, MARKUP_WORD, token);
    default:
        break;
    }
    if (tokens_at(tokens, "("))
        return parse_brackets(parser);
    if (tokens_at(tokens, "["))
        return parse_array(parser);
    fail_expecting(parser, token.position,
                   tokens_at(tokens, "{") ? "a value, with ( ) around an object's fields"
                                          : "a value, with \" \" around a string");
    return node_new(parser, MARKUP_WORD, token);
}

static struct markup_node *parse_term(struct parser *parser)
{
    struct tokens *tokens = &parser->tokens;
    struct markup_node *node;
    descend(parser);
    if (tokens_at(tokens, "-") || tokens_at(tokens, "!")) {
        enum markup_kind kind = tokens_at(tokens, "-") ? MARKUP_ARITHMETIC : MARKUP_CONDITION;
        node = node_new(parser, kind, tokens_take(tokens));
        node->first = parse_term(parser);
    } else {
        node = parse_operand(parser);
    }
    parser->depth--;
    return node;
}

/* Raises `kind` to that of the operator, if there is one to take. The guide has no conditions, but
 * a client is known to read them. */
static bool accept_operator(struct tokens *tokens, enum markup_kind *kind)
{
    static const char *const signs[] = { "+", "-", "*",  "/",  "==", "!=",
                                         "<", ">", "<=", ">=", "&&", "||" };
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (!tokens_accept(tokens, signs[i]))
            continue;
        enum markup_kind own = !i ? MARKUP_SUM : i < 4 ? MARKUP_ARITHMETIC : MARKUP_CONDITION;
        *kind = own > *kind ? own : *kind;
        return true;
    }
    return false;
}

/* Only types are checked, so which operator binds tighter does not matter. */
static struct markup_node *parse_expression(struct parser *parser)
{
    struct markup_node *first = parse_term(parser);
    enum markup_kind kind = MARKUP_SUM;
    for (struct markup_node *last = first; accept_operator(&parser->tokens, &kind);
         last = last->next)
        last->next = parse_term(parser);
    if (!first->next)
        return first;
    struct markup_node *node =
        node_new(parser, kind, (struct token){ .position = first->position });
    node->first = first;
    return node;
}

static void parse_children(struct parser *parser, struct markup_node *parent);

static void take_id(struct parser *parser, struct markup_node *node, struct token id)
{
    node->id = id.text;
    if (ascii_is_digit(id.text.data[0]))
        tokens_report(&parser->tokens, SEVERITY_ERROR, id.position,
                      "an id starts with a letter; rename #%.*s", TEXT_SHOWN(id.text));
}

/* Makes an element of the word or reference that starts it. */
static struct markup_node *parse_element(struct parser *parser, struct markup_node *node,
                                         const char *expected)
{
    struct tokens *tokens = &parser->tokens;
    if (node->kind != MARKUP_INSERT) {
        node->kind = node->kind == MARKUP_WORD ? MARKUP_ELEMENT : MARKUP_INSTANCE;
        if (tokens->token.kind == TOKEN_HASH) {
            take_id(parser, node, tokens_take(tokens));
            expected = "\"{\" after the id";
        }
    }
    if (node->first)
        tokens_fail(tokens, node->first->position, "a template has no fields; write @Name { }");
    expect(parser, "{", expected);
    descend(parser);
    parse_children(parser, node);
    parser->depth--;
    if (!tokens_accept(tokens, "}"))
        tokens_fail(tokens, node->position,
                    "the \"{\" of this element is never closed; add a \"}\"");
    return node;
}

/* After the = or the colon. */
static struct markup_node *parse_entry(struct parser *parser, enum markup_kind kind,
                                       struct token name)
{
    struct tokens *tokens = &parser->tokens;
    struct markup_node *node = node_new(parser, kind, name);
    node->first = kind == MARKUP_IMPORT
                      ? node_new(parser, MARKUP_STRING,
                                 expect_kind(parser, TOKEN_STRING, "the path of a .ui file"))
                      : parse_expression(parser);
    bool may_start_element =
        node->first->kind == MARKUP_WORD || node->first->kind == MARKUP_REFERENCE;
    if (kind == MARKUP_DEFINE && may_start_element &&
        (tokens_at(tokens, "{") || tokens->token.kind == TOKEN_HASH))
        parse_element(parser, node->first, "\"{\"");
    expect(parser, ";", "\";\" after the value");
    return node;
}

/* NULL after a fault. */
static struct markup_node *parse_child(struct parser *parser, bool is_at_root)
{
    struct tokens *tokens = &parser->tokens;
    struct token first = tokens->token;
    bool is_reference = first.kind == TOKEN_AT || first.kind == TOKEN_DOLLAR;
    if (!is_reference && first.kind != TOKEN_NAME && (first.kind != TOKEN_HASH || is_at_root)) {
        fail_expecting(parser, first.position,
                       is_at_root ? "an element, such as Group { }, or @Name = value;"
                                  : "a property, an element or \"}\"");
        return NULL;
    }
    tokens_take(tokens);
    if (first.kind == TOKEN_HASH) {
        struct markup_node *node = node_new(parser, MARKUP_INSERT, first);
        take_id(parser, node, first);
        return parse_element(parser, node, "\"{\" after the id");
    }
    if (is_reference && tokens_accept(tokens, "="))
        return parse_entry(parser, first.kind == TOKEN_AT ? MARKUP_DEFINE : MARKUP_IMPORT, first);
    if (is_reference)
        return parse_element(parser, parse_reference(parser, first),
                             "\"=\" and a value, or \"{\" for an instance");
    if (tokens_accept(tokens, ":"))
        return parse_entry(parser, MARKUP_PROPERTY, first);
    return parse_element(parser, node_new(parser, MARKUP_WORD, first),
                         "\":\" after a property, or \"#Id\" or \"{\" after an element");
}

static void check_order(struct parser *parser, const struct markup_node *child, bool is_at_root,
                        bool is_past_defines)
{
    struct tokens *tokens = &parser->tokens;
    if (is_at_root && child->kind == MARKUP_PROPERTY)
        tokens_fail(tokens, child->position,
                    "the property %.*s is outside every element; is there a \"}\" too many above?",
                    TEXT_SHOWN(child->text));
    else if (!is_at_root && child->kind == MARKUP_IMPORT)
        tokens_report(tokens, SEVERITY_ERROR, child->position,
                      "an import cannot be inside an element; move it to the top of the file");
    else if (!is_at_root && child->kind == MARKUP_DEFINE && is_past_defines)
        tokens_report(tokens, SEVERITY_ERROR, child->position,
                      "@%.*s is defined after a property or a child; move it up, to follow the "
                      "\"{\"",
                      TEXT_SHOWN(child->text));
}

static void parse_children(struct parser *parser, struct markup_node *parent)
{
    struct tokens *tokens = &parser->tokens;
    bool is_at_root = parent->kind == MARKUP_ROOT;
    bool is_past_defines = false;
    struct markup_node **end = &parent->first;
    while (tokens->token.kind != TOKEN_END && !tokens_at(tokens, "}")) {
        if (tokens_at(tokens, ";")) {
            tokens_report(tokens, SEVERITY_ERROR, tokens->token.position,
                          "only a value or a template ends in \";\"; remove this one");
            tokens_take(tokens);
            continue;
        }
        struct markup_node *child = *end = parse_child(parser, is_at_root);
        if (!child)
            return;
        check_order(parser, child, is_at_root, is_past_defines);
        if (child->kind >= MARKUP_IMPORT)
            index_child(parser, child->kind == MARKUP_IMPORT ? parser->markup->root : parent,
                        child);
        is_past_defines =
            is_past_defines || (child->kind != MARKUP_DEFINE && child->kind != MARKUP_IMPORT);
        end = &child->next;
    }
}

/* Bytes that are not UTF-8 are left as they are: in a string or a comment they stop nothing. */
static struct blob *decode_text(struct document *document, struct text bytes)
{
    struct unicode_text unicode = { 0 };
    encoding_decode(bytes, &unicode);
    struct text text =
        unicode.converted.data ? unicode.text : text_between(unicode.text.data, text_end(bytes));
    if (unicode.converted.data)
        decoder_report(document, PROBLEM_ENCODING, (struct position){ 1, 1 },
                       "the client may not read UTF-16 or UTF-32; save the file as UTF-8")
            ->severity = SEVERITY_WARNING;
    struct blob *source = blob_new(text);
    buffer_clear(&unicode.converted);
    return source;
}

void markup_decode(struct document *document, const struct ruleset *rules, struct text bytes)
{
    (void)rules;
    struct parser parser = { .markup = shared_new(sizeof *parser.markup, markup_clear) };
    struct tokens *tokens = &parser.tokens;
    parser.markup->source = decode_text(document, bytes.data ? bytes : TEXT(""));
    tokens_start(tokens, document, blob_text(parser.markup->source));
    struct markup_node *root =
        node_new(&parser, MARKUP_ROOT, (struct token){ .position = { 1, 1 } });
    parser.markup->root = root;
    parse_children(&parser, root);
    if (tokens_at(tokens, "}"))
        tokens_fail(tokens, tokens->token.position,
                    "this \"}\" closes nothing; remove it, or one that comes too early above");
    if (tokens->has_failed)
        shared_unref(parser.markup);
    else
        document->content = parser.markup;
}
