# SPDX-License-Identifier: LGPL-2.1-or-later

"""The pictures in the report of `vmafx score`, on a clip whose frames show their numbers."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from checks import PLOT, holds, text, tooltip

WIDTH, HEIGHT, DAMAGED = 640, 360, 77
BITS, BIT_WIDTH = 8, 80
DAMAGE = {"x": 440, "y": 220, "w": 96, "h": 64}
GREEN = (40, 180, 60)
MOMENT = ".moment[open]"


def ffmpeg(*arguments):
    command = [os.environ["FFMPEG"], "-nostdin", "-v", "error", *arguments]
    return subprocess.run(command, capture_output=True, check=True, text=True).stdout


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    """The top of each frame has its number in bits. The encode is smaller, and starts late."""
    if not {"libx264", "mjpeg"} <= set(ffmpeg("-encoders").split()):
        pytest.skip("needs the encoders libx264 and mjpeg")
    folder = tmp_path_factory.mktemp("clips")
    bits = f"color=s={BITS}x2,format=gray,geq='255*mod(floor(N/pow(2,X)),2)'"
    graph = (
        f"{bits},scale={WIDTH}:40:flags=neighbor[bits];color=0x{bytes(GREEN).hex()}:s=80x80[green];"
        f"testsrc2=s={WIDTH}x{HEIGHT},gblur=sigma=3[scene];"
        "[scene][bits]overlay=format=rgb[numbered];"
        "[numbered][green]overlay=0:280:format=rgb,scale=out_color_matrix=bt709,format=yuv420p"
    )
    x264 = "-c:v", "libx264", "-preset", "veryfast", "-sc_threshold", "0"
    ffmpeg("-lavfi", graph, "-frames:v", "100", *x264, "-crf", "12", "-g", "30", folder / "ref.mp4")
    box = ":".join(f"{key}={value}" for key, value in DAMAGE.items())
    damage = f"drawbox={box}:c=gray:t=fill:enable='eq(n,{DAMAGED})'"
    chain = f"{damage},trim=start_frame=3,setpts=PTS-STARTPTS,scale=480:270"
    ffmpeg("-i", folder / "ref.mp4", "-vf", chain, *x264, "-g", "20", folder / "enc.mp4")
    return folder


@pytest.fixture
def page(tab, clips):
    command = [os.environ["VMAFX"], "score", "--ffmpeg", os.environ["FFMPEG"], "--out", "qa"]
    inputs = "--reference", "ref.mp4", "enc.mp4", "--offset", "3", "--parts", "2"
    subprocess.run([*command, *inputs], cwd=clips, capture_output=True, check=True)
    tab.open(clips / "qa/report.html", height=2400)
    assert tab.faults() == []
    return tab


def pixels(tab, selector, places):
    """Returns the image's colours at these shares of its width and height."""
    reading = f"""node.decode().then(() => {{
        const canvas = new OffscreenCanvas(node.naturalWidth, node.naturalHeight);
        const context = canvas.getContext("2d", {{ willReadFrequently: true }});
        context.drawImage(node, 0, 0);
        return {json.dumps(places)}.map(([x, y]) =>
            [...context.getImageData(x * canvas.width, y * canvas.height, 1, 1).data].slice(0, 3));
    }})"""
    return tab.evaluate(f"(node => {reading})(document.querySelector('{MOMENT} {selector}'))")


def number_shown(tab, side):
    places = [((bit + 0.5) * BIT_WIDTH / WIDTH, 20 / HEIGHT) for bit in range(BITS)]
    colours = pixels(tab, f".whole .{side}", places)
    return sum((colour[1] > 128) << bit for bit, colour in enumerate(colours))


def is_grey(colour):
    return all(abs(value - 128) < 12 for value in colour)


