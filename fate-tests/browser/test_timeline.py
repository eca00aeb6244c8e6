# SPDX-License-Identifier: LGPL-2.1-or-later

"""Score over time, and the worst moments."""

import json

from checks import PAGE, PLOT, drag, holds, plot_x, point, rows, show, text, tooltip
from logs import add_metric, libvmaf_log, save, vmafx_log


def is_painted(tab, share, y=85):
    """Whether the first rendition's blue is at this height, near this share of the way through."""
    # It reads a copy, since Chromium complains of a canvas that is read often.
    reading = f"""{{
        const copy = new OffscreenCanvas(5, 1).getContext("2d");
        copy.drawImage(node, {2 - round(plot_x(tab, share))}, {-y});
        return [...copy.getImageData(0, 0, 5, 1).data];
    }}"""
    pixels = tab.each("canvas", reading)[0]
    return any(blue - red > 40 for red, blue in zip(pixels[::4], pixels[2::4], strict=True))


def test_the_line_joins_the_frames(tab):
    show(tab, save("a.json", vmafx_log([0, 100, 0])))
    half = 141  # the height of a score of 50
    assert [is_painted(tab, share, half) for share in (0.25, 0.5, 0.75)] == [True, False, True]


def test_pointing_and_keys_give_each_frames_value(tab):
    low = save("low.json", vmafx_log([10.5, 20.25, 30.125, None, 50]))
    show(tab, low, save("high.json", vmafx_log([100, 99.001, 98.002, 97.003])))
    point(tab, 0.5)
    assert tooltip(tab) == ["00:00:00.080 · frame 2", "98.002", "30.125"]
    tab.click(PLOT)
    tab.press_right_arrow()
    assert tooltip(tab) == ["00:00:00.120 · frame 3", "97.003", "–"]
    tab.click(".timeline .legend button")
    point(tab, 0.25)
    assert tooltip(tab) == ["00:00:00.040 · frame 1", "20.250"]
    tab.move_to(0, 0)
    assert tooltip(tab) == []
    holds(text(tab, "#warnings"), "low: there is no value of vmaf for 1 frame")
    assert tab.faults() == []


def test_one_frame_of_one_rendition_is_enough(tab):
    show(tab, save("a.json", vmafx_log([88.5], 1e6)))
    point(tab, 0.5)
    assert tooltip(tab) == ["00:00:00.000 · frame 0", "88.500"]
    assert tab.texts("#bitrates") == []
    assert tab.faults() == []


def test_a_bad_scene_is_one_moment(tab):
    scores = [90] * 5000
    scores[1000:1400] = [40 + abs(i - 200) / 100 for i in range(400)]
    scores[4000], scores[25] = 60, 70
    show(tab, save("a.json", vmafx_log(scores)))
    expected = ["a", "00:00:48.000 40.000", "00:02:40.000 60.000", "00:00:01.000 70.000"]
    assert rows(tab, ".moments") == [expected]
    tab.click(".moments td:nth-child(3) a")
    assert tooltip(tab) == ["00:02:40.000 · frame 4000", "60.000"]


def test_a_film_stays_small_and_keeps_a_dip_of_one_frame(tab):
    count, dip = 180000, 135000
    scores = [90 + i * 7919 % 4001 / 1000 for i in range(count)]
    scores[dip] = 51.234
    # These take the places among the worst moments, whose dots would also show the dip.
    scores[10000:60000:10000] = [50] * 5
    banding = [i * 7919 % 4001 / 1000 for i in range(count)]
    banding[dip] = 9.876
    log = json.dumps(add_metric(vmafx_log(scores), "cambi", banding)).encode()
    show(tab, *(save(f"{name}.json", log) for name in "abcdef"))
    assert PAGE.stat().st_size < 4_700_000
    holds(text(tab, ".subject"), "180,000 frames", "02:00:00.000")

    assert [is_painted(tab, 0.7), is_painted(tab, 0.75)] == [False, True]
    point(tab, 0.75)
    assert tooltip(tab)[:2] == [f"01:30:00.000 · frame {dip}", "51.234"]

    drag(tab, 0.7, 0.8)
    point(tab, 0.5)
    assert tooltip(tab)[1] == "51.234"
    tab.press_right_arrow()
    assert tooltip(tab)[:2] == [f"01:30:00.040 · frame {dip + 1}", f"{scores[dip + 1]:.3f}"]
    tab.click("#reset")
    assert [is_painted(tab, 0.5), is_painted(tab, 0.75)] == [False, True]
    tab.click("#layout")
    assert tab.box(PLOT)["height"] == 300

    tab.choose("#metric", "cambi")
    point(tab, 0.75)
    assert tooltip(tab)[:2] == [f"01:30:00.000 · frame {dip}", "9.876"]
    holds(text(tab, "#timelines"), "only the lowest and the highest of every")
    assert tab.faults() == []


