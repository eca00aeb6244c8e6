# SPDX-License-Identifier: LGPL-2.1-or-later

"""Runs the tests of `vmafx report`, each in an empty folder, and prints TAP."""

import importlib
import os
import shutil
import sys
import tempfile
import traceback
from pathlib import Path

from chromium import Chromium


def find_tests():
    for path in sorted(Path(__file__).parent.glob("test_*.py")):
        members = vars(importlib.import_module(path.stem))
        yield from (members[name] for name in members if name.startswith("test_"))


def run_test(number, test, tab):
    """A test that takes an argument gets the browser's tab. Returns False if it fails."""
    title = f"{number} - report: {test.__name__.removeprefix('test_').replace('_', ' ')}"
    arguments = [tab] * test.__code__.co_argcount
    if not all(arguments):
        print(f"ok {title} # SKIP no chromium")
        return True
    try:
        test(*arguments)
    except Exception:  # noqa: BLE001 - one test's fault must not hide the others
        print(f"not ok {title}")
        for line in traceback.format_exc().splitlines():
            print(f"# {line[:500]}")
        return False
    print(f"ok {title}", flush=True)
    return True


def main(vmafx, ffmpeg):
    for name, program in ("VMAFX", vmafx), ("FFMPEG", ffmpeg):
        os.environ[name] = os.path.abspath(shutil.which(program) or program)
    chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    results = []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as work:
        tab = chromium and Chromium(chromium, Path(work, "profile"))
        for number, test in enumerate(list(find_tests()), 1):
            os.chdir(tempfile.mkdtemp(dir=work))
            results.append(run_test(number, test, tab))
        if tab:
            tab.close()
    print(f"1..{len(results)}")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
