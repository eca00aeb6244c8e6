# SPDX-License-Identifier: LGPL-2.1-or-later

"""Makes logs whose scores the tests choose."""

import json
from pathlib import Path

# Kilobits a second, and mean scores.
OLD_LADDER = [(400, 52), (1000, 74), (2500, 89), (6000, 96)]


def libvmaf_log(scores, metric="vmaf", step=1):
    frames = [{"frameNum": i * step, "metrics": {metric: score}} for i, score in enumerate(scores)]
    return {"version": "3.0.0", "fps": 41.5, "frames": frames}


def vmafx_log(scores, bitrate=None, reference="source.mov", model="abc", rate=None, **more):
    log = libvmaf_log(scores)
    for frame in log["frames"]:
        frame["time"] = frame["frameNum"] / (rate or 25)
    log["vmafx"] = {
        "format": 1,
        "models": [{"name": "vmaf", "source": "vmaf_v0.6.1", "sha256": model}],
        "distorted": {"bitrate": bitrate} if bitrate else {},
        "reference": {"file": reference},
        **more,
    }
    if rate:
        log["vmafx"]["distorted"]["frame_rate"] = rate
    return log


def add_metric(log, name, values):
    for frame, value in zip(log["frames"], values, strict=True):
        frame["metrics"][name] = value
    return log


def gate(text, value, limit, passed):
    return {"fail_if": text, "value": value, "limit": limit, "passed": passed}


def save(name, log):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(log if isinstance(log, bytes) else json.dumps(log).encode())
    return name


def save_ladder(folder, rungs, **more):
    return [
        save(f"{folder}/{rate}k.json", vmafx_log([mean - 1, mean + 1], rate * 1000, **more))
        for rate, mean in rungs
    ]
