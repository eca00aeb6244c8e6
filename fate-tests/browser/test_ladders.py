# SPDX-License-Identifier: LGPL-2.1-or-later

"""Quality against bitrate, and BD-rates."""

from checks import holds, rows, show, text
from logs import OLD_LADDER, libvmaf_log, save, save_ladder, vmafx_log


def test_rungs_that_add_no_quality_are_marked(tab):
    rungs = [(500, 60), (1000, 80), (1500, 78), (1800, 79), (3000, 95), (3100, 95.1), (6200, 95.3)]
    show(tab, *save_ladder("qa", rungs), save("qa/odd.json", vmafx_log([1, 1])))
    wasted = "adds bits without adding quality: it takes"
    expected = [
        f"1500k {wasted} 50% more than 1000k and scores 2.00 worse.",
        f"1800k {wasted} 80% more than 1000k and scores 1.00 worse.",
        f"6200k {wasted} 100% more than 3100k and gains only 0.20.",
    ]
    assert tab.texts(".waste") == expected
    assert tab.each(".rung", "node.matches('.wasted')") == [0, 0, 1, 1, 0, 0, 1]
    holds(text(tab, "#bitrates"), "Not shown, because no bitrate is known: odd")

    harm = [save(f"{name}.json", libvmaf_log([n], "cambi")) for name, n in (("a", 5), ("b", 2))]
    show(tab, *harm, "--bitrate", "a=1M", "--bitrate", "b=2M")
    assert tab.texts(".waste") == []
    show(tab, *harm, "--bitrate", "a=2000k", "--bitrate", "b.json=1000000")
    assert tab.texts(".waste") == [f"a {wasted} 100% more than b and scores 3.00 worse."]


def test_bd_rates_have_known_values(tab):
    # The first follows from the definition. The others are from SciPy's PchipInterpolator.
    ladders = {
        "-20.00%": [(rate * 4 // 5, mean) for rate, mean in OLD_LADDER] + [(3000, 70)],
        "-28.40%": [(300, 55), (900, 78.5), (1800, 88), (3500, 94), (7000, 97.5)],
        "+69.01%": [(500, 50), (550, 70), (4000, 72), (5000, 93)],
        "+83.76%": [(800, 60), (5000, 90)],
    }
    logs = [
        log for i, rungs in enumerate(ladders.values()) for log in save_ladder(f"new{i}", rungs)
    ]
    show(tab, *save_ladder("old", OLD_LADDER), *logs)
    assert tab.texts(".bd-rate .figure") == list(ladders)
    holds(text(tab, "#findings"), "new0 needs 20.00% fewer bits than old", "69.01% more bits")
    holds(tab.texts(".bd-rate")[3], "from 60.00 to 90.00", "only 2 rungs")


def test_a_missing_bd_rate_has_a_reason(tab):
    ladders = {
        "no range of quality": save_ladder("poor", [(100, 10), (200, 20)]),
        "at least two rungs": save_ladder("short", [(1000, 80), (2000, 70)]),
        "differ in the reference: source.mov against other.mov": save_ladder(
            "other", OLD_LADDER, reference="other.mov"
        ),
        "differ in the model": save_ladder("phone", OLD_LADDER, model="def"),
        "every frame against 1 frame in 4": save_ladder("sparse", OLD_LADDER, n_subsample=4),
        "by the offset: 0 against 3": save_ladder("late", OLD_LADDER, offset=3),
    }
    show(tab, *save_ladder("old", OLD_LADDER), *(log for logs in ladders.values() for log in logs))
    assert tab.texts(".figure") == []
    for found, reason in zip(tab.texts(".bd-rate"), ladders, strict=True):
        holds(found, "no BD-rate", reason)


def test_a_rung_is_judged_only_against_those_of_its_frame_rate(tab):
    def rung(name, rate, kilobits, mean, **more):
        log = vmafx_log([mean] * rate, kilobits * 1000, rate=rate, **more)
        return save(f"{name}.json", log)

    slow, fast = rung("slow", 25, 1000, 90), rung("fast", 50, 1500, 88)
    show(tab, slow, fast, rung("faster", 50, 3000, 87))
    assert [waste.split()[0] for waste in tab.texts(".waste")] == ["faster"]
    holds(text(tab, ".waste"), "100% more than fast ")
    holds(text(tab, "#warnings"), "frame rate: 25 against 50", "--score-rate reference")
    assert len(tab.texts("#bitrates polyline")) == 2


def test_rungs_that_were_each_aligned_are_one_ladder(tab):
    shifted = {"offset": 2, "adjustments": [{"code": "offset", "text": "late"}]}
    cheap = save("cheap.json", vmafx_log([90], 1e6, align="auto", **shifted))
    show(tab, cheap, save("dear.json", vmafx_log([89], 2e6, align="auto")))
    assert (len(tab.texts(".waste")), tab.texts("#warnings")) == (1, [])
    show(tab, cheap, save("dear.json", vmafx_log([89], 2e6, align="none")))
    assert tab.texts(".waste") == []


def test_stills_are_charted_by_their_size(tab):
    jpeg = save("jpeg.json", vmafx_log([90], 25 * 80000, rate=25, frames={"scored": 1}))
    avif = save("avif.json", vmafx_log([85], 96000, rate=1, frames={"scored": 1}))
    show(tab, jpeg, avif)
    assert [row[:2] for row in rows(tab, "#renditions")] == [["avif", "12 kB"], ["jpeg", "10 kB"]]
    holds(text(tab, "#bitrates"), "against size", "avif adds bits", "20% more than jpeg")
    assert tab.texts("#warnings") == []


def test_folders_or_names_make_the_ladders(tab):
    def names(*arguments):
        show(tab, *arguments)
        return [row[0] for row in rows(tab, "#renditions")]

    paths = "a/qa/x.json", "a/qa/y.json", "b/qa/x.json", "c/y.json"
    ax, ay, bx, cy = (save(path, libvmaf_log([90 - i])) for i, path in enumerate(paths))
    assert names(ax, f"./{ay}") == ["x", "y"]
    assert names(ax, bx, cy) == ["a/qa/x", "b/qa/x", "y"]
    assert names(ax, bx, cy, ay) == ["a/qa/x", "a/qa/y", "b/qa/x", "c/y"]
    named = "--ladder", "one", ax, cy, "--ladder", "two", ay, bx
    assert names(*named) == ["one/x", "one/y", "two/y", "two/x"]
    show(tab, *named, "--bitrate", "x=2M", "--bitrate", "y=1M", "--bitrate", "two/y=500k")
    assert [row[1] for row in rows(tab, "#renditions")] == [
        "2 Mb/s",
        "1 Mb/s",
        "2 Mb/s",
        "500 kb/s",
    ]
