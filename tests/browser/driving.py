"""Driving the real dashboard in Chromium: for tests, benchmarks and screenshots."""

import contextlib
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 180_000
expect.set_options(timeout=60_000)

_IDLE = """() => new Promise((resolve) => {
    let calm = 0;
    const look = () => {
        const app = document.querySelector('[data-test-connection-state="CONNECTED"]');
        const idle = app?.dataset.testScriptState === "notRunning"
            && !document.querySelector('[data-stale="true"], [data-testid="stSkeleton"]');
        calm = idle ? calm + 1 : 0;
        calm > 8 ? resolve(true) : setTimeout(look, 25);
    };
    look();
})"""


@dataclass(frozen=True)
class Server:
    address: str
    """As the command printed it, with the view that it was given."""
    pid: int

    def url(self, page="", **view):
        """The address of a page: ``server.url("inspect", query="buses/300.jpg")``."""
        path = "/" if page == "compare" else f"/{page}"
        return urlsplit(self.address)._replace(path=path, query=urlencode(view)).geturl()


@contextlib.contextmanager
def serving(*arguments, **environment):
    """The real ``cbir`` command with these arguments, on a free port."""
    command = [Path(sys.executable).with_name("cbir"), *arguments, "--no-browser", "--port", "0"]
    variables = os.environ | {name: str(value) for name, value in environment.items()}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=variables) as process:
        try:
            announcement = process.stdout.readline()
            assert "http://" in announcement, f"The server did not start: {announcement!r}"
            yield Server(announcement.split()[-1], process.pid)
        finally:
            process.kill()


@contextlib.contextmanager
def chromium():
    """The system's Chromium, or else Playwright's own."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser
        browser.close()


@contextlib.contextmanager
def watched_page(browser, width=1440, height=900, scheme="light"):
    """A tab that fails on a request to another host, a script error or an unexpected error."""
    size = {"width": width, "height": height}
    with browser.new_context(viewport=size, color_scheme=scheme) as context:
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        faults = []

        def check_host(url):
            if urlsplit(url).hostname not in ("127.0.0.1", "localhost", None):
                faults.append(f"Request to {url}")

        context.on("request", lambda request: check_host(request.url))
        page.on("websocket", lambda socket: check_host(socket.url))
        page.on("pageerror", lambda error: faults.append(f"Script error: {error}"))
        yield page
        assert not faults, faults
        assert_no_crash(page)


def assert_no_crash(page):
    crash = page.get_by_test_id("stException").or_(page.get_by_text("Something went wrong"))
    messages = crash.or_(page.get_by_text("BidiComponent Error")).all_inner_texts()
    assert not messages, messages


def wait_until_idle(page):
    """Wait until no run is under way. After a click, first expect what it should change."""
    page.wait_for_function(_IDLE)
    assert_no_crash(page)


def visit(page, url):
    page.goto(url)
    page.locator(".cbir-brand").wait_for()
    wait_until_idle(page)


def view_of(page):
    """The parameters in the address bar."""
    return dict(parse_qsl(urlsplit(page.evaluate("location.href")).query))
