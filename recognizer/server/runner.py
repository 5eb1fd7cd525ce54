"""Running the service on uvicorn."""

import asyncio
import logging
import signal
import socket
from collections.abc import Callable

import uvicorn

from knowledge.errors import InputError
from recognizer.predictor import Predictor
from recognizer.server.app import create_app
from recognizer.server.config import ServerConfig
from recognizer.server.middleware import is_loopback
from recognizer.server.pool import KILL_DELAY_SECONDS, WorkerPool

logger = logging.getLogger(__name__)


def run_server(load_predictor: Callable[[], Predictor], host: str, port: int, config: ServerConfig) -> None:
    """Serve until SIGTERM or SIGINT, and then finish the accepted requests.

    Args:
        load_predictor: A picklable function that each worker process calls once.
        host: The address to bind. Off loopback, an empty `config.allowed_hosts` accepts any Host header.
        port: The TCP port; 0 selects a free one.
        config: The limits.

    Raises:
        AwaseError: The address cannot be bound, or the model cannot be loaded.
    """
    # Binding comes first, so that a port in use is reported before the model loads.
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise InputError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
    with listener:
        # Accepted sockets inherit this. Without it, a response can wait 40 ms for a delayed ACK.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if not is_loopback(listener.getsockname()[0]):
            logger.warning("%s is not a loopback address, and the service has no authentication", host)
            config = config._replace(allowed_hosts=config.allowed_hosts or None)
        asyncio.run(_serve_socket(load_predictor, listener, config))


async def _serve_socket(
    load_predictor: Callable[[], Predictor], listener: socket.socket, config: ServerConfig
) -> None:
    async with WorkerPool(load_predictor, config) as pool:
        server = uvicorn.Server(
            uvicorn.Config(
                create_app(pool, config),
                ws="none",
                log_level="warning",
                access_log=False,
                # This ends connections whose client does not read its response.
                timeout_graceful_shutdown=int(config.timeout_seconds + KILL_DELAY_SECONDS) + 5,
            )
        )
        # After its shutdown uvicorn raises the signal again, which by default would abort the cleanup.
        for signal_number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(signal_number, server.handle_exit)
        host, port = listener.getsockname()[:2]
        logger.info("listening on http://%s:%d", f"[{host}]" if ":" in host else host, port)
        await server.serve([listener])
