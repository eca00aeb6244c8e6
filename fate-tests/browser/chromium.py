# SPDX-License-Identifier: LGPL-2.1-or-later

"""Drives one tab of headless Chromium through its debugging pipe, which needs no port or driver."""

import base64
import json
import os
import select
import subprocess
from pathlib import Path

PATIENCE = 120  # seconds, only so that a browser that hangs does not hang the tests

FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    "--no-sandbox",  # it has none as root, and opens only the tests' own pages
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-dev-shm-usage",
    "--disable-gpu",
    "--hide-scrollbars",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


class Chromium:
    def __init__(self, program, folder):
        # It reads commands from descriptor 3 and answers on 4.
        shell = 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1'
        self.process = subprocess.Popen(
            ["sh", "-c", shell, "sh", program, *FLAGS, f"--user-data-dir={folder}", "about:blank"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "XDG_CONFIG_HOME": str(folder), "XDG_CACHE_HOME": str(folder)},
        )
        self.unread = b""
        self.events = []
        self.last_id = 0
        self.address = {}
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.address = self.call("Target.attachToTarget", targetId=target, flatten=True)
        for domain in "Page", "Runtime", "Log", "Network":
            self.call(f"{domain}.enable")

    def close(self):
        self.process.stdin.close()
        try:
            self.process.wait(PATIENCE)
        finally:
            self.process.kill()

    def receive(self):
        while b"\0" not in self.unread:
            ready = select.select([self.process.stdout], [], [], PATIENCE)[0]
            more = ready and os.read(self.process.stdout.fileno(), 1 << 20)
            if not more:
                raise RuntimeError("Chromium does not answer")
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method, **params):
        self.last_id += 1
        command = {"id": self.last_id, "method": method, "params": params, **self.address}
        self.process.stdin.write(json.dumps(command).encode() + b"\0")
        self.process.stdin.flush()
        while (message := self.receive()).get("id") != self.last_id:
            pass
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']}")
        return message["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def open(self, path, width=1200, height=2000, scheme="light"):
        self.call(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=1,
            mobile=False,
        )
        self.call(
            "Emulation.setEmulatedMedia",
            features=[{"name": "prefers-color-scheme", "value": scheme}],
        )
        self.events = []
        self.call("Page.navigate", url=Path(path).resolve().as_uri())
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def evaluate(self, expression):
        answer = self.call(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        if "exceptionDetails" in answer:
            raise RuntimeError(f"{expression}: {answer['result'].get('description')}")
        return answer["result"].get("value")

    def each(self, selector, expression):
        """The expression's value for each `node` that matches."""
        nodes = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{nodes}.map(node => {expression})")

    def texts(self, selector):
        return self.each(selector, "node.textContent")

    def box(self, selector):
        return self.each(selector, "node.getBoundingClientRect().toJSON()")[0]

    def mouse(self, action, x, y):
        button = "none" if action == "Moved" else "left"
        self.call(
            "Input.dispatchMouseEvent", type=f"mouse{action}", x=x, y=y, button=button, clickCount=1
        )

    def click(self, selector):
        box = self.box(selector)
        for action in "Moved", "Pressed", "Released":
            self.mouse(action, box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def press(self, key):
        for action in "keyDown", "keyUp":
            self.call("Input.dispatchKeyEvent", type=action, key=key)

    def screenshot(self):
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])

    def faults(self):
        """Exceptions, complaints on the console, and requests for anything but the page."""
        requests = [params["request"]["url"] for params in self.seen("Network.requestWillBeSent")]
        return [
            *self.seen("Runtime.exceptionThrown"),
            *self.seen("Log.entryAdded"),
            *(url for url in requests[1:] if not url.startswith("data:")),
        ]
