/* bridge PIPE: leads each connection to a port of loopback on to a named pipe, which no Linux
 * program can open. It prints the port. */
#include "codecs/base/heap.h"

#include <stdio.h>
#include <uv.h>

enum {
    PIECE_BYTES = 64 << 10,
    BACKLOG = 1024,
};

struct side {
    union {
        uv_handle_t handle;
        uv_stream_t stream;
        uv_tcp_t tcp;
        uv_pipe_t pipe;
    };
    struct side *other;
    uv_write_t write;
    char piece[PIECE_BYTES];
};

static const char *pipe_name;

/* Their memory goes with the process. */
static void close_both(struct side *side)
{
    if (uv_is_closing(&side->handle))
        return;
    uv_close(&side->handle, NULL);
    uv_close(&side->other->handle, NULL);
}

static void lend_piece(uv_handle_t *handle, size_t suggested, uv_buf_t *room)
{
    (void)suggested;
    *room = uv_buf_init(((struct side *)handle)->piece, PIECE_BYTES);
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *bytes);

static void on_written(uv_write_t *write, int status)
{
    struct side *source = ((struct side *)write->handle)->other;
    if (status < 0)
        close_both(source);
    else if (!uv_is_closing(&source->handle))
        uv_read_start(&source->stream, lend_piece, on_read);
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *bytes)
{
    struct side *side = (struct side *)stream;
    if (!count)
        return;
    uv_buf_t piece = uv_buf_init(bytes->base, (unsigned)count);
    uv_read_stop(stream);
    if (count < 0 || uv_write(&side->write, &side->other->stream, &piece, 1, on_written) < 0)
        close_both(side);
}

static void on_pipe_open(uv_connect_t *request, int status)
{
    struct side *side = (struct side *)request->handle;
    free(request);
    if (status < 0) {
        close_both(side);
        return;
    }
    uv_read_start(&side->stream, lend_piece, on_read);
    uv_read_start(&side->other->stream, lend_piece, on_read);
}

static void on_connection(uv_stream_t *server, int status)
{
    (void)status;
    struct side *sides = xcalloc(2, sizeof *sides);
    sides[0].other = &sides[1];
    sides[1].other = &sides[0];
    uv_tcp_init(server->loop, &sides[0].tcp);
    uv_pipe_init(server->loop, &sides[1].pipe, 0);
    uv_accept(server, &sides[0].stream);
    uv_tcp_nodelay(&sides[0].tcp, 1);
    uv_pipe_connect(xmalloc(sizeof(uv_connect_t)), &sides[1].pipe, pipe_name, on_pipe_open);
}

int main(int count, char **words)
{
    uv_tcp_t server;
    struct sockaddr_in address;
    pipe_name = words[count - 1];
    if (uv_tcp_init(uv_default_loop(), &server) || uv_ip4_addr("127.0.0.1", 0, &address) ||
        uv_tcp_bind(&server, (struct sockaddr *)&address, 0) ||
        uv_listen((uv_stream_t *)&server, BACKLOG, on_connection) ||
        uv_tcp_getsockname(&server, (struct sockaddr *)&address, &(int){ sizeof address }))
        return 1;
    printf("%d\n", ntohs(address.sin_port));
    fflush(stdout);
    return uv_run(uv_default_loop(), UV_RUN_DEFAULT);
}
