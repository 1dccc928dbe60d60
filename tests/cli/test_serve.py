import contextlib
import http.client
import os
import signal
import socket
import subprocess
from urllib.parse import urlsplit

import pytest

from cbir.cli import serve
from tests.browser.driving import serving
from tests.pictures import CBIR, run_cbir


@pytest.fixture
def busy_port():
    with socket.create_server(("127.0.0.1", 0)) as holder:
        yield holder.getsockname()[1]


def test_a_busy_usual_port_gives_way_to_a_free_one(busy_port, monkeypatch):
    monkeypatch.setattr(serve, "_USUAL_PORTS", [busy_port])
    port = serve._free_port(None)
    assert port not in (0, busy_port)
    socket.create_server(("127.0.0.1", port)).close()


def test_what_cannot_work_is_refused_before_the_server_starts(busy_port):
    for arguments, cause in (
        (["--port", busy_port], f"Cannot listen on port {busy_port}"),
        (["no-such-folder"], "no-such-folder"),
        (["--method", "primitivs"], "Did you mean primitives?"),
        (["--set", "match"], "NAME=VALUE"),
    ):
        result = run_cbir(*arguments, "--no-browser")
        assert result.returncode == 1
        assert cause in result.stderr and "Traceback" not in result.stderr


def test_only_this_machines_own_pages_may_connect():
    # A user's own Streamlit settings must not open it up.
    with serving(STREAMLIT_SERVER_ENABLE_CORS="false") as server:
        own = urlsplit(server.address).netloc

        def status(host, origin):
            headers = {
                "Host": host,
                "Origin": f"http://{origin}",
                "Connection": "Upgrade",
                "Upgrade": "websocket",
                "Sec-WebSocket-Version": "13",
                "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
            }
            with contextlib.closing(http.client.HTTPConnection(own, timeout=60)) as connection:
                connection.request("GET", "/_stcore/stream", headers=headers)
                return connection.getresponse().status

        assert status(own, own) == 101
        assert status(own, "other.invalid") == status("other.invalid", "other.invalid") == 403


def test_it_opens_the_browser_on_the_view_and_stops_quietly():
    command = [*CBIR, "--port", "0", "--page", "feedback", "--query", "a b/c.jpg"]
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, env=os.environ | {"BROWSER": "echo"}, **output) as process:
        try:
            announced, opened = process.stdout.readline(), process.stdout.readline()
            assert announced.endswith(opened)
            assert opened.endswith("/feedback?query=a+b%2Fc.jpg\n")
            process.send_signal(signal.SIGINT)
            assert "Traceback" not in process.communicate(timeout=120)[0]
        finally:
            process.kill()
