"""Debian's headless Firefox under Selenium. Debian has no geckodriver, so this sends Selenium's commands straight to
Firefox's own port for them, Marionette."""
import json
import os
import shutil
import socket
import subprocess

from selenium import webdriver

from harness import PATIENCE, poll_until

COMMANDS = {
    "newSession": "NewSession", "get": "Navigate", "refresh": "Refresh", "goBack": "Back", "goForward": "Forward",
    "w3cExecuteScript": "ExecuteScript", "w3cExecuteScriptAsync": "ExecuteAsyncScript",
    "w3cGetActiveElement": "GetActiveElement", "clickElement": "ElementClick", "sendKeysToElement": "ElementSendKeys",
    "actions": "PerformActions", "newWindow": "NewWindow", "switchToWindow": "SwitchToWindow", "close": "CloseWindow",
    "w3cGetCurrentWindowHandle": "GetWindowHandle", "w3cGetWindowHandles": "GetWindowHandles",
    "w3cGetAlertText": "GetAlertText", "w3cAcceptAlert": "AcceptAlert", "screenshot": "TakeScreenshot",
}
# With port 0, it takes a free one and writes that into the profile.
PREFERENCES = {"marionette.port": 0, "network.captive-portal-service.enabled": False,
               "network.connectivity-service.enabled": False, "network.dns.disabled": True}


class Marionette:
    def __init__(self, profile):
        (profile / "user.js").write_text("".join(
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items()))
        self.process = subprocess.Popen(
            [shutil.which("firefox-esr"), "--headless", "--marionette", "--no-remote", "--profile", profile,
             "--window-size", "1280,1000"],
            env={**os.environ, "HOME": str(profile)}, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        note = profile / "MarionetteActivePort"
        port = poll_until(lambda: note.exists() and note.read_text(), bool, 0.05)
        self.file = socket.create_connection(("127.0.0.1", int(port)), 2 * PATIENCE).makefile("rwb")
        self.read()

    def read(self):
        length = b""
        while (byte := self.file.read(1)) != b":":
            assert byte, "Firefox has ended"
            length += byte
        return json.loads(self.file.read(int(length)))

    def execute(self, command, parameters):
        if command == "quit":
            return None
        message = json.dumps([0, 1, f"WebDriver:{COMMANDS[command]}",
                              {} if command == "newSession" else parameters]).encode()
        self.file.write(b"%d:%s" % (len(message), message))
        self.file.flush()
        _, _, error, result = self.read()
        if error:
            return {"status": error["error"], "value": error}
        return result if isinstance(result, dict) and list(result) == ["value"] else {"value": result}

    def close(self):
        self.file.close()
        self.process.terminate()
        self.process.wait(PATIENCE)


def start_firefox(profile):
    driver = webdriver.Remote(Marionette(profile), options=webdriver.FirefoxOptions())
    # Or Selenium would try to upload any typed text that names a file.
    driver._is_remote = False
    return driver
