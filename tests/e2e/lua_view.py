"""The Lua client's live view in a process of its own."""
import json
import os

from harness import ROOT
from probes import LineProbe

CLIENT = ROOT / "clients/lua"
STORIES = ROOT / "tests/clients/lua"
ENVIRONMENT = {**os.environ, "LUA_PATH": f"{CLIENT}/?.lua;{STORIES}/?.lua;;"}
RUNTIMES = ["lua5.4", "luajit", "lua5.1"]


class ViewProbe(LineProbe):
    """`address` is HOST:PORT or unix:PATH. With http://HOST:PORT, the client runs in a sandbox."""

    def __init__(self, address, store, keep=None, runtime="luajit", **options):
        if address.startswith("http:"):
            options["url"] = address
        else:
            options["address"] = address if address.startswith("unix:") else f"tcp:{address}"
        if keep:
            options["keep"] = str(keep)
        super().__init__([runtime, STORIES / "view_probe.lua", CLIENT, json.dumps({"store": store, **options})],
                         ENVIRONMENT)
