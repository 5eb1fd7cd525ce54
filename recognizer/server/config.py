"""The limits of the service. This module is imported by `awase --help`, so it has no dependencies."""

from typing import NamedTuple

MAX_BATCH_SIZE = 256
"""The maximum number of items in a batch request."""


class ServerConfig(NamedTuple):
    """The limits that the service enforces.

    Attributes:
        worker_count: The number of processes that load the model. Each runs one request at a time.
        max_queue_length: The number of requests that may be uploading or waiting for a worker.
        max_body_bytes: The maximum size of a request body.
        timeout_seconds: The deadline of a request, which includes its upload and its time in the queue.
        allowed_hosts: The accepted names in the Host header, besides loopback names. None accepts all.
    """

    worker_count: int = 1
    max_queue_length: int = 64
    max_body_bytes: int = 8 * 2**20
    timeout_seconds: float = 60
    allowed_hosts: frozenset[str] | None = frozenset()
