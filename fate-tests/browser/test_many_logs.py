# SPDX-License-Identifier: LGPL-2.1-or-later

"""Very many logs. These tests need no browser."""

import os
import subprocess

import pytest

from checks import PAGE
from logs import save, vmafx_log

COUNT = 8000


# Linear work needs less than a tenth of the limit, which counts CPU time and so ignores the
# machine's load. Comparing each log with each other one needs several times the limit.
@pytest.mark.parametrize("layout", ["qa/{0}.json", "{0}/vmaf.json", "{1}/qa/{0}.json"])
def test_no_two_logs_are_compared(layout):
    arguments = []
    for i in range(COUNT):
        log = vmafx_log([i / 100, 90])
        log["frames"][1]["time"] = i + 1
        path = save(layout.format(i, i // 2), log)
        arguments += [path, f"--bitrate={path}={i + 1}k"]
    limited = ["prlimit", "--cpu=10", os.environ["VMAFX"], "report", *arguments]
    subprocess.run(limited, check=True)
    page = PAGE.read_text()
    assert page.count('"isWasted":') == COUNT
    assert f'"bits":{COUNT}000.0' in page
