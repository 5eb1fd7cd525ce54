"""Dynamic batching of `/v1/judge` requests. Parsing a few pairs at once takes half the time for each."""

import asyncio
from collections import deque
from typing import NamedTuple

from knowledge.errors import AwaseError
from recognizer.server.pool import WorkerPool
from recognizer.server.schemas import JudgeRequest
from recognizer.server.worker import judge_pair, judge_requests

MAX_BATCHED_REQUESTS = 8
MAX_BATCHED_PAIR_LENGTH = 500
"""A pair with more characters runs alone, so that it does not delay others in its batch."""


class _PendingRequest(NamedTuple):
    request: JudgeRequest
    deadline: float
    response: asyncio.Future[bytes]


class JudgeBatcher:
    """Combines the requests that arrive while all workers are busy. It never waits to fill a batch."""

    def __init__(self, pool: WorkerPool, worker_count: int) -> None:
        self._pool, self._worker_count = pool, worker_count
        self._pending = deque[_PendingRequest]()
        self._tasks: list[asyncio.Task[None]] = []

    async def judge_pair(self, request: JudgeRequest, deadline: float) -> bytes:
        """Return the response body. See `WorkerPool.run_handler`."""
        if len(request.premise) + len(request.hypothesis) <= MAX_BATCHED_PAIR_LENGTH:
            self._pending.append(pending := _PendingRequest(request, deadline, asyncio.Future()))
            self._tasks = [task for task in self._tasks if not task.done()]
            if len(self._tasks) < self._worker_count:
                self._tasks.append(asyncio.create_task(self._run_batches()))
            if body := await asyncio.shield(pending.response):
                return body
        # After a failure in a batch, the request runs alone, so that it gets only an error of its own.
        return await self._pool.run_handler(judge_pair, request, deadline)

    async def _run_batches(self) -> None:
        while self._pending:
            batch = [self._pending.popleft() for _ in range(min(len(self._pending), MAX_BATCHED_REQUESTS))]
            requests, deadline = [x.request for x in batch], min(x.deadline for x in batch)
            try:
                bodies = (await self._pool.run_handler(judge_requests, requests, deadline)).split(b"\n")
            except AwaseError:
                bodies = [b""] * len(batch)
            for pending, body in zip(batch, bodies, strict=True):
                pending.response.set_result(body)
