# SPDX-License-Identifier: LGPL-2.1-or-later

"""Runs `vmafx report`, and checks what it prints and what its page shows."""

import os
import subprocess
from pathlib import Path

PAGE = Path("report.html")
PLOT = ".timeline .plot"


def holds(text, *parts):
    for part in parts:
        assert part in text


def run(*arguments):
    command = [os.environ["VMAFX"], "report", *arguments]
    return subprocess.run(command, capture_output=True, check=False)


def make(*arguments):
    done = run(*arguments)
    assert (done.returncode, done.stderr) == (0, b"")
    return PAGE.read_bytes()


def refuse(arguments, *words):
    done = run(*arguments)
    assert done.returncode == 2
    holds(done.stderr.decode(errors="replace"), *words)


def show(tab, *arguments, **looks):
    make(*arguments)
    tab.open(PAGE, **looks)
    assert tab.faults() == []


def text(tab, selector):
    return "\n".join(tab.texts(selector))


def rows(tab, selector):
    return tab.each(f"{selector} tbody tr", "[...node.cells].map(cell => cell.textContent)")


def plot_x(tab, share):
    """Returns the x in the first chart that lies at this share of its frames."""
    left, right = 37, tab.box(PLOT)["width"] - 6  # The margin holds labels of up to 100.
    return left + share * (right - left)


def point(tab, share):
    box = tab.box(PLOT)
    tab.move_to(box["x"] + plot_x(tab, share), box["y"] + 60)


def drag(tab, start, end):
    point(tab, start)
    tab.actions().click_and_hold().perform()
    point(tab, end)
    tab.actions().release().perform()


def tooltip(tab):
    return tab.texts("#tooltip:not([hidden]) :is(p, td)")
