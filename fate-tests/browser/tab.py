# SPDX-License-Identifier: LGPL-2.1-or-later

"""What the tests do with a page, on top of Selenium."""

import json
from pathlib import Path

from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select


class Tab:
    def __init__(self, driver):
        self.driver = driver

    def emulate(self, setting, **values):
        self.driver.execute_cdp_cmd(f"Emulation.{setting}", values)

    def open(self, path, width=1200, height=2000, scheme="light"):
        self.emulate(
            "setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=1,
            mobile=False,
        )
        self.emulate(
            "setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}]
        )
        self.faults()  # Reading the logs empties them.
        self.driver.get(Path(path).resolve().as_uri())

    def open_without_scripts(self, path):
        self.emulate("setScriptExecutionDisabled", value=True)
        try:
            self.open(path)
        finally:
            self.emulate("setScriptExecutionDisabled", value=False)

    def evaluate(self, expression):
        return self.driver.execute_script(f"return {expression}")

    def each(self, selector, expression):
        """Returns the JavaScript expression's value for each `node` that the selector matches."""
        nodes = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{nodes}.map(node => {expression})")

    def texts(self, selector):
        return self.each(selector, "node.textContent")

    def box(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector).rect

    def move_to(self, x, y):
        actions = ActionBuilder(self.driver, duration=0)
        actions.pointer_action.move_to_location(round(x), round(y))
        actions.perform()

    def actions(self):
        return ActionChains(self.driver, duration=0)

    def click(self, selector):
        element = self.driver.find_element(By.CSS_SELECTOR, selector)
        self.actions().click(element).perform()

    def choose(self, selector, text):
        Select(self.driver.find_element(By.CSS_SELECTOR, selector)).select_by_visible_text(text)

    def press_right_arrow(self):
        self.actions().send_keys(Keys.ARROW_RIGHT).perform()

    def faults(self):
        """Returns the console's messages, and the requests for anything but the page itself."""
        events = [
            json.loads(entry["message"])["message"] for entry in self.driver.get_log("performance")
        ]
        urls = [
            event["params"]["request"]["url"]
            for event in events
            if event["method"] == "Network.requestWillBeSent"
        ]
        foreign = [url for url in urls if not url.startswith(("data:", self.driver.current_url))]
        return self.driver.get_log("browser") + foreign
