"""Runs the Windows program under Wine, for tests that were written for Linux."""
import re
import socket
import subprocess
import threading
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WINE = ROOT / "scripts/wine"
DRIVE_C = ROOT / "build/wine/drive_c"

# Files of tests, and starts of the names of tests, by why they are left out.
LEFT_OUT = {
    "it is about a part that is built or installed for Linux only": """
        test_bench.py test_c_client.py test_c_reader.py test_c_view.py test_inherited_sockets.py test_manual.py
        test_media_watch.py test_packaging.py test_service.py test_structure.py test_view_model.py test_vulkan.py""",
    "it is about another program, which would run on Linux": """
        test_java test_lua test_neovim.py
        test_configuration_adds_extensions_and_commands test_decoding_is_limited""",
    "it needs a file's name that Windows forbids": """
        test_a_file_name_that_is_not_utf8 test_a_listing_is_paged test_a_name_in_yaml_gets_the_quotes
        test_each_address_comes_once test_each_edit_gives_valid_json test_events_follow_commits
        test_init_starts_what_passes_check test_mods_of_any_names_pass test_no_starting_text_changes_a_value[
        test_putting_an_export_back_changes_no_value[its test_what_is_refused_leaves_the_file_alone""",
    "it needs a Unix socket, where Windows has a pipe": """
        test_a_client_that_reads_gets_any_amount test_a_long_pipeline_is_answered_even test_an_unusable_socket_path
        test_the_socket_file_is_guarded test_those_who_hang_up_are_dropped""",
    "it needs the signals, process numbers or limits of Linux": """
        test_a_second_daemon_on_the_state test_a_signal_leaves_all_or_nothing[15] test_clients_cannot_take_the_descr
        test_sighup_rescans test_the_server_ends_with_its_editor""",
    "it needs the modes, mounts or special files of Linux": """
        test_a_disk_that_is_really_full test_a_file_in_an_archive_is_shown_as_a_read_only
        test_a_file_that_does_not_read_back test_a_special_file_hangs_nothing""",
    "Windows lets nobody remove an open database": "test_one_that_is_lost_while_it_runs_begins_again[removed]",
    "Wine's heap keeps much of what is freed between live blocks": "test_after_the_last_release_memory_returns",
    "its 5,000 reloads take Wine over two minutes": "test_nothing_grows_over_many_reloads",
}


def reason_to_leave_out(item):
    for reason, starts in LEFT_OUT.items():
        if any(name.startswith(tuple(starts.split())) for name in (item.path.name, item.name)):
            return reason


def command(program, *arguments):
    return [str(WINE), str(ROOT / f"build/windows/{program}.exe"), *map(str, arguments)]


def windows_path(path):
    return f"Z:{path}".replace("/", "\\")


def pipe_name(socket_path):
    return "\\\\.\\pipe\\" + windows_path(socket_path)


def to_windows_uris(body):
    """As VS Code spells them."""
    return body.replace(f"file://{DRIVE_C}/".encode(), b"file:\0").replace(b"file:///", b"file:///z%3A/").replace(
        b"file:\0", b"file:///c%3A/")


def from_windows_uris(body):
    assert not re.search(rb"file:///(?![a-zA-Z]%3A/)", body), body
    body = re.sub(rb"file:///[cC]%3A/", f"file://{DRIVE_C}/".encode(), body)
    return re.sub(rb"file:///[zZ]%3A/", b"file:///", body)


def relay(source, sink):
    with suppress(OSError):
        while piece := source.recv(1 << 16):
            sink.sendall(piece)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_RDWR)
    source.close()


class Bridge:
    """A Unix socket at the path that the daemon was given, which leads to its named pipe."""

    def __init__(self, path):
        self.path = Path(path)
        self.process = subprocess.Popen(command("tests/bridge", pipe_name(self.path.resolve())), stdout=subprocess.PIPE)
        self.port = int(self.process.stdout.readline())
        self.path.unlink(missing_ok=True)
        self.listener = socket.socket(socket.AF_UNIX)
        self.listener.bind(path)
        self.listener.listen(1024)
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        with suppress(OSError):
            while True:
                near = self.listener.accept()[0]
                far = socket.create_connection(("127.0.0.1", self.port))
                far.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                for ends in (near, far), (far, near):
                    threading.Thread(target=relay, args=ends, daemon=True).start()

    def close(self):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()
        self.path.unlink(missing_ok=True)
        self.process.kill()
        self.process.communicate()
