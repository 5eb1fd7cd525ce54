"""The checks that reject a request before its body is parsed."""

import asyncio
from ipaddress import ip_address

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from recognizer.server.config import ServerConfig
from recognizer.server.errors import create_error_response


class RejectionError(Exception):
    """The arguments are the error code and the message."""


class LimitMiddleware:
    """Enforces `config`, and stores the deadline of a POST request as `request.state.deadline`."""

    def __init__(self, app: ASGIApp, config: ServerConfig) -> None:
        self._app, self._config = app, config
        self._active_count = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            if scope["type"] == "http":
                self._check_host(Headers(scope=scope))
            if scope.get("method") == "POST":
                await self._handle_post(Request(scope, receive), send)
            else:
                await self._app(scope, receive, send)
        except RejectionError as error:
            await create_error_response(*error.args)(scope, receive, send)
        except ClientDisconnect:
            return

    def _check_host(self, headers: Headers) -> None:
        """Without this check, a web page could reach a loopback server through DNS rebinding."""
        header = headers.get("host", "").lower()
        name = header[1:].partition("]")[0] if header.startswith("[") else header.partition(":")[0]
        allowed_hosts = self._config.allowed_hosts
        if not (allowed_hosts is None or name in allowed_hosts or is_loopback(name)):
            raise RejectionError("host_not_allowed", f"the host {name!r} is not allowed; see --allowed-host")

    async def _handle_post(self, request: Request, send: Send) -> None:
        # Browsers send other media types across origins without a preflight request.
        if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            raise RejectionError("unsupported_media_type", "Content-Type must be application/json")
        self._check_body_size(int(request.headers.get("content-length", 0)))
        if self._active_count >= self._config.worker_count + self._config.max_queue_length:
            raise RejectionError(
                "queue_full", f"the queue is at its limit of {self._config.max_queue_length} requests"
            )
        request.state.deadline = asyncio.get_running_loop().time() + self._config.timeout_seconds
        self._active_count += 1
        try:
            messages: list[Message] = [{"type": "http.request", "body": await self._read_body(request)}]

            async def replay_body() -> Message:
                return messages.pop() if messages else await request.receive()

            await self._app(request.scope, replay_body, send)
        finally:
            self._active_count -= 1

    async def _read_body(self, request: Request) -> bytes:
        body = bytearray()
        try:
            async with asyncio.timeout_at(request.state.deadline):
                async for chunk in request.stream():
                    body += chunk
                    self._check_body_size(len(body))
        except TimeoutError:
            raise RejectionError("upload_timeout", "the body did not arrive before the deadline") from None
        return bytes(body)

    def _check_body_size(self, byte_count: int) -> None:
        if byte_count > self._config.max_body_bytes:
            raise RejectionError("body_too_large", f"the body exceeds {self._config.max_body_bytes:,} bytes")


def is_loopback(host: str) -> bool:
    """Return whether `host` is `localhost` or a loopback address. It is never resolved."""
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False
