"""Driving the machine's own Chromium. As a command, it takes the manual's picture of the page:

python -m tests.integrations.server.browsing docs/page.png
"""

import os
import shutil
import sys
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from chuviet.integrations.server.models import Models
from tests.integrations.server.serving import serving

_NAMES = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)
PATIENCE_MILLISECONDS = 120_000  # on a busy machine, the API's page alone can take 30 s
expect.set_options(timeout=PATIENCE_MILLISECONDS)


@contextmanager
def chromium():
    # The browser looks up no name, so neither it nor a page can reach past loopback.
    flags = ["--disable-gpu", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as driver, driver.chromium.launch(executable_path=CHROMIUM, args=flags) as browser:
        yield browser


def take_picture(path):
    with serving(Models()) as address, chromium() as browser:
        page = browser.new_page(viewport={"width": 1080, "height": 640}, device_scale_factor=1.5)
        page.goto(f"{address}/#en")
        page.click("#example")
        for part in ("#entities mark mark", "#words mark", "#suggestions button"):
            expect(page.locator(part).first).to_be_visible()
        page.locator(".doubt").last.click()
        expect(page.locator("#forms")).to_be_visible()
        page.screenshot(path=path, full_page=True)


if __name__ == "__main__":
    take_picture(sys.argv[1])
