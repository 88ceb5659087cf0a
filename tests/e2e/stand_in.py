"""A stand-in for the daemon, for showing a client what the real one cannot be made to do."""
import socketserver
import threading


def bulk(data):
    return b"$-1\r\n" if data is None else b"$%d\r\n%s\r\n" % (len(data), data)


class StandIn(socketserver.ThreadingUnixStreamServer):
    """Answers each command with `answer(words)`, or not at all if that is None."""
    daemon_threads = True

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            try:
                while head := self.rfile.readline():
                    words = [self.rfile.readline() and self.rfile.readline().decode().strip()
                             for _ in range(int(head[1:]))]
                    self.wfile.write(self.server.answer(words) or b"")
            except ConnectionError:
                pass

    def __init__(self, path, answer):
        super().__init__(str(path), self.Handler)
        self.answer = answer
        threading.Thread(target=self.serve_forever, args=[0.01]).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
