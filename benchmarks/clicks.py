"""From a click to the painted results, in Chromium.

    python -m benchmarks.clicks [FOLDER] [--no-best]

On corel900, the default, a plain Streamlit grid is timed in the same run. The folder is indexed
first, in the usual cache; ``--no-best`` leaves out ``best`` and feedback, which need more features.
"""

import argparse
import contextlib
import re
import socket
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Error, Page

import cbir
from benchmarks.timing import decode_time, real_data
from cbir.cli.common import progress_display
from tests.browser.driving import chromium, serving, visit, wait_until_idle, watched_page

WARM_UPS, CLICKS = 2, 15

# Clicks, waits until `count` pictures that were not there before have loaded, then for a frame.
_TIME_A_CLICK = """async (target, [selector, count]) => {
    const root = target.getRootNode();
    const images = () => [...root.querySelectorAll(selector)];
    const old = new Map(images().map((image) => [image, image.src]));
    const isNew = (image) => old.get(image) !== image.src && image.complete && image.naturalWidth;
    const start = performance.now();
    target.click();
    do await new Promise(requestAnimationFrame);
    while (images().filter(isNew).length < count);
    await new Promise((painted) => setTimeout(painted));
    return (performance.now() - start) / 1000;
}"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--no-best", action="store_true")
    options = parser.parse_args()
    folder = options.folder or real_data() / "corel900"
    with progress_display() as progress:
        methods = cbir.SEVEN if options.no_best else (*cbir.SEVEN, "best")
        count = len(cbir.Index(folder).build(methods, progress))
    decode = decode_time()
    print(f"{count:,} images; one decode is {1000 * decode:.2f} ms; medians of {CLICKS} clicks")

    def report(name: str, seconds: float, note: str = "") -> float:
        print(f"{name:<28}{1000 * seconds:7.0f} ms {seconds / decode:7.0f} decodes  {note}")
        return seconds

    with chromium() as browser:
        with serving(folder) as server, watched_page(browser) as page:
            seven = report(
                "Compare, 7 x 20", compare_click(page, server.url(top=20, best="off"), 140)
            )
            _print_peak_memory(server.pid)
            if not options.no_best:
                both = compare_click(page, server.url(top=20), 160)
                report("Compare, with best", both, f"{both / seven:.2f}x the seven alone")
                feedback = _feedback(page, server.url("feedback"))
                report("A round of learned feedback", feedback, f"{feedback / seven:.2f}x Compare")
        if options.folder is None:
            with _plain_server(folder) as address, watched_page(browser) as page:
                plain = _plain(page, address)
            report("st.image and st.button", plain, f"{plain / seven:.1f}x Compare (target: 4x)")


def compare_click(page: Page, url: str, pictures: int) -> float:
    visit(page, url)
    tiles = page.locator(".st-key-comparison .tile")
    asked: set[str] = set()
    times = []
    for _ in range(WARM_UPS + CLICKS):
        # A query that the server has not seen, so that every method really searches.
        paths = tiles.evaluate_all("tiles => tiles.map(tile => tile.dataset.path)")
        place = max(place for place, path in enumerate(paths) if path not in asked)
        asked.add(paths[place])
        times.append(tiles.nth(place).evaluate(_TIME_A_CLICK, [".tile img", pictures]))
        wait_until_idle(page)
    return statistics.median(times[WARM_UPS:])


def _feedback(page: Page, url: str) -> float:
    visit(page, url + "?marked=hidden")
    times = []
    for _ in range(WARM_UPS + CLICKS):
        page.locator(".now .tile").last.click()
        wait_until_idle(page)
        times.append(page.locator(".refine").evaluate(_TIME_A_CLICK, [".now img", 20]))
        wait_until_idle(page)
    return statistics.median(times[WARM_UPS:])


def _plain(page: Page, address: str) -> float:
    while True:
        with contextlib.suppress(Error):
            page.goto(address)
            break
        page.wait_for_timeout(300)
    buttons = page.get_by_role("button", name="Use", exact=True)
    buttons.nth(139).wait_for()
    times = []
    for _ in range(WARM_UPS + CLICKS):
        wait_until_idle(page)
        times.append(buttons.first.evaluate(_TIME_A_CLICK, ['[data-testid="stImage"] img', 140]))
    return statistics.median(times[WARM_UPS:])


@contextlib.contextmanager
def _plain_server(folder: Path) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as trial:
        port = trial.getsockname()[1]
    script = Path(__file__).with_name("plain_grid.py")
    # The same settings for speed as the dashboard has, so that only the page differs.
    flags = (
        f"--server.address=127.0.0.1 --server.port={port} --server.headless=true "
        "--browser.gatherUsageStats=false --server.fileWatcherType=none --runner.postScriptGC=false"
    )
    command = [sys.executable, "-m", "streamlit", "run", script, *flags.split(), "--", folder]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


def _print_peak_memory(pid: int) -> None:
    with contextlib.suppress(FileNotFoundError):  # only Linux has it
        kilobytes = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]
        print(f"The server's peak memory so far: {int(kilobytes) / 1024:,.0f} MB (target: 1,500)")


if __name__ == "__main__":
    main()
