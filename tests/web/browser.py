# SPDX-License-Identifier: MIT
"""A report in headless Chromium, opened from file:// and used as a person would use it."""

import base64
import json
import shutil
import subprocess
import zlib
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

TOP = Path(__file__).resolve().parents[2]
PATIENCE_S = 60

FLAGS = [
    "--headless",
    "--no-sandbox",  # It needs namespaces, which containers forbid.
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class Skip(Exception):
    """Raised by a test that cannot run here, with the reason."""


def run(*command, stdin=None):
    """Returns the output of a command, which must succeed."""
    done = subprocess.run(command, input=stdin, capture_output=True, timeout=180, check=False)
    assert done.returncode == 0, f"{command}: status {done.returncode}: {done.stderr.decode()}"
    return done.stdout


class Page:
    def __init__(self):
        options = webdriver.ChromeOptions()
        for flag in FLAGS:
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        # Given its driver, Selenium downloads none.
        service = Service(shutil.which("chromedriver"))
        self.driver = webdriver.Chrome(service=service, options=options)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.driver.quit()

    def reset(self):
        self.resize(1440, 900)
        self.prefer("light")
        self.errors()

    def resize(self, width, height):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def prefer(self, theme):
        features = [{"name": "prefers-color-scheme", "value": theme}]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def show(self, description, *options):
        """Opens the report on what make-recording makes of a description."""
        Path("pfmon.data").write_bytes(run("make-recording", stdin=description.encode()))
        self.report(*options)

    def report(self, *options):
        """Opens the report on pfmon.data."""
        run("pfmon", "report", "--format=html", "-o", "report.html", *options)
        self.open("report.html")

    def open(self, path):
        self.driver.get(Path(path).resolve().as_uri())
        state = self.wait(lambda: self.script("return document.body.dataset.state"))
        assert state == "ready", self.text("body")
        self.settle()

    def view(self, name, *options):
        """The rows of a view of pfmon.data, from --format=json."""
        output = run("pfmon", "report", f"--view={name}", "--format=json", *options)
        return json.loads(output)["rows"]

    def data(self):
        """The JSON that the open page carries."""
        return zlib.decompress(base64.b64decode(self.texts("#pfmon-report")[0]))

    def wait(self, condition):
        return WebDriverWait(self.driver, PATIENCE_S, 0.02).until(lambda _: condition())

    def settle(self):
        """Waits until the page has drawn what it was going to."""
        self.driver.execute_async_script(
            "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"
        )

    def script(self, code, *arguments):
        return self.driver.execute_script(code, *arguments)

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        code = "return [...document.querySelectorAll(arguments[0])].map(each => each.textContent)"
        return self.script(code, selector)

    def find(self, selector, text=""):
        """The first match that has the text in it."""
        texts = self.texts(selector)
        found = [each for each, has in zip(self.all(selector), texts) if text in has]
        assert found, f"no {selector} has {text!r}, among {texts}"
        return found[0]

    def text(self, selector):
        """What can be seen of the first match."""
        return self.find(selector).text

    def click(self, selector, text=""):
        self.find(selector, text).click()
        self.settle()

    def actions(self):
        return webdriver.ActionChains(self.driver, duration=0)

    def point(self, element, x, y):
        """Actions that begin at these pixels from an element's top left."""
        box = self.script("return arguments[0].getBoundingClientRect()", element)
        actions = self.actions()
        actions.w3c_actions.pointer_action.move_to_location(box["x"] + x, box["y"] + y)
        actions.w3c_actions.key_action.pause()
        return actions

    def click_at(self, element, x, y):
        self.point(element, x, y).click().perform()
        self.settle()

    def keys(self, *keys):
        self.actions().send_keys(*keys).perform()
        self.settle()

    def errors(self):
        """What the console has logged since the last call, breaches of the policy included."""
        return [entry["message"] for entry in self.driver.get_log("browser")]

    def screenshot(self, path):
        self.driver.save_screenshot(str(path))
