# SPDX-License-Identifier: LGPL-2.1-or-later

"""Runs `vmafx report`, and checks what it prints and what its page shows."""

import os
import subprocess
from pathlib import Path

PAGE = Path("report.html")
PLOT = ".timeline .plot"


def same(found, expected):
    if found != expected:
        raise AssertionError(f"found {found!r}, expected {expected!r}")


def holds(text, *parts):
    for part in parts:
        if part not in text:
            raise AssertionError(f"{part!r} is not in {text!r}")


def run(*arguments):
    command = [os.environ["VMAFX"], "report", *arguments]
    return subprocess.run(command, capture_output=True, check=False)


def make(*arguments):
    done = run(*arguments)
    same((done.returncode, done.stderr), (0, b""))
    return PAGE.read_bytes()


def refuse(arguments, *words):
    done = run(*arguments)
    same(done.returncode, 2)
    holds(done.stderr.decode(errors="replace"), *words)


def show(tab, *arguments, **looks):
    make(*arguments)
    tab.open(PAGE, **looks)
    same(tab.faults(), [])


def text(tab, selector):
    return "\n".join(tab.texts(selector))


def rows(tab, selector):
    return tab.each(f"{selector} tbody tr", "[...node.cells].map(cell => cell.textContent)")


def plot_x(tab, share):
    """In the first chart, at this share of the way through its frames."""
    left, right = 37, tab.box(PLOT)["width"] - 6  # beside labels that reach 100
    return left + share * (right - left)


def point(tab, action, share):
    box = tab.box(PLOT)
    tab.mouse(action, box["left"] + plot_x(tab, share), box["top"] + 60)


def tooltip(tab):
    return tab.texts("#tooltip:not([hidden]) :is(p, td)")
