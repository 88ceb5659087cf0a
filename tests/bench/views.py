"""A whole store: the time for each client's view of it, and for FIND over it, beside the plain ways."""
import json
import os
import re
import sys
from contextlib import closing
from functools import partial
from importlib import import_module
from pathlib import Path
from statistics import median
from timeit import timeit
from typing import Any, Callable

from measures import in_turns, latency_during
from servers import Assetd
from world import World

CLIENTS = {"C": "c_view", "Java": "java_view", "LuaJIT": "lua_view"}
FILTERS: dict[str, Callable[[dict[str, Any]], bool]] = {
    "@.Hardness > 45": lambda value: value.get("Hardness", 0) > 45,
    "@.Gathering.Drops[?@.Quantity == 9]": lambda value: any(
        drop["Quantity"] == 9 for drop in value.get("Gathering", {}).get("Drops", [])),
    "search(@.Description, '(Ice ){3}')": lambda value: "Ice Ice Ice " in value.get("Description", ""),
}


def read_pages(assetd: Assetd) -> None:
    """Takes only `next` out of each page."""
    words: list[bytes] = []
    while True:
        page = assetd.client.execute_command("STORE.VALUES", "Block", *words)
        if not (words := re.findall(rb'"next":"(.*)"}$', page[-100:])):
            return


def read_by_mget(assetd: Assetd) -> dict[str, Any]:
    """As a plugin would with no view and no FIND."""
    addresses = assetd.client.keys("Block:*")
    return {address.decode().partition(":")[2]: json.loads(value) for start in range(0, len(addresses), 1000)
            for some in [addresses[start:start + 1000]] for address, value in zip(some, assetd.client.mget(some))}


def load_view(client: Any, assetd: Assetd, count: int) -> tuple[float, float]:
    with closing(client.ViewProbe(f"unix:{assetd.socket}", "Block")) as probe:
        loaded = probe.ask("load")
    if loaded["count"] != count:
        raise RuntimeError(f"{client.__name__} has {loaded['count']} of {count} assets")
    return loaded["ms"], loaded["longest_tick_ms"]


def measure_views(build: Path, assetd: Assetd, world: World, rounds: int, heading: Callable[..., None],
                  row: Callable[..., None]) -> None:
    # The probes are those of the tests, which these variables set up.
    os.environ["ASSETD"] = str(build / "assetd")
    os.environ["JAVA_AS_SHIPPED"] = "1"
    sys.path.append(str(Path(__file__).parents[1] / "e2e"))
    assetd.wait_until_idle()
    values = read_by_mget(assetd)
    plain, pages = in_turns(rounds, *(partial(timeit, partial(read, assetd), number=1)
                                      for read in (read_by_mget, read_pages)))
    heading(f"A view of {len(values):,} assets", "Client", "Until it is whole", "Times `KEYS` and `MGET` in Python",
            "Longest tick")
    row("`STORE.VALUES`, not parsed", f"{pages * 1e3:,.0f} ms", f"{pages / plain:.2f}", "")
    for name, module in CLIENTS.items():
        runs = [load_view(import_module(module), assetd, len(values)) for _ in range(rounds)]
        whole, tick = map(median, zip(*runs))
        row(name, f"{whole:,.0f} ms", f"{whole / 1e3 / plain:.2f}", f"{tick:.2f} ms")

    heading(f"`FIND` over {len(values):,} assets", "Filter", "Keys", "Time", "Times `KEYS` and `MGET` in Python",
            "Longest stall of lookups")
    for text, passes in FILTERS.items():
        find = partial(assetd.client.execute_command, "FIND", "Block", text)
        keys = {key.decode() for key in find()}
        if keys != {key for key, value in values.items() if passes(value)}:
            raise RuntimeError(f"{text} finds the wrong keys")
        seconds = median(timeit(find, number=1) for _ in range(rounds))
        stall = latency_during(build, assetd, world, partial(timeit, find, number=rounds)).longest_ms
        row(f"`{text}`", f"{len(keys):,}", f"{seconds * 1e3:,.1f} ms", f"{seconds / plain:.3f}", f"{stall:.2f} ms")
