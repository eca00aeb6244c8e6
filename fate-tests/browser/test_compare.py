# SPDX-License-Identifier: LGPL-2.1-or-later

"""`vmafx compare`, on logs whose scores the tests choose. Only its page needs a browser."""

import copy
import csv
import json
import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from checks import holds, rows, text
from logs import OLD_LADDER, add_metric, gate, libvmaf_log, save, save_ladder, vmafx_log

STEADY = [90] * 100
DAMAGED = [90] * 60 + [70] * 4 + [64.3] + [70] * 5 + [90] * 30


def compare(status, *arguments, before=()):
    """Returns stdout and stderr together, with single spaces."""
    command = [*before, os.environ["VMAFX"], "compare", *arguments]
    done = subprocess.run(command, capture_output=True, check=False, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return " ".join((done.stdout + done.stderr).split())


def compare_logs(status, baseline, new, *flags):
    return compare(status, save("old.json", baseline), save("new.json", new), *flags)


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*.*")}


def test_speed_version_backend_spelling_and_gates_do_not_count():
    old = vmafx_log([90.5, None, 100], backend="cpu")
    new = vmafx_log([90.5, None, 100], backend="cuda", gates=[gate("mean(vmaf)<99", 1, 99, False)])
    new.update(version="4", fps=1)
    spelt = json.dumps(new, sort_keys=True, indent=1).replace("90.5", "9.0500000000000000e1")
    said = compare_logs(0, old, spelt.replace("\n", "\r\n").encode("utf-8-sig"))
    holds(said, "new vmaf 95.250 95.250 0.000 0.000 - equal", "No regression in 1 rendition")
    compare_logs(0, libvmaf_log([90.5, None, 100]), new)


@pytest.mark.parametrize("value", [0.5000000000000001, 0.499999, 0.6, None])
def test_without_limits_any_other_value_fails(value):
    old = add_metric(vmafx_log([90] * 3), "integer_adm2", [0.5] * 3)
    new = add_metric(vmafx_log([90] * 3), "integer_adm2", [0.5, value, 0.5])
    holds(compare_logs(1, old, new), "differs", "1 frame with other values: frame 1, 00:00:00.040")
    compare_logs(0, old, new, "--tolerance", "vmaf=0")


def test_a_metric_that_is_dropped_fails_unless_it_is_another_programs_by_product():
    old = add_metric(vmafx_log([90]), "integer_adm2", [0.5])
    holds(compare_logs(1, old, vmafx_log([90])), "the new run lacks integer_adm2")
    holds(compare_logs(0, vmafx_log([90]), old), "only the new run has integer_adm2")
    theirs = add_metric(copy.deepcopy(old), "integer_aim", [0.1])
    compare_logs(1, theirs, old)
    holds(compare_logs(0, {**theirs, "version": "3.2"}, old), "only the baseline has integer_aim")


def test_null_is_infinity_for_xpsnr():
    def log(values, clip):
        return {
            **add_metric(vmafx_log([90] * 3), "xpsnr_y", values),
            "aggregate_metrics": {"xpsnr_y": clip},
        }

    lossy, some, lossless = log([40, 40, 40], 40), log([None, 40, 40], 43.5), log([None] * 3, None)
    limits = [
        "--tolerance=xpsnr=0",
        "--frame-tolerance=xpsnr=0",
        "--tolerance=aggregate(xpsnr_y)=0",
    ]
    for old, new in (lossy, some), (some, lossless), (lossless, lossless):
        compare_logs(0, old, new, *limits)
    compare_logs(0, some, lossy, limits[0])
    holds(compare_logs(1, some, lossy, limits[1]), "xpsnr_y is no longer infinite in 1 frame")
    holds(compare_logs(1, some, lossy, limits[2]), "aggregate(xpsnr_y) is 3.5 worse")
    for limit in limits:
        compare_logs(1, lossless, lossy, limit)


def test_moves_are_named_and_stand_out_from_ripples():
    rippled = [score + (0.1 if i % 3 else -0.1) for i, score in enumerate(DAMAGED)]
    rippled[20:23] = [85] * 3
    said = compare_logs(1, vmafx_log(STEADY), vmafx_log(rippled))
    holds(said, "frames 20-22, 00:00:00.800, down 5 ", "frames 60-69, 00:00:02.400, down 25.6")
    holds(said, "more ranges moved")
    said = compare_logs(1, libvmaf_log(DAMAGED), libvmaf_log(STEADY))
    holds(said, "vmaf: frames 60-69, up 25.7")
    said = compare_logs(1, libvmaf_log(STEADY), libvmaf_log(DAMAGED), "--frame-rate", "50")
    holds(said, "frames 60-69, 00:00:01.200, down 25.7")


@pytest.mark.parametrize(
    ("flags", "status"),
    [
        ("--tolerance vmaf=2.057", 0),
        ("--tolerance vmaf=2.056", 1),
        ("--tolerance 2.056", 1),
        ("--frame-tolerance VMAF=25.7", 0),
        ("--frame-tolerance vmaf=25.6", 1),
        ("--tolerance vmaf=3 --frame-tolerance vmaf=25", 1),
        ("--max-bitrate 1%", 0),
        ("--max-bitrate 0.99", 1),
    ],
)
def test_only_the_limits_are_judged(flags, status):
    old, new = vmafx_log(STEADY, 1e6), vmafx_log(DAMAGED, 1.01e6)
    holds(compare_logs(status, old, new, *flags.split()), "90.000 87.943 -2.057 -25.700 +1.00%")
    holds(compare_logs(0, new, old, *flags.split()), "% better", "better in 1 of 1 rendition")


def test_a_frame_tolerance_names_only_the_frames_past_it():
    said = compare_logs(1, vmafx_log(STEADY), vmafx_log(DAMAGED), "--frame-tolerance", "vmaf=21")
    holds(said, "25.7 worse at frame 64", "vmaf: frame 64, 00:00:02.560, down 25.7")


@pytest.mark.parametrize("flag", ["--tolerance", "--frame-tolerance"])
@pytest.mark.parametrize(("name", "asked"), [("cambi", "cambi"), ("mse_y", "MSE-Y")])
def test_for_some_metrics_lower_is_better(flag, name, asked):
    low, high = (add_metric(vmafx_log([90]), name, [value]) for value in (1, 3))
    holds(compare_logs(1, low, high, flag, f"{asked}=1"), "2 worse")
    holds(compare_logs(0, high, low, flag, f"{asked}=0"), "which is better")


def test_an_aggregate_is_compared_too():
    old, new = ({**vmafx_log([90]), "aggregate_metrics": {"apsnr_y": n}} for n in (40, 39))
    holds(compare_logs(1, old, new), "apsnr_y has other values")
    compare_logs(1, old, new, "--tolerance", "apsnr_y=0.9")
    compare_logs(0, old, new, "--tolerance", "apsnr_y=1")
    holds(compare_logs(2, old, new, "--frame-tolerance", "apsnr_y=1"), "use --tolerance")


def test_lost_frames_and_lost_values_fail_any_limit():
    old = vmafx_log(list(range(100)))
    for frame in old["frames"]:
        frame["refFrameNum"] = frame["frameNum"]
    new = copy.deepcopy(old)
    del new["frames"][40:43]
    for number, frame in enumerate(new["frames"]):
        frame["frameNum"] = number
    said = compare_logs(1, old, new, "--tolerance", "vmaf=50")
    holds(said, "3 frames missing from the new run; the first is frame 40", " 0.000 0.000 ")
    holds(compare_logs(1, new, old), "3 frames only in the new run")
    holds(compare_logs(0, new, old, "--tolerance", "0"), "only the new run has are left out: 3")
    compare_logs(1, libvmaf_log(STEADY), libvmaf_log(STEADY[:-1]), "--tolerance", "50")
    said = compare_logs(1, vmafx_log([90, 10]), vmafx_log([90, None]), "--tolerance", "50")
    holds(said, "vmaf has lost its value in 1 frame")


def with_motion(scale):
    return add_metric(libvmaf_log(STEADY), "integer_motion2", [scale * i for i in range(100)])


def with_feature(name):
    return add_metric(libvmaf_log(STEADY), name, STEADY)


def sized(width):
    return vmafx_log(STEADY, score_size={"width": width, "height": 720})


PLAIN = vmafx_log(STEADY)
UNLIKE = {
    "the model: SHA-256 abc against SHA-256 def": (PLAIN, vmafx_log(STEADY, model="def")),
    "only the new run has phone": (libvmaf_log(STEADY), with_feature("phone")),
    "adm2 against integer_adm2_egl_1": map(with_feature, ["integer_adm2", "integer_adm2_egl_1"]),
    "source.mov against other.mov": (PLAIN, vmafx_log(STEADY, reference="other.mov")),
    "the reference: its motion": (with_motion(1), with_motion(1.1)),
    "scoring size: 1280x720 against 960x720": (sized(1280), sized(960)),
    "bicubic against lanczos": (vmafx_log(STEADY, scale=s) for s in ("bicubic", "lanczos")),
    "subsampling: every frame against 1 frame in 4": (PLAIN, libvmaf_log([90] * 25, step=4)),
    "the whole title against a sample": (PLAIN, vmafx_log(STEADY, sample={"share": 0.1})),
    "the offset: 0 against 2": (PLAIN, vmafx_log(STEADY, offset=2)),
    "nothing against crop": (PLAIN, vmafx_log(STEADY, adjustments=[{"code": "crop", "text": ""}])),
    "frame rate: 25 against 50": (vmafx_log(STEADY, rate=25), vmafx_log(STEADY, rate=50)),
}


@pytest.mark.parametrize("reason", UNLIKE)
def test_unlike_runs_are_refused_with_what_differs(reason):
    said = compare_logs(2, *UNLIKE[reason], "--tolerance", "vmaf=50")
    holds(said, "cannot compare old.json with new.json", reason, "No verdict")


def test_a_limit_that_cannot_be_checked_is_an_error():
    logs = save("old.json", libvmaf_log([90])), save("new.json", libvmaf_log([90]))
    holds(compare(2, *logs, "--tolerance", "psnr=1"), "no metric 'psnr'", "vmaf")
    holds(compare(2, *logs, "--max-bitrate", "1"), "do not both have a bitrate")
    holds(compare(2, *logs, "--max-bd-rate", "1"), "at least two rungs")
    for value in "vmaf", "vmaf=", "=1", "vmaf=-1", "vmaf=0,1", "vmaf=1%", "vmaf=nan":
        holds(compare(2, *logs, "--tolerance", value), f"'{value}' should look like vmaf=0.1")
    for runs in [], logs[:1], [*logs, "third.json"]:
        holds(compare(2, *runs), "name two logs or two folders")
    holds(compare(2, ".", logs[0]), "only one of . and old.json is a folder")
    holds(compare(2, "absent", "."), "add --update")


def test_bd_rates_are_given_for_each_metric_and_judged():
    for folder, factor in ("old", 1), ("new", 1.25):
        for kilobits, mean in OLD_LADDER:
            log = vmafx_log([mean] * 2, kilobits * 1000 * factor)
            add_metric(log, "cambi", [100 - mean] * 2)
            save(f"{folder}/{kilobits}.json", add_metric(log, "integer_adm2", [mean] * 2))
    said = compare(0, "old", "new")
    holds(said, "BD-rate of vmaf: +25.00% (worse", "BD-rate of cambi: +25.00%")
    assert "BD-rate of integer" not in said
    holds(compare(1, "old", "new", "--max-bd-rate", "24.9"), "Regression in 4 of 4")
    compare(1, "old", "new", "--max-bd-rate", "cambi=24.9")
    compare(0, "old", "new", "--max-bd-rate", "25")
    holds(compare(0, "new", "old", "--max-bd-rate", "-19"), "-20.00% (better")

    for folder in "old", "new":
        save(f"{folder}/odd.json", vmafx_log([90] * 2, 1e6, n_subsample=2))
    holds(compare(2, "old", "new", "--max-bd-rate", "99"), "rungs of the baseline differ in subs")


def test_folders_are_matched_by_name_at_any_depth():
    for run in "old", "new":
        for name in "film/720p", "film/360p", "trailer/720p":
            save(f"{run}/{name}.json", PLAIN)
    save("new/film/parts/720p.001-of-001.json", {"vmafx_part": {}, "frames": []})
    save("new/titles.json", [{"name": "film"}])
    save("old/._hidden.json", b"\0\5\26\7")
    save("new/film/1080p.json", PLAIN)
    for _ in "without a summary among the logs", "with one":
        said = compare(0, "old", "new/", "--summary", "new/summary.json")
        holds(said, "film rendition", "1080p vmaf - 90.000 - - - new", "in 4 renditions")

    os.remove("new/trailer/720p.json")
    holds(compare(1, "old", "new", "--tolerance", "99"), "720p vmaf 90.000 - - - - missing")
    for damaged in b"", b"{}", json.dumps(PLAIN).encode()[:-9]:
        save("old/film/360p.json", damaged)
        holds(compare(2, "old", "new"), "vmafx: old/film/360p.json: ", "720p vmaf 90.000 90.000")


def test_update_makes_the_new_run_the_baseline():
    save("new/a/kept.json", PLAIN)
    save("new/b/dropped.json", PLAIN)
    compare(0, "base", "new", "--update")
    compare(0, "base", "base", "--update")
    assert contents("base") == contents("new")

    os.remove("new/b/dropped.json")
    save("new/a/kept.json", vmafx_log(DAMAGED, model="def"))
    for run in "base", "new":
        save(f"{run}/notes.json", {"mine": True})
    holds(compare(0, "base", "new", "--update"), "differ in the model", "removing base/b/dropped")
    assert contents("base") == contents("new")
    compare(0, "one.json", "new/a/kept.json", "--update")
    compare(0, "one.json", "new/a/kept.json")


def test_update_changes_nothing_unless_all_is_well():
    save("base/a.json", PLAIN)
    save("base/z.json", {"mine": True})
    before = contents("base")
    os.mkdir("new")
    holds(compare(2, "base", "new", "--update"), "new holds no JSON log")
    save("new/a.json", vmafx_log(DAMAGED))
    save("new/b.json", json.dumps(PLAIN).encode()[:-9])
    holds(compare(2, "base", "new", "--update"), "new/b.json", "cut off")
    os.rename(save("new/b.json", PLAIN), "new/z.json")
    holds(compare(2, "base", "new", "--update"), "'base/z.json', which is not an earlier log")
    holds(compare(2, "base", "new", "--out", "base/a.json"), "not an earlier comparison")
    assert contents("base") == before


def test_the_summaries_have_the_comparisons_gates():
    save_ladder("old", OLD_LADDER)
    save_ladder("new", [(rate, mean - 2) for rate, mean in OLD_LADDER[1:]])
    flags = [f"--summary=s.{extension}" for extension in ("json", "csv", "md", "xml")]
    compare(1, "old", "new", "--tolerance", "vmaf=1", *flags)
    summary = json.loads(Path("s.json").read_bytes())
    entry = summary["renditions"][0]
    assert (summary["passed"], entry["rendition"]) == (False, "1000k")
    assert entry["comparison"]["metrics"] == {
        "vmaf": {"baseline": 74, "change": -2, "worst_change": -2}
    }
    with open("s.csv", newline="") as file:
        row = next(csv.DictReader(file))
    assert (row["failed_gates"], row["vmaf_change"]) == ("tolerance vmaf=1", "-2")
    assert float(row["vmaf_bd_rate"]) == entry["comparison"]["bd_rates"]["vmaf"] > 0
    holds(Path("s.md").read_text(), "Failed 4 of 7 gates", "vmaf: frames 0-1")
    failures = [node.get("message") for node in ElementTree.parse("s.xml").iter("failure")]
    assert failures[1:3] == [
        "the mean of vmaf is 2 worse",
        "the new run has no log of this rendition",
    ]

    compare(2, "old", "absent", *flags)
    holds(Path("s.md").read_text(), "Failed with an error", "absent")


def test_memory_does_not_grow_with_the_logs_even_from_a_pipe():
    def peak(count):
        frames = ",".join(f'{{"frameNum":{i},"metrics":{{"vmaf":{i % 7}}}}}' for i in range(count))
        new = save("new.json", f'{{"frames":[{frames}]}}'.encode())
        command = [os.environ["VMAFX"], "compare", "/dev/stdin", new, "--out", "page.html"]
        # Python's own memory would count in the child's rusage, so the peak is read while it runs.
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
            process.stdin.write(f'{{"frames":[{frames.replace(":3}", ":4}")}'.encode())
            process.stdin.write(b" " * 200000)
            process.stdin.flush()
            status = Path(f"/proc/{process.pid}/status").read_text()
            process.communicate(b"]}")
        assert process.returncode == 1
        return int(status.split("VmHWM:")[1].split()[0])

    assert peak(400000) < peak(4000) + 1000  # KiB; one number for each frame would take 3,000


def test_the_page_draws_both_runs_and_their_difference(tab):
    name = "<img src=x>&amp;"
    scores = [90] * 5000
    scores[3750] = 50
    for run, rate, course in ("old", 1, [90] * 5000), ("new", 1.1, scores):
        save(f"{run}/{name}.json", vmafx_log(course, rate * 2e6))
        save(f"{run}/low.json", vmafx_log([70] * 5000, rate * 1e6))
    compare(1, "old", "new", "--out", "page.html")
    tab.open("page.html", width=360)
    assert tab.faults() == []
    assert tab.evaluate("[document.documentElement.scrollWidth, document.scripts.length]") == [
        360,
        0,
    ]
    assert tab.texts("h1") == ["Regression in 1 of 2 renditions"]
    assert [[row[0], row[-1]] for row in rows(tab, ".ladder")] == [
        [name, "differs"],
        ["low", "equal"],
    ]
    holds(text(tab, ".findings"), "BD-rate of vmaf: +10.0", "frame 3750, 00:02:30.000, down 40")

    drawn = tab.each(".moment[open] path", "node.classList[0]")
    assert drawn == ["baseline", "new", "change"]
    points = tab.each(".moment[open] path.change", "node.getAttribute('d')")[0].split("L")[1:]
    x, y = max((tuple(map(float, point.split())) for point in points), key=lambda point: point[1])
    labels = tab.each(".moment[open] .chart text", "[node.textContent, node.getAttribute('y')]")
    assert x == pytest.approx(750, abs=2)
    assert y - 3 == float(dict(labels)["-40"])
