"""The HTTP server: the page, the API and the probes, for the hosts that may ask."""

import asyncio
import socket
from ipaddress import ip_address

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from foreshock_worker.errors import Failure
from foreshock_worker.web.api import Api
from foreshock_worker.web.document import document
from foreshock_worker.web.follower import Follower
from foreshock_worker.web.settings import Serving

HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
PROBES = ("/healthz", "/readyz")
SHUTDOWN_S = 1.0


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise Failure(f"serve-listen: cannot listen on {host}:{port}: {error.strerror}") from None


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def serve(listener: socket.socket, follower: Follower, settings: Serving) -> None:
    """Until SIGTERM or Ctrl-C."""
    is_guarded = bool(settings.serve_hosts) or _is_loopback(listener.getsockname()[0])
    app = web.Application(middlewares=[_only_for(settings.serve_hosts)] if is_guarded else [])
    app.add_routes([*_page_routes(follower), *Api(follower).routes()])
    app.on_response_prepare.append(_add_headers)
    web.run_app(
        app,
        sock=listener,
        print=None,
        access_log=None,
        shutdown_timeout=SHUTDOWN_S,
        handler_cancellation=True,
        loop=asyncio.new_event_loop(),
    )


def _page_routes(follower: Follower) -> list[web.RouteDef]:
    page = document({"source": "live", "name": follower.name})

    async def index(_request: web.Request) -> web.Response:
        return web.Response(text=page, content_type="text/html")

    async def healthy(_request: web.Request) -> web.Response:
        is_alive = follower.is_alive()
        return web.Response(
            text="ok\n" if is_alive else "stopped\n", status=200 if is_alive else 503
        )

    async def ready(_request: web.Request) -> web.Response:
        state = follower.status()["state"]
        return web.Response(text=f"{state}\n", status=200 if state == "live" else 503)

    return [web.get("/", index), web.get("/healthz", healthy), web.get("/readyz", ready)]


def _only_for(hosts: tuple[str, ...]) -> Middleware:
    """Any site can point its own name at 127.0.0.1, and so read this one through a browser."""

    @web.middleware
    async def check_host(request: web.Request, handler: Handler) -> web.StreamResponse:
        name = _without_port(request.headers.get("Host", "").lower())
        # A probe asks by the pod's address, and is told nothing of the data.
        if name not in hosts and not _is_loopback(name) and request.path not in PROBES:
            raise web.HTTPForbidden(text="This host name is not served. Add it to serve-hosts.\n")
        return await handler(request)

    return check_host


def _without_port(host: str) -> str:
    name, colon, port = host.rpartition(":")
    return (name if colon and port.isdecimal() else host).strip("[]")


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


async def _add_headers(_request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
