"""HTTP, for the tests of the routes and of the console."""
import http.client
import json
import socket

from harness import PATIENCE

LISTEN = ["unix:s", "http:127.0.0.1:0"]
TOKEN = {"Authorization": "Bearer sesame"}


class Web:
    """One connection, kept alive."""

    def __init__(self, daemon):
        self.connection = http.client.HTTPConnection("127.0.0.1", daemon.http_port, timeout=PATIENCE)

    def open(self, path, method="GET", body=None, headers=()):
        body = body if body is None or isinstance(body, (str, bytes)) else json.dumps(body)
        self.connection.request(method, path, body, dict(headers))
        return self.connection.getresponse()

    def send(self, *arguments, **options):
        response = self.open(*arguments, **options)
        response.body = response.read()
        return response

    def json(self, *arguments, **options):
        response = self.send(*arguments, **options)
        assert (response.status, response.headers["Content-Type"]) == (200, "application/json"), response.body
        return json.loads(response.body)

    def status(self, *arguments, **options):
        return self.send(*arguments, **options).status

    def close(self):
        self.connection.close()


def connect(daemon):
    return socket.create_connection(("127.0.0.1", daemon.http_port), PATIENCE)


def exchange(daemon, request):
    """All that the daemon sends until it closes the connection."""
    with connect(daemon) as raw, raw.makefile("rb") as file:
        raw.sendall(request)
        return file.read()


def next_event(stream):
    """Its fields, with the data as JSON."""
    fields = {}
    while (line := stream.readline().decode()) != "\n":
        assert line, "the stream has ended"
        name, _, value = line.rstrip("\n").partition(": ")
        fields[name] = json.loads(value) if name == "data" else value
    return fields
