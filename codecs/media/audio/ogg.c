/* An Ogg file is a chain of one or more links that play in turn. Each link is a run of pages.
 * libsndfile measures only the first link, and only if nothing but pages follows, so it is given
 * one link at a time. */
#include "codecs/base/list.h"
#include "codecs/media/audio/sound.h"
#include "codecs/media/binary.h"

#include <ogg/ogg.h>

enum {
    PIECE_BYTES = 1 << 16,
    MAX_LINKS = 1000,
};

typedef LIST(struct text) link_list;

struct pages {
    ogg_sync_state sync;
    struct text unfed;
    const char *at; /* Just past what libogg has dealt with. */
};

/* The next page whose checksum is right, as a part of the file, or none. */
static struct text next_page(struct pages *pages, ogg_page *page)
{
    for (;;) {
        long step = ogg_sync_pageseek(&pages->sync, page);
        pages->at += labs(step);
        if (step > 0)
            return text_between(pages->at - step, pages->at);
        if (step < 0)
            continue;
        struct text piece = binary_take_up_to(&pages->unfed, PIECE_BYTES);
        if (!piece.length)
            return NO_TEXT;
        char *room = ogg_sync_buffer(&pages->sync, (long)piece.length);
        if (!room)
            out_of_memory();
        memcpy(room, piece.data, piece.length);
        ogg_sync_wrote(&pages->sync, (long)piece.length);
    }
}

/* Returns whether the last page ends its stream. A link opens with the first page of each of its
 * streams, and what lies between links, such as a tag, belongs to neither. */
static bool find_links(struct text bytes, link_list *links)
{
    struct pages pages = { .unfed = bytes, .at = bytes.data };
    ogg_sync_init(&pages.sync);
    ogg_page page;
    bool is_opening = false;
    bool has_ended = false;
    for (struct text found; links->count <= MAX_LINKS && (found = next_page(&pages, &page)).data;) {
        if (!links->count || (ogg_page_bos(&page) && !is_opening))
            list_add(links, found);
        struct text *link = &links->items[links->count - 1];
        *link = text_between(link->data, text_end(found));
        is_opening = ogg_page_bos(&page);
        has_ended = ogg_page_eos(&page);
    }
    ogg_sync_clear(&pages.sync);
    return has_ended;
}

/* A recording may stop after any page, but not inside one. */
static bool is_cut_short(struct text bytes, const link_list *links, bool has_ended)
{
    if (!links->count)
        return true;
    struct text tail = text_between(text_end(links->items[links->count - 1]), text_end(bytes));
    return has_ended ? binary_has(tail, 0, "OggS") : binary_has(tail, 0, "O");
}

static bool read_link(struct text link, struct sound *sound, struct error *error)
{
    /* The first packet follows a header of 27 bytes, and its own length. */
    if (binary_has(link, 28, "\177FLAC"))
        return error_set(error, "FLAC in Ogg is not supported; save it as Vorbis or Opus");
    return sound_read_headers(link, sound, error);
}

static bool add_link(struct text link, size_t number, struct sound *sound, struct error *error)
{
    struct sound next = { 0 };
    if (!read_link(link, &next, error))
        return error_set(error, "part %zu of the chained Ogg: %s", number, error->message);
    if (next.rate != sound->rate || next.channels != sound->channels)
        return error_set(error, "a chained Ogg that changes its rate or channels is not supported");
    return !__builtin_add_overflow(sound->frames, next.frames, &sound->frames) ||
           error_set(error, "the length of the chained Ogg is damaged");
}

static bool read_links(const link_list *links, struct sound *sound, struct error *error)
{
    if (!read_link(links->items[0], sound, error))
        return false;
    bool ok = links->count <= MAX_LINKS ||
              error_set(error, "limit: the chained Ogg has more than %d parts", MAX_LINKS);
    for (size_t i = 1; ok && i < links->count; i++)
        ok = add_link(links->items[i], i + 1, sound, error);
    sound->is_mixed = !ok;
    return ok;
}

bool sound_read_ogg(struct text bytes, struct sound *sound, struct error *error)
{
    link_list links = { 0 };
    bool has_ended = find_links(bytes, &links);
    bool ok = links.count <= MAX_LINKS && is_cut_short(bytes, &links, has_ended)
                  ? error_set(error, "the Ogg is cut short or damaged, so its length is unknown")
                  : read_links(&links, sound, error);
    list_clear(&links);
    return ok;
}
