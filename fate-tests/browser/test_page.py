# SPDX-License-Identifier: LGPL-2.1-or-later

"""The page as a whole: it loads nothing, runs no name, and fits any screen."""

import json
import os
from pathlib import Path

from checks import PLOT, holds, rows, show, text
from logs import OLD_LADDER, gate, libvmaf_log, save, save_ladder, vmafx_log


def test_names_are_only_ever_text(tab):
    for name in [
        "</script><script>window.ran=1</script>",
        "<img src=x onerror=window.ran=1>",
        "<!--<script>",
        "\"'`&amp;\\ {{data}} ${1} %s \u2028\u202e",
        "__proto__",
    ]:
        log = vmafx_log(
            [90, 80],
            1e6,
            reference=name,
            rendition=name,
            warnings=[name],
            gates=[gate(name, 1, 2, False)],
            models=[{"name": name, "source": name}],
        )
        for frame in log["frames"]:
            frame["metrics"] = {name: 85}
        log["vmafx"]["adjustments"] = [{"code": name, "text": name}]
        show(tab, "--ladder", name, save("a.json", log), "--ladder", "b", "a.json", "--title", name)
        tab.click(".rung")
        holds(text(tab, "#tooltip"), name)
        tab.click(PLOT)
        for part in "#failed-gates code", ".subject", "#warnings", "h3", "#tooltip", "#details":
            holds(text(tab, part), name)
        assert tab.evaluate("[document.scripts.length, document.images.length, !window.ran]") == [
            2,
            0,
            1,
        ]
        assert tab.faults() == []

    log = json.dumps(libvmaf_log([90], "m?")).encode().replace(b"?", b"\xff")
    show(tab, save(os.fsdecode(b"caf\xe9.json"), log))
    assert rows(tab, "#renditions")[0][0] == "caf\ufffd"
    holds(text(tab, "#timelines h2"), "m\ufffd")


def test_the_page_fits_a_phone_in_light_and_dark(tab):
    name = "W" * 10000
    log = vmafx_log([50, 60], 5e6, rendition=name, warnings=[name], gates=[gate(name, 1, 2, False)])
    logs = *save_ladder("old", OLD_LADDER), *save_ladder("new", OLD_LADDER), save("new/w.json", log)
    for scheme, is_bright in ("light", True), ("dark", False):
        show(tab, *logs, width=360, scheme=scheme)
        assert tab.evaluate("document.documentElement.scrollWidth") == 360
        red = tab.each("body", "parseInt(getComputedStyle(node).backgroundColor.slice(4))")[0]
        assert (red > 128) == is_bright


def test_the_page_may_load_nothing(tab):
    show(tab, save("a.json", libvmaf_log([90])))
    Path("more.css").write_text("body { display: none }")
    attempt = """new Promise(done => document.head.append(Object.assign(
        document.createElement("link"),
        { rel: "stylesheet", href: "more.css", onload: done, onerror: done }
    ))).then(event => event.type)"""
    assert tab.evaluate(attempt) == "error"
