#!/usr/bin/python3
"""A generator: gives each block that is tagged Rock a slab, and keeps the slabs in step with the rocks.

Usage: slabs.py [SOCKET]. Run it beside scripts/run, then ask for Block:Granite_Slab.
"""
import json
import sys
import time
from typing import Any

import redis

PACK = "slabs"
Asset = dict[str, Any]


def is_rock(block: Asset) -> bool:
    return any(group == "Rock" or "Rock" in values for group, values in (block.get("Tags") or {}).items())


def slabs_of(key: str, block: Asset) -> dict[str, Asset]:
    """The slab inherits the rest, so only what is worked out here needs the generator."""
    if not is_rock(block):
        return {}
    return {f"Block:{key}_Slab": {"Parent": key, "Shape": "Slab", "Hardness": block.get("Hardness", 1) / 2}}


def generate(assets: "redis.Redis[bytes]") -> None:
    assets.execute_command("GENERATE.REGISTER", "Block", PACK)
    while batch_text := assets.execute_command("GENERATE.NEXT", PACK):
        batch = json.loads(batch_text)
        answer = {key: slabs_of(key, block) for key, block in batch["assets"].items()}
        try:
            assets.execute_command("GENERATE.REPLY", PACK, batch["batch"], json.dumps(answer))
        except redis.ResponseError as error:
            # Too late for that commit. The next batch has the whole store again.
            print(error, file=sys.stderr)


def main() -> None:
    socket = sys.argv[1] if len(sys.argv) > 1 else "examples/.assetd/assetd.sock"
    while True:
        try:
            generate(redis.Redis(unix_socket_path=socket, single_connection_client=True))
            return  # Another copy of this plugin has taken over.
        except redis.ConnectionError:
            time.sleep(0.2)  # The daemon is restarting, and will need the slabs again.


if __name__ == "__main__":
    main()
