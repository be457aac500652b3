"""A stand-in for Alertmanager's API, for the tests that run without the real one."""

import json
import threading
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

from foreshock_worker.alerting.alertmanager import Alertmanager


def post(urls, alerts):
    with closing(Alertmanager(urls)) as cluster:
        return cluster.post(alerts)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        alerts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.before_reply()
        status = self.server.status
        if status == 200:
            self.server.alerts += alerts
        self.server.requests.append(self)
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def receiving(status=200):
    """A server with `url`, the `alerts` that it took, all `requests`, and a `status` to change."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.status, server.alerts, server.requests = status, [], []
        server.before_reply = lambda: None
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
