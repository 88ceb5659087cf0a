"""Debian's headless Chromium, and a browser's tab that waits for what it is asked about."""
import os
import shutil

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException, TimeoutException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import WebDriverWait

from harness import PATIENCE

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage", "--window-size=1280,1000",
         "--mute-audio", "--autoplay-policy=no-user-gesture-required"]

TOKEN = "sesame"
SETTINGS = "token_file: token\nremoval_grace_ms: 0\n"
ON_TOP = "[base, {path: mine, writable: true, after_mods: true}]"
SLATE = '{"Hard": 1} // soft'

in_both_browsers = pytest.mark.parametrize("tab", ["chromium", "firefox"], indirect=True)


def start_chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    # As root, Chromium does not start with its sandbox.
    for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


def field(name):
    """The selector of a field's value on an asset's page."""
    return f'[data-field="{name}"] .value'


class Tab:
    def __init__(self, driver):
        self.driver = driver

    def open(self, daemon, path="/"):
        self.driver.get(f"http://127.0.0.1:{daemon.http_port}{path}")
        self.find("#page[aria-busy=false]")

    def open_with_token(self, daemon, path):
        """As for a user who has given it before."""
        self.driver.get(f"http://127.0.0.1:{daemon.http_port}/console/icon.svg")
        self.run("sessionStorage.token = arguments[0]", TOKEN)
        self.open(daemon, path)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def until(self, condition):
        try:
            return WebDriverWait(self.driver, PATIENCE, 0.02, [StaleElementReferenceException]).until(
                lambda _: condition())
        except TimeoutException:
            raise AssertionError(f"waited in vain at {self.path}, which says:\n{self.texts('body')[0]}") from None

    @property
    def path(self):
        return self.run("return location.pathname + location.search")

    def texts(self, selector):
        return self.run("return [...document.querySelectorAll(arguments[0])].map((e) => e.value || e.innerText)",
                        selector)

    def shows(self, selector, text=""):
        self.until(lambda: any(text in found for found in self.texts(selector)))

    def lists(self, selector, texts):
        self.until(lambda: self.texts(selector) == texts)

    def lacks(self, selector):
        self.lists(selector, [])

    def find(self, selector, text=""):
        return self.until(lambda: self.run(
            "return [...document.querySelectorAll(arguments[0])].find((e) => e.textContent.includes(arguments[1]))",
            selector, text))

    def click(self, selector, text=""):
        def attempt():
            element = self.find(selector, text)
            # The driver would scroll it under the bar.
            self.run("arguments[0].scrollIntoView({block: 'center'})", element)
            element.click()
            return True
        self.until(attempt)

    def press(self, *keys):
        self.driver.switch_to.active_element.send_keys(*keys)

    def fill(self, selector, text):
        element = self.find(selector)
        element.send_keys(Keys.CONTROL, "a")
        element.send_keys(text.replace("\n", Keys.ENTER))

    def choose(self, selector, text=""):
        """By keyboard."""
        self.until(lambda: self.find(selector, text).send_keys(Keys.ENTER) or True)

    def rewrite(self, text):
        """The editor's text, and then waits for its preview."""
        self.fill("#source", text)
        self.find(".trial[aria-busy=false]")

    def has_focus(self, selector, text=""):
        self.shows(f"{selector}:focus", text)

    def complaints(self):
        """What the browser has logged, but for failed requests, which some tests bring about."""
        return [entry["message"] for entry in self.driver.get_log("browser")
                if entry["level"] in ("SEVERE", "WARNING")
                and (entry["source"] != "network" or "/console/" in entry["message"])]
