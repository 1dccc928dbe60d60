"""The pictures of the README and the manual, on a built-in collection.

python -m benchmarks.screenshots
"""

import tempfile
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.driving import chromium, serving, visit, wait_until_idle, watched_page

FOLDER = Path(__file__).parent.parent / "docs" / "images"


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as empty,
        serving(CBIR_DATA_DIR=empty) as server,
        chromium() as browser,
        watched_page(browser, 1440, 860) as page,
    ):
        visit(page, server.url())
        page.get_by_role("group", name="Best", exact=True).locator(".tile").first.wait_for()
        wait_until_idle(page)
        page.screenshot(path=FOLDER / "compare.png")

        visit(page, server.url("feedback", dataset="photos"))
        page.get_by_role("button", name="Mark as the paper’s user").click()
        expect(page.get_by_text("After round 1")).to_be_visible()
        page.mouse.move(0, 0)
        wait_until_idle(page)
        page.screenshot(path=FOLDER / "feedback.png")
    print(f"Saved in {FOLDER}")


if __name__ == "__main__":
    main()
