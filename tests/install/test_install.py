"""The program installed outside the checkout: from a clone, and from the Debian package."""
import os
import re
import shutil
import tempfile
from pathlib import Path

import harness
import pytest
from harness import ROOT, SHARED, Game, output_of as run

NOBODY = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}


@pytest.fixture(scope="module")
def folder():
    with tempfile.TemporaryDirectory(prefix="assetd") as name:
        os.chmod(name, 0o755)
        yield Path(name)


@pytest.fixture(scope="module")
def url(folder):
    """Of a repository that has this tree as it would be committed."""
    git = ["git", f"--git-dir={folder}/origin.git", "-c", "user.name=test", "-c", "user.email=test@localhost"]
    run(*git, "init", "-q", "--bare")
    run(*git, f"--work-tree={ROOT}", "add", "-A", cwd=ROOT)
    run(*git, f"--work-tree={ROOT}", "commit", "-q", "--no-gpg-sign", "--no-verify", "-m", "The tree", cwd=ROOT)
    return (folder / "origin.git").as_uri()


@pytest.fixture(scope="module")
def package(folder, url):
    run("git", "clone", "-q", url, folder / "source")
    built = folder / "source" / run("scripts/package", cwd=folder / "source").strip()
    run("dpkg-deb", "--extract", built, folder / "deb")
    kept = shutil.move(built, folder)
    shutil.rmtree(folder / "source")
    return kept


@pytest.fixture(scope="module", params=["clone", "package"])
def prefix(request, folder, url):
    if request.param == "package":
        request.getfixturevalue("package")
        return folder / "deb/usr"
    run("git", "clone", "-q", url, folder / "clone")
    run("scripts/build", "build", f"--prefix={folder}/local", "-Dtests=false", cwd=folder / "clone")
    run("meson", "install", "-C", "build", cwd=folder / "clone")
    shutil.rmtree(folder / "clone")
    return folder / "local"


@pytest.mark.parametrize("mods", [ROOT / "examples/mods", SHARED / "data/mods"], ids=["example", "real"])
def test_it_serves_mods_as_an_ordinary_user_with_the_configuration_that_it_ships(prefix, folder, mods, monkeypatch):
    if not mods.is_dir():
        pytest.skip("the shared test data is absent")
    monkeypatch.setattr(harness, "ASSETD", str(prefix / "bin/assetd"))
    game = Game(Path(tempfile.mkdtemp(dir=folder)))
    game.folder.chmod(0o777)
    shutil.copytree(mods, game.folder / "installed")
    game.write("installed/Mine/manifest.json", {"Group": "T", "Name": "Mine"})
    game.write("installed/Mine/Server/Item/Items/Wand.json", {"MaxStack": 1})
    shipped = (prefix / "share/assetd/assetd.yaml").read_text()
    game.write("assetd.yaml", shipped.replace("/srv/assetd/mods", "installed").replace("/var/lib/assetd", "state"))
    daemon = game.serve(**NOBODY)
    try:
        assert Path(f"/proc/{daemon.process.pid}").stat().st_uid != 0
        assert len(daemon.packs()) > 2 and daemon.get("Item:Wand") == {"MaxStack": 1}
        game.write("installed/Mine/Server/Item/Items/Wand.json", {"MaxStack": 2})
        daemon.serves("Item:Wand", {"MaxStack": 2})
        texture = min(game.folder.glob("installed/*/Common/**/*.png")).as_posix().split("/Common/")[1]
        assert daemon.json("MEDIA.WAIT", daemon.ask("MEDIA.LOAD", texture, "PIXELS"))["bytes"] > 0
    finally:
        daemon.stop()


@pytest.mark.parametrize("pattern", [
    "include/assetd.h", "lib/**/libassetd.so.0", "lib/**/pkgconfig/assetd.pc", "lib/sysusers.d/assetd.conf",
    "share/man/man1/assetd.1*", "share/man/man5/assetd.yaml.5*", "share/man/man7/assetd-protocol.7*",
    "share/bash-completion/completions/assetd", "share/zsh/*/_assetd", "share/fish/*/assetd.fish",
    "share/doc/assetd/docs/sidecar.md",
])
def test_it_has_the_client_the_pages_and_the_completions(prefix, pattern):
    assert [file.stat().st_size > 0 for file in prefix.glob(pattern)] == [True]


def test_the_unit_starts_the_installed_program_and_is_hardened(folder, prefix):
    is_packaged = prefix.name == "usr"
    unit = (folder / "deb" if is_packaged else prefix) / "lib/systemd/system/assetd.service"
    assert f"ExecStart={'/usr' if is_packaged else prefix}/bin/assetd serve" in unit.read_text()
    # The threshold is of its exposure, in tenths: 0 to 100.
    run("systemd-analyze", "security", "--offline=true", "--threshold=20", unit)
    sockets = unit.with_suffix(".socket")
    assert sockets.is_file() and "\nWants=assetd.socket\n" in unit.read_text()
    if not is_packaged:
        assert run("systemd-analyze", "verify", "--man=no", unit, sockets) == ""


def test_an_upgrade_restarts_a_running_service_and_leaves_its_sockets_open(package):
    script = run("dpkg-deb", "--info", package, "postinst")
    assert re.findall(r"deb-systemd-invoke (.*) >", script) == ["try-restart 'assetd.service'"]


def test_the_package_keeps_its_configuration_and_passes_lintian(package):
    assert run("dpkg-deb", "--info", package, "conffiles") == "/etc/assetd/assetd.yaml\n"
    assert "libhiredis" in run("dpkg-deb", "--field", package, "Depends")
    # Unless DEBEMAIL gives one, the maintainer has no address.
    run("lintian", "--fail-on", "error,warning",
        "--suppress-tags", "bogus-mail-host,bogus-mail-host-in-debian-changelog", package)
