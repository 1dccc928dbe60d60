"""From a parameter change to Inspect's painted panels, beside a click on Compare, in Chromium.

    python -m benchmarks.inspect_redraw

Every change is to settings that are not indexed, and the run fails if one of them becomes so.
"""

import os
import statistics
import sys
import tempfile

from playwright.sync_api import Page

import cbir
from benchmarks.clicks import compare_click
from benchmarks.timing import decode_time, real_data
from tests.browser.driving import chromium, serving, view_of, visit, wait_until_idle, watched_page

WARM_UPS, CHANGES = 2, 7
QUERY = "buses/310.jpg"
# The method at the settings that it starts from, its slider, and the view.
CASES = (
    ("primitives:radius=16", "Radius", "sees"),
    ("primitives:radius=26", "Radius", "why"),
    ("dominant_color:merge=17", "Merge", "sees"),
    ("color_structure:window=9", "Window", "sees"),
    ("wdsch:bins=51", "Bins", "sees"),
    ("wdsch:bins=71", "Bins", "why"),
)

# A slider waits for more key presses before it reports, so the clock starts as the change is sent.
_STAMP_MESSAGES = """
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (message) {
        window.sentAt ??= performance.now();
        return send.call(this, message);
    };
"""
_AWAIT_REDRAW = """panels => {
    const old = panels.dataset.spec;
    window.sentAt = null;
    window.redrawn = (async () => {
        do await new Promise(requestAnimationFrame);
        while (panels.dataset.spec === old);
        await new Promise((painted) => setTimeout(painted));
        return (performance.now() - window.sentAt) / 1000;
    })();
}"""


def main() -> None:
    folder, decode = real_data() / "corel900", decode_time()
    with tempfile.TemporaryDirectory() as cache:
        os.environ["CBIR_CACHE_DIR"] = cache
        collection = cbir.Index(folder).build()
        with serving(folder) as server, chromium() as browser, watched_page(browser) as page:
            page.add_init_script(_STAMP_MESSAGES)
            click = compare_click(page, server.url(top=20, best="off"), 140)
            print(f"{'A click on Compare, 7 x 20':<32}{1000 * click:6.0f} ms")
            for spec, slider, view in CASES:
                visit(page, server.url("inspect", query=QUERY, inspect=spec, view=view))
                seconds = _redraw(page, slider)
                print(
                    f"{spec.partition(':')[0] + ', ' + view:<32}{1000 * seconds:6.0f} ms"
                    f"{seconds / decode:6.0f} decodes  {seconds / click:.2f}x Compare "
                    "(target: about 1)"
                )
                if collection.is_indexed(cbir.method(view_of(page)["inspect"])):
                    sys.exit(f"Changing {spec} indexed the collection.")


def _redraw(page: Page, slider: str) -> float:
    times = []
    for _ in range(WARM_UPS + CHANGES):
        page.locator(".st-key-panels .panels[data-spec]").evaluate(_AWAIT_REDRAW)
        page.get_by_role("slider", name=slider).press("ArrowRight")
        times.append(page.evaluate("window.redrawn"))
        wait_until_idle(page)
    return statistics.median(times[WARM_UPS:])


if __name__ == "__main__":
    main()
