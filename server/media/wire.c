#include "server/media/wire.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <time.h>

/* The length of the fields, then the kind. */
enum {
    HEADER_BYTES = 8,
    READ_BYTES = 64 << 10,
};

int64_t wire_now_ms(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (int64_t)time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

void wire_begin(struct wire *wire, enum message_kind kind)
{
    wire->out.length = 0;
    binary_add_u32(&wire->out, 0);
    binary_add_u32(&wire->out, kind);
}

void wire_add_optional(struct wire *wire, struct text bytes)
{
    binary_add_u32(&wire->out, bytes.data != NULL);
    binary_add_sized(&wire->out, bytes);
}

struct text wire_take_optional(struct text *fields)
{
    bool is_given = binary_take_u32(fields);
    struct text bytes = binary_take_sized(fields);
    return is_given ? bytes : NO_TEXT;
}

static int wait_for(const struct wire *wire, short event)
{
    struct pollfd watched[] = { { wire->socket, event, 0 }, { wire->cancel, POLLIN, 0 } };
    int64_t left = wire->deadline_ms - wire_now_ms();
    if (wire->deadline_ms && left <= 0)
        return ETIMEDOUT;
    poll(watched, COUNT_OF(watched), wire->deadline_ms ? (int)left : -1);
    return watched[1].revents ? ECANCELED : 0;
}

int wire_send(struct wire *wire)
{
    if (wire->out.length - HEADER_BYTES > UINT32_MAX)
        return EPIPE;
    memcpy(wire->out.data, &(uint32_t){ (uint32_t)(wire->out.length - HEADER_BYTES) },
           sizeof(uint32_t));
    int failure = 0;
    for (struct text rest = buffer_text(&wire->out); rest.length && !failure;) {
        ssize_t count = send(wire->socket, rest.data, rest.length, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (count >= 0)
            rest = text_from(rest, (size_t)count);
        else
            failure = errno == EAGAIN ? wait_for(wire, POLLOUT) : EPIPE;
    }
    return failure;
}

static int read_until(struct wire *wire, size_t length)
{
    int failure = 0;
    while (wire->in.length < length && !(failure = wait_for(wire, POLLIN))) {
        size_t room = length - wire->in.length > READ_BYTES ? length - wire->in.length : READ_BYTES;
        ssize_t count = recv(wire->socket, buffer_reserve(&wire->in, room), room, MSG_DONTWAIT);
        if (count == 0 || (count < 0 && errno != EAGAIN))
            return EPIPE;
        wire->in.length += count > 0 ? (size_t)count : 0;
    }
    return failure;
}

int wire_receive(struct wire *wire, size_t max_bytes, enum message_kind *kind, struct text *fields)
{
    buffer_drop_front(&wire->in, wire->taken);
    wire->taken = 0;
    int failure = read_until(wire, HEADER_BYTES);
    struct text header = buffer_text(&wire->in);
    size_t length = binary_take_u32(&header);
    *kind = binary_take_u32(&header);
    if (failure || (failure = length > max_bytes ? EPIPE : read_until(wire, HEADER_BYTES + length)))
        return failure;
    *fields = (struct text){ wire->in.data + HEADER_BYTES, length };
    wire->taken = HEADER_BYTES + length;
    return 0;
}

void wire_rest(struct wire *wire)
{
    buffer_clear(&wire->out);
    buffer_clear(&wire->in);
    wire->taken = 0;
}
