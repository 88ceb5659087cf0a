#include "codecs/json/compare.h"

#include "codecs/base/hash.h"
#include "codecs/json/members.h"
#include "codecs/json/scan.h"

bool is_json_number(struct text value)
{
    return !text_is_empty(value) && (value.data[0] == '-' || ascii_is_digit(value.data[0]));
}

long double json_number(struct text value)
{
    int64_t integer;
    if (text_to_integer(value, &integer))
        return (long double)integer;
    char *digits = text_copy(value);
    double real = strtod(digits, NULL);
    free(digits);
    return real;
}

static bool objects_equivalent(struct text a, struct text b)
{
    json_entry_list entries = { 0 };
    struct json_members left = json_members_push(&entries, a);
    struct json_members right = json_members_push(&entries, b);
    bool is_same = left.count == right.count;
    for (size_t i = 0; is_same && i < left.count; i++)
        is_same =
            text_equal(json_members_at(left, i)->name, json_members_at(right, i)->name) &&
            json_equivalent(json_members_at(left, i)->value, json_members_at(right, i)->value);
    list_clear(&entries);
    return is_same;
}

bool json_equivalent(struct text a, struct text b)
{
    if (text_equal(a, b))
        return true;
    if (is_json_number(a) && is_json_number(b))
        return json_number(a) == json_number(b);
    if (is_json_object(a) && is_json_object(b))
        return objects_equivalent(a, b);
    if (!is_json_array(a) || !is_json_array(b))
        return false;
    struct json_cursor left = json_enter(a);
    struct json_cursor right = json_enter(b);
    while (json_step(&left))
        if (!json_step(&right) || !json_equivalent(left.value, right.value))
            return false;
    return !json_step(&right);
}

uint64_t json_hash(struct text value)
{
    if (is_json_number(value)) {
        /* Large integers share a double, and differ in what it leaves over. */
        long double number = json_number(value);
        double parts[] = { (double)number + 0.0, (double)(number - (double)number) + 0.0 };
        return hash_text((struct text){ (const char *)parts, sizeof parts }, 0);
    }
    if (!is_json_object(value) && !is_json_array(value))
        return hash_text(value, 0);
    uint64_t sum = is_json_object(value);
    uint64_t position = 0;
    for (struct json_cursor part = json_enter(value); json_step(&part); position += !part.in_object)
        sum += hash_text(part.name, json_hash(part.value) + position);
    return sum;
}
