"""Drives the dashboard in Chromium."""

import os
import shutil

from harness import wait_for
from selenium import webdriver
from selenium.common.exceptions import NoSuchElementException, StaleElementReferenceException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --disable-dev-shm-usage --no-proxy-server
    --window-size=1280,900 --ignore-certificate-errors""".split()


class Browser:
    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        options.ignore_local_proxy_environment_variables()
        service = Service(shutil.which("chromedriver"))
        self.driver = webdriver.Chrome(service=service, options=options)

    def open(self, url, view=""):
        self.driver.get(url + (view and f"#/{view}"))

    def run(self, script, *args):
        return self.driver.execute_script(script, *args)

    def until(self, condition):
        def attempt():
            try:
                return condition()
            except (NoSuchElementException, StaleElementReferenceException):
                return None

        try:
            return wait_for(attempt)
        except AssertionError:
            raise AssertionError(f"gave up on this page:\n{self.text('body')}") from None

    def find(self, selector):
        return self.until(lambda: self.driver.find_element(By.CSS_SELECTOR, selector))

    def each(self, selector, attribute):
        script = "return [...document.querySelectorAll(arguments[0])]"
        return self.run(f"{script}.map(e => e.getAttribute(arguments[1]))", selector, attribute)

    def text(self, selector="main"):
        return self.run("return document.querySelector(arguments[0])?.innerText ?? ''", selector)

    def expect(self, words, selector="main"):
        self.until(lambda: words in self.text(selector))

    def press(self, label, within="main"):
        path = f"//{within}//*[self::button or self::a][.='{label}']"
        self.until(lambda: self.driver.find_element(By.XPATH, path).click() or True)

    def fill(self, name, value):
        field = self.find(f"[name={name}]:enabled")
        if field.tag_name == "select":
            return Select(field).select_by_value(value)
        if field.get_attribute("type") != "file":
            field.clear()
        field.send_keys(str(value))

    def complaints(self):
        """The console's errors and warnings since the last call."""
        log = self.driver.get_log("browser")
        return [entry["message"] for entry in log if entry["level"] in ("SEVERE", "WARNING")]

    def emulate(self, width, scheme="light", height=900):
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
