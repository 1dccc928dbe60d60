"""A download server on loopback, which can misbehave."""

import contextlib
import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cbir.datasets.catalogue import Offer


class Mirror(ThreadingHTTPServer):
    """Serves ``content``; ``fault`` is None, "cut", "changed", "missing" or "endless"."""

    def __init__(self, content):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.content, self.fault, self.requests = content, None, 0
        url = f"http://127.0.0.1:{self.server_port}/pets.tgz"
        checksum = f"sha256:{hashlib.sha256(content).hexdigest()}"
        self.offer = Offer("Pets", "Two kinds of pet.", "CC0", url, len(content), checksum)

    def stop(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        content, fault = self.server.content, self.server.fault
        self.send_response(404 if fault == "missing" else 200)
        if fault != "endless":
            self.send_header("Content-Length", len(content))
        self.end_headers()
        with contextlib.suppress(OSError):
            self.wfile.write({"cut": content[:-100], "changed": content[::-1]}.get(fault, content))
            while fault == "endless":
                self.wfile.write(content)

    def log_message(self, *arguments):
        pass


@contextlib.contextmanager
def mirroring(content):
    mirror = Mirror(content)
    threading.Thread(target=mirror.serve_forever, args=[0.02], daemon=True).start()
    try:
        yield mirror
    finally:
        mirror.stop()
