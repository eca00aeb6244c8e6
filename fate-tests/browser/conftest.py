# SPDX-License-Identifier: LGPL-2.1-or-later

"""Fixtures for the tests of `vmafx report` and `vmafx compare`. FFMPEG and VMAFX may name the programs to test."""

import os
import shutil
from pathlib import Path

import pytest

pytest.register_assert_rewrite("checks")

BUILT = Path(__file__).resolve().parents[2] / "build/bin"

CHROMIUM_FLAGS = [
    "--headless",
    "--no-sandbox",  # Chromium has no sandbox as root, and opens only the tests' own pages.
    "--disable-component-update",
    "--disable-dev-shm-usage",
    "--disable-gpu",
    "--hide-scrollbars",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


def pytest_configure():
    """Makes the programs' paths absolute, since the tests change folders."""
    ffmpeg = Path(os.environ.get("FFMPEG", BUILT / "ffmpeg")).absolute()
    vmafx = Path(os.environ.get("VMAFX", ffmpeg.with_name("vmafx"))).absolute()
    os.environ.update(FFMPEG=str(ffmpeg), VMAFX=str(vmafx))


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def tab(tmp_path_factory):
    """One tab of headless Chromium for all tests. CHROMIUM may name the browser."""
    webdriver = pytest.importorskip("selenium.webdriver")
    chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    chromedriver = shutil.which("chromedriver")
    if not chromium or not chromedriver:
        pytest.skip("needs chromium and chromedriver")
    from tab import Tab

    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    options.ignore_local_proxy_environment_variables()  # chromedriver listens on loopback.
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    for flag in CHROMIUM_FLAGS:
        options.add_argument(flag)
    home = str(tmp_path_factory.mktemp("chromium"))
    environment = {**os.environ, "XDG_CONFIG_HOME": home, "XDG_CACHE_HOME": home}
    service = webdriver.chrome.service.Service(chromedriver, env=environment)
    with webdriver.Chrome(service=service, options=options) as driver:
        yield Tab(driver)