def test_the_pictures_are_those_of_the_damaged_frame(page):
    holds(text(page, MOMENT), f"Frame {DAMAGED - 3}, against frame {DAMAGED} of the reference")
    assert [number_shown(page, side) for side in ("reference", "encode")] == [DAMAGED, DAMAGED]

    middle = ((DAMAGE["x"] + DAMAGE["w"] / 2) / WIDTH, (DAMAGE["y"] + DAMAGE["h"] / 2) / HEIGHT)
    for side, is_damaged in ("reference", False), ("encode", True):
        spot, green = pixels(page, f".whole .{side}", [middle, (40 / WIDTH, 320 / HEIGHT)])
        assert is_grey(spot) == is_damaged
        assert green == pytest.approx(GREEN, abs=5)


def test_every_moment_shows_its_own_frame(page):
    count = len(page.texts(".moments a"))
    assert count == 5
    for rank in range(count):
        page.click(f".moments td:nth-of-type({rank + 1}) a")
        named = int(text(page, f"{MOMENT} .facts").split()[4])
        assert [number_shown(page, side) for side in ("reference", "encode")] == [named, named]


def test_the_map_and_the_crop_are_on_the_damage(page):
    grid = [(x, y) for x in range(8, WIDTH, 16) for y in range(8, HEIGHT, 16)]
    colours = pixels(page, ".map", [(x / WIDTH, y / HEIGHT) for x, y in grid])
    glowing = {place for place, colour in zip(grid, colours, strict=True) if colour[0] > 200}
    left, top, width, height = DAMAGE.values()
    inside = {(x, y) for x, y in grid if left <= x < left + width and top <= y < top + height}
    assert glowing <= inside
    assert len(glowing) > 0.9 * len(inside)

    frame, box = page.box(f"{MOMENT} .map"), page.box(f"{MOMENT} .region")
    x = (box["x"] - frame["x"]) * WIDTH / frame["width"]
    y = (box["y"] - frame["y"]) * HEIGHT / frame["height"]
    assert page.each(f"{MOMENT} .crops img", "[node.width, node.naturalWidth]") == [[320, 320]] * 2
    corners = [(left + 8, top + 8), (left + width - 8, top + height - 8), (left - 12, top + 8)]
    places = [((across - x) / 320, (down - y) / 200) for across, down in corners]
    assert list(map(is_grey, pixels(page, ".crops .encode", places))) == [True, True, False]
    assert not any(map(is_grey, pixels(page, ".crops .reference", places)))


def test_the_wipe_follows_the_pointer_and_fits_a_phone(page, clips):
    box = page.box(f"{MOMENT} .wipe")
    page.move_to(box["x"] + 0.8 * box["width"], box["y"] + 100)
    page.actions().click().perform()
    edge = page.box(f"{MOMENT} .edge")["x"]
    assert (edge - box["x"]) / box["width"] == pytest.approx(0.8, abs=0.02)
    holds(page.each(f"{MOMENT} .wipe .encode", "getComputedStyle(node).clipPath")[0], "8")

    page.open(clips / "qa/report.html", width=360)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.open_without_scripts(clips / "qa/report.html")
    assert page.each(f"{MOMENT} img", "node.checkVisibility()") == [True] * 5


def test_types_sizes_and_keyframes_are_those_that_ffprobe_gives(page, clips):
    probe = [Path(os.environ["FFMPEG"]).with_name("ffprobe"), "-v", "error", "-of", "json"]
    entries = "-show_entries", "frame=pict_type,pkt_size,key_frame", clips / "enc.mp4"
    frames = json.loads(subprocess.check_output([*probe, *entries]))["frames"]
    damaged = frames[DAMAGED - 3]
    holds(text(page, MOMENT), f"{damaged['pict_type']}-frame of {int(damaged['pkt_size']):,} bytes")

    page.click(PLOT)
    page.press_right_arrow()
    for _ in range(21):
        place, _score, coding = tooltip(page)
        frame = frames[int(place.split()[-1])]
        assert coding.endswith(", keyframe") == bool(frame["key_frame"])
        size = float(coding.split()[0]) * (1000 if " kB" in coding else 1)
        assert size == pytest.approx(int(frame["pkt_size"]), rel=0.006)
        page.press_right_arrow()
    height = page.box(PLOT)["height"]
    page.click("#showsCoding")
    assert height > page.box(PLOT)["height"] == 300
