"""The socket unit, and the package's scripts that bring it to a service that is already set up."""
import os
import re

import pytest
from harness import ROOT, output_of as run

PACKAGING = ROOT / "packaging"
SHIPPED = (PACKAGING / "assetd.yaml").read_text()
MASK = "etc/systemd/system/assetd.socket"
DROP_IN = "etc/systemd/system/assetd.service.d/override.conf"
CONFIG = "etc/assetd/assetd.yaml"


def test_it_holds_exactly_the_addresses_of_the_shipped_configuration():
    held = re.findall(r"^ListenStream=(.*)", (PACKAGING / "assetd.socket").read_text(), re.M)
    assert held and held == re.findall(r"^  - (?:unix|tcp|http):(.*)", SHIPPED, re.M)


def run_script(root, name, action):
    return run("sh", PACKAGING / f"debian/assetd.{name}", action, env={**os.environ, "DPKG_ROOT": str(root)})


@pytest.mark.parametrize("files, is_masked", [
    ({}, False),
    ({CONFIG: SHIPPED + "ledger_id: 1\n# socket_mode: 0600\n", DROP_IN: "[Service]\nReadWritePaths=/srv\n"}, False),
    ({CONFIG: SHIPPED.replace("  - tcp", "#  - tcp")}, True),
    ({CONFIG: SHIPPED.replace("127.0.0.1", "0.0.0.0")}, True),
    ({CONFIG: SHIPPED + "socket_mode: 0600\n"}, True),
    ({DROP_IN: "[Service]\nGroup=games\n"}, True),
    ({CONFIG: SHIPPED + "socket_mode: 0600\n", "lib/systemd/system/assetd.socket": ""}, False),
], ids=["as shipped", "other edits", "a closed port", "other addresses", "mode", "group", "a later upgrade"])
def test_the_upgrade_that_brings_it_does_not_change_who_can_connect(tmp_path, files, is_masked):
    for path, text in {CONFIG: SHIPPED, **files}.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)
    assert run_script(tmp_path, "preinst", "install") == ""
    assert ("masked" in run_script(tmp_path, "preinst", "upgrade")) == is_masked
    run_script(tmp_path, "postrm", "upgrade")
    assert (os.path.realpath(tmp_path / MASK) == "/dev/null") == is_masked
    run_script(tmp_path, "postrm", "purge")
    assert not os.path.lexists(tmp_path / MASK)