def test_uneven_times_and_runs_of_one_score_come_through_exactly(tab):
    times = [round(i * 1001 / 24000 + 7 * (i > 600), 3) for i in range(1000)]
    scores = [100 if i % 50 > 2 else [None, 99.999, 0][i % 50] for i in range(1000)]
    log = vmafx_log(scores)
    for frame, time in zip(log["frames"], times, strict=True):
        frame["time"] = time
    show(tab, save("a.json", log))
    unpacked = tab.evaluate("JSON.stringify([[...renditions[0].times], [...renditions[0].scores]])")
    assert json.loads(unpacked) == [times, scores]


def test_libvmafs_logs_have_frame_numbers_until_a_rate_is_given(tab):
    log = save("a.json", libvmaf_log([90, 80, 70, 85], "phone", step=15))
    show(tab, log)
    assert rows(tab, ".moments")[0][1] == "frame 30 70.000"
    holds(text(tab, "#timelines"), "phone by frame number", "--frame-rate", "Not every frame")
    show(tab, log, "--frame-rate", "30000/1001", "--bitrate", "a=2.5M")
    assert rows(tab, ".moments")[0][1] == "00:00:01.001 70.000"
    assert rows(tab, "#renditions")[0][:3] == ["a", "2.5 Mb/s", "81.250"]


def test_the_metric_decides_which_end_is_worst(tab):
    names = "integer_motion", "cambi", "psnr_y", "float_ssim"
    values = (0, 1, 30, 0.987654), (5, 9, 40, 0.99), (5, 2, 41, 0.99)
    frames = [
        {"frameNum": i, "metrics": dict(zip(names, row, strict=True))}
        for i, row in enumerate(values)
    ]
    log = save("a.json", {"frames": frames})
    for arguments, heading, worst in [
        ([], "psnr_y", "frame 0 30.000"),
        (["--metric", "cambi"], "Lower is better", "frame 1 9.000"),
        (["--metric", "float_ssim"], "float_ssim", "frame 0 0.987654"),
    ]:
        show(tab, log, *arguments)
        holds(text(tab, "#timelines"), heading)
        assert rows(tab, ".moments")[0][1] == worst


def test_any_metric_can_be_charted(tab):
    both = add_metric(vmafx_log([90, 80, 70]), "float_ssim", [0.9, 0.987654, 0.8])
    show(
        tab,
        save("a.json", add_metric(both, "cambi", [1, 5, 2])),
        save("b.json", vmafx_log([1] * 3)),
    )
    assert tab.texts("#metric option") == ["vmaf", "cambi", "float_ssim"]
    for name, values in [
        ("float_ssim", ["0.987654", "–"]),
        ("cambi", ["5.000", "–"]),
        ("vmaf", ["80.000", "1.000"]),
    ]:
        tab.choose("#metric", name)
        point(tab, 0.5)
        assert tooltip(tab) == ["00:00:00.040 · frame 1", *values]
        holds(text(tab, "#timelines h2"), name)
        assert ("Lower is better" in text(tab, "#timelines")) == (name == "cambi")
    assert tab.faults() == []


def test_windows_are_shown_with_their_means(tab):
    windows = [{"firstFrameNum": 0}, {"firstFrameNum": 2}]
    show(tab, save("a.json", vmafx_log([0, 100, 100, 100, 10], windows=windows)))
    half = 141  # the height of a score of 50
    point(tab, 0.75)
    assert tooltip(tab)[1:] == ["100.000", "window 70.000"]
    assert is_painted(tab, 0.4, half)
    tab.click("#showsWindows")
    assert not is_painted(tab, 0.4, half)


def test_lost_frames_and_adjustments_are_marked(tab):
    def marks(share):
        point(tab, share)
        return tab.texts("#tooltip:not([hidden]) .mark")

    crop = {"code": "crop", "text": "rows 2 to 265"}
    warned = {"warnings": ["it lacks some"], "warning_codes": ["frames"]}
    log = vmafx_log(list(range(101)), adjustments=[crop], **warned)
    for frame in log["frames"]:
        frame["refFrameNum"] = frame["frameNum"] + 3 * (frame["frameNum"] >= 50)
    show(tab, save("a.json", log))
    lost = "the encode lacks 3 frames of the reference before this"
    assert [marks(share) for share in (0, 0.25, 0.5)] == [["rows 2 to 265"], [], [lost]]

    warning = "at frame 75 (00:00:03.000), the encode loses 2 frames"
    show(
        tab,
        save("a.json", vmafx_log(list(range(101)), warnings=[warning], warning_codes=["frames"])),
    )
    assert [marks(share) for share in (0, 0.75)] == [[], [warning]]


def test_a_moment_names_the_features_that_fell(tab):
    log = vmafx_log([90] * 50 + [40] + [90] * 9 + [60] + [90] * 39)
    add_metric(log, "integer_adm2", [0.9] * 50 + [0.5] + [0.9] * 49)
    add_metric(log, "cambi", [1] * 60 + [11] + [1] * 39)
    add_metric(log, "psnr_y", [40] * 50 + [45] + [40] * 49)
    show(tab, save("a.json", log))
    assert rows(tab, ".moment[open]") == [["integer_adm2edges and texture", "0.5000", "0.8960"]]
    tab.click(".moments td:nth-child(3) a")
    assert rows(tab, ".moment[open]") == [["cambibanding", "11.0000", "1.1000"]]
