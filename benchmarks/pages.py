"""Opening each page in Chromium, and the very first launch.

    python -m benchmarks.pages [FOLDER]

Times run from following a link in the bar until the page is still, less the quarter of a second
that it takes to be sure of that. The first visit includes what the page computes once and caches.
"""

import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser

import cbir
from benchmarks.timing import decode_time, real_data
from tests.browser.driving import chromium, serving, visit, wait_until_idle, watched_page

PAGES = ("Inspect", "Feedback", "Evaluate", "Map", "Learn", "Datasets", "Compare")
SETTLING_SECONDS = 0.225


def main() -> None:
    folder = Path(sys.argv[1]) if sys.argv[1:] else real_data() / "corel900"
    count = len(cbir.Index(folder).build([*cbir.SEVEN, "best"]))
    print(f"{count:,} images; one decode is {1000 * decode_time():.2f} ms")
    with chromium() as browser:
        open_pages(browser, folder)
        if not sys.argv[1:]:
            first_launch(browser)


def open_pages(browser: Browser, folder: Path) -> None:
    start = time.perf_counter()
    with serving(folder) as server, watched_page(browser) as page:
        visit(page, server.url())
        print(f"From the command to Compare, indexed: {time.perf_counter() - start:.1f} s")

        def follow(name: str) -> float:
            start = time.perf_counter()
            page.locator(".st-key-bar").get_by_role("link", name=name).click()
            page.locator(f'.cbir-brand[data-page="{name.lower()}"]').wait_for()
            wait_until_idle(page)
            return time.perf_counter() - start - SETTLING_SECONDS

        visits = [list(map(follow, PAGES)) for _ in range(2)]
    for name, first, again in zip(PAGES, *visits, strict=True):
        print(f"{name:10} first {first:6.2f} s, again {again:5.2f} s")


def first_launch(browser: Browser) -> None:
    with tempfile.TemporaryDirectory() as empty:
        start = time.perf_counter()
        fresh = {"CBIR_CACHE_DIR": f"{empty}/cache", "NUMBA_CACHE_DIR": f"{empty}/numba"}
        with serving(**fresh) as server, watched_page(browser) as page:
            page.goto(server.url())
            page.locator(".cbir-progress").first.wait_for()
            shown = last_shown = time.perf_counter()
            longest_gap = 0.0
            while not page.locator(".grid .tile").count():
                if page.locator(".cbir-progress").count():
                    last_shown = time.perf_counter()
                longest_gap = max(longest_gap, time.perf_counter() - last_shown)
                page.wait_for_timeout(100)
            painted = time.perf_counter()
    print(
        f"First launch, compiling: progress after {shown - start:.1f} s, never away for more than "
        f"{longest_gap:.1f} s; results after {painted - start:.1f} s"
    )


if __name__ == "__main__":
    main()
