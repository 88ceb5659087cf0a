/* files: prints all pages of a running daemon's FILE.LIST. */
#include "codecs/json/scan.h"
#include "codecs/json/write.h"
#include "server/cli/asking.h"
#include "server/cli/forms.h"
#include "server/cli/output.h"

struct file_listing {
    struct buffer out;
    size_t count;
    size_t unreadable_count;
};

static void write_for_people(struct buffer *out, struct text file)
{
    struct text size = member(file, "size");
    if (size.data) {
        write_plain(out, member(file, "sha256"));
        buffer_format(out, " %10.*s  ", TEXT_SHOWN(size));
    } else {
        buffer_format(out, "%-77s", "unreadable");
    }
    write_form(out, size.data ? "%path  (%pack)\n" : "%path  (%pack: %error)\n", file);
}

/* The revision is the first page's, so that a change in between shows as one that was missed. */
static void take_page(struct file_listing *listing, struct text page, bool as_json)
{
    if (as_json && !listing->out.length) {
        buffer_add_char(&listing->out, '{');
        json_put_json(&listing->out, "revision", json_member(page, TEXT("revision")));
        json_open(&listing->out, "files", '[');
    }
    for (struct json_cursor file = json_enter(json_member(page, TEXT("files")));
         json_step(&file);) {
        listing->count++;
        listing->unreadable_count += json_member(file.value, TEXT("error")).data != NULL;
        if (as_json)
            json_put_json(&listing->out, NULL, file.value);
        else
            write_for_people(&listing->out, file.value);
    }
    if (!as_json)
        output_write(&listing->out);
}

static enum exit_status ask_for_pages(const struct invocation *invocation, const char *prefix,
                                      struct file_listing *listing)
{
    struct remote remote = { 0 };
    enum exit_status status = EXIT_FINE;
    for (char *after = xstrdup(""); after;) {
        const char *words[] = {
            "FILE.LIST", "PREFIX", prefix, "AFTER", after, "COUNT", "1000", NULL
        };
        struct buffer page = { 0 };
        status = ask_remote_for_json(&remote, invocation, words, prefix, &page);
        string_replace(&after, NULL);
        if (status == EXIT_FINE) {
            take_page(listing, buffer_text(&page), invocation->json);
            after = json_string_copy(json_member(buffer_text(&page), TEXT("next")));
        }
        buffer_clear(&page);
    }
    remote_close(&remote);
    return status;
}

enum exit_status run_files(struct invocation *invocation)
{
    const char *prefix = invocation->operands.count ? invocation->operands.items[0] : "";
    struct file_listing listing = { 0 };
    enum exit_status status = ask_for_pages(invocation, prefix, &listing);
    if (status != EXIT_FINE) {
        buffer_clear(&listing.out);
        return status;
    }
    if (invocation->json)
        buffer_add_string(&listing.out, "]}\n");
    if (listing.unreadable_count)
        status = output_fail(EXIT_CONTENT, "%zu of %zu files cannot be read",
                             listing.unreadable_count, listing.count);
    else if (*prefix && !listing.count)
        status =
            output_fail(EXIT_CONTENT, "not found: no path under Common/ starts with %s", prefix);
    return output_finish(&listing.out, status);
}
