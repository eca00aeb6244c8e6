# SPDX-License-Identifier: LGPL-2.1-or-later

"""The verdict, the warnings and the pooled scores."""

import json
import os
import subprocess
from pathlib import Path

from checks import PAGE, holds, rows, show, text
from logs import gate, libvmaf_log, save, vmafx_log


def test_the_filters_logs_are_shown_as_it_wrote_them(tab):
    graph = (
        "testsrc2=s=160x120:r=25,format=yuv420p,trim=end_frame=20,split=3[a][b][r];"
        "[a]avgblur=3,trim=end_frame=19[soft];[b]avgblur=1[sharp];[soft][sharp][r]"
        "vmafx=renditions=soft|sharp:log_path={rendition}.json:fail_if=soft/mean(vmaf)<99|min(vmaf)<0"
    )
    command = [os.environ["FFMPEG"], "-nostdin", "-lavfi", graph, "-f", "null", "-"]
    subprocess.run(command, capture_output=True, check=False)
    logs = [json.loads(Path(f"{name}.json").read_text()) for name in ("sharp", "soft")]
    show(tab, "soft.json", "sharp.json")

    assert tab.texts("main > :first-child h1") == [
        "Failed 1 of 3 gates, on as little as 95% of the title"
    ]
    value = logs[1]["vmafx"]["gates"][0]["value"]
    holds(text(tab, "#failed-gates"), "soft failed", "mean(vmaf)<99", f"{value}, below", "of 99")
    holds(text(tab, "#warnings"), "soft: " + logs[1]["vmafx"]["warnings"][0])
    holds(text(tab, "#findings"), "1 warning")
    holds(text(tab, "#bitrates"), "no bitrate is known", "--bitrate")
    for row, log in zip(rows(tab, "#renditions"), logs, strict=True):
        pools = log["pooled_metrics"]["vmaf"]
        assert row[0] == log["vmafx"]["rendition"]
        for cell, pool in zip(row[1:], ["mean", "harmonic_mean", "p1", "min"], strict=False):
            assert abs(float(cell) - pools[pool]) < 0.00051


def test_the_verdict_and_the_tables_need_no_script(tab):
    gates = [gate("mean(vmaf)<93", 90, 93, False), gate("min(vmaf)<50", 90, 50, True)]
    gated = save("a.json", vmafx_log([90], 1e6, gates=gates, warnings=["one", "two"]))
    show(tab, gated, save("b.json", vmafx_log([95], 2e6, warnings=["two"])))
    tops = tab.each("section", "[node.offsetTop, node.id]")
    order = ["verdict", "warnings", "renditions", "timelines", "bitrates", "details"]
    assert [name for _, name in sorted(tops)] == order
    assert tab.texts("#warnings li") == ["a: one.", "a and b: two."]

    parts = "#verdict, #warnings, #renditions, .moments, .moment, .remarks, #details"
    with_scripts = tab.texts(parts)
    tab.open_without_scripts(PAGE)
    assert (tab.texts(parts), tab.texts("canvas")) == (with_scripts, [])
    assert tab.texts("h1") == ["Failed 1 of 2 gates"]
    assert rows(tab, "#renditions")[0][:3] == ["b", "2 Mb/s", "95.000"]
    assert all(tab.each("#renditions td, .moments a, .moment summary", "node.checkVisibility()"))


def test_adjustments_and_choices_are_listed(tab):
    crop = {"code": "crop", "text": "rows 2 to 265"}
    matrix = {"code": "matrix", "text": "BT.601 fits"}
    cropped = save("a.json", vmafx_log([90], 1e6, adjustments=[crop], choices=[matrix]))
    plain = save("b.json", vmafx_log([95], 2e6, adjustments=[], choices=[matrix]))
    show(tab, cropped, plain)
    assert tab.texts("#adjustments li") == ["a: rows 2 to 265."]
    assert tab.texts("#choices li") == ["a and b: BT.601 fits."]
    holds(text(tab, "#findings"), "aligned with a before scoring")

    show(tab, plain)
    assert "aligned" not in text(tab, "main")


def test_only_gates_give_a_verdict(tab):
    plain = save("plain.json", vmafx_log([90]))
    show(tab, plain)
    holds(text(tab, "h1"), "no gates")
    assert "pass" not in text(tab, "main").lower()

    show(tab, plain, save("a.json", vmafx_log([95], gates=[gate("mean(vmaf)<93", 95, 93, True)])))
    assert tab.texts("h1") == ["Passed 1 of 1 gate"]
    holds(text(tab, "#findings"), "No gate applies to plain")

    show(tab, save("a.json", vmafx_log([None], gates=[gate("mean(vmaf)<93", None, 93, False)])))
    holds(text(tab, "#verdict"), "Failed 1 of 1 gate", "not a number")


def test_unlike_logs_in_one_ladder_draw_warnings(tab):
    film = save("film.json", vmafx_log([90] * 100, 1e6))
    show(tab, film, save("clip.json", vmafx_log([80] * 50, 2e6, reference="clip.mov")))
    holds(text(tab, "#warnings"), "differ in the reference", "clip: the log covers only 50%")
    assert tab.texts(".waste") == []


def test_a_pass_on_a_part_of_the_title_says_so_and_is_not_green(tab):
    gates = [gate("mean(vmaf)<50", 90, 50, True)]
    colours = "getComputedStyle(node).color"
    show(tab, save("a.json", vmafx_log([90], gates=gates, coverage=1)))
    assert tab.texts("h1, .badge") == ["Passed 1 of 1 gate", "passed"]
    green = set(tab.each("h1, .badge", colours))

    show(tab, save("a.json", vmafx_log([90], gates=gates, coverage=0.25)))
    partial = ["Passed 1 of 1 gate, on 25% of the title", "passed, on 25% of the title"]
    assert tab.texts("h1, .badge") == partial
    assert not green & set(tab.each("h1, .badge", colours))

    show(tab, save("a.json", vmafx_log([90], coverage=0.999999)))
    holds(text(tab, "h1"), "scoring covered 99.9% of the title")


def test_strict_and_window_gates_are_explained(tab):
    window = {**gate("worst_window(vmaf)<80", 70, 80, False), "window_start": 62}
    warnings = {"warnings": ["a", "b"], "warning_codes": ["crop", "length"]}
    gates = [window, gate("strict", 1, 0, False)]
    log = vmafx_log([90], gates=gates, warnings_allowed=[True, False], **warnings)
    show(tab, save("a.json", log))
    failed = text(tab, "#failed-gates")
    holds(failed, "limit of 80, in the window from", "1:02", "are not allowed: length.")


def test_the_metric_to_chart_has_short_names_in_any_case(tab):
    show(tab, save("a.json", libvmaf_log([0.5], "float_ssim")), "--metric", "SSIM")
    holds(text(tab, ".subject"), "float_ssim")
