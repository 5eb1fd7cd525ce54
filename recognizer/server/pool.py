"""The worker processes. They share one queue, and a worker that exits or hangs is replaced."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import get_context
from typing import Self

from knowledge.errors import AwaseError, DeadlineError
from recognizer.predictor import Predictor
from recognizer.server.config import ServerConfig
from recognizer.server.errors import WorkerError
from recognizer.server.worker import Handler, initialize_worker, run_handler

KILL_DELAY_SECONDS = 2.0
"""The time after a deadline at which a worker that has not reached a deadline check is killed."""
_RESTART_DELAY_SECONDS = 5.0

logger = logging.getLogger(__name__)


class WorkerPool:
    """An asynchronous context manager that starts the workers on entry and stops them on exit.

    Args:
        load_predictor: A picklable function that each worker calls once.
        config: Gives the number of workers.

    Attributes:
        languages: The languages that the workers can parse.
    """

    def __init__(self, load_predictor: Callable[[], Predictor], config: ServerConfig) -> None:
        self.languages: list[str] = []
        self._load_predictor, self._config = load_predictor, config
        # One executor for each process, because an executor fails all its tasks when one process exits.
        self._executors: set[ProcessPoolExecutor] = set()
        self._idle_executors = asyncio.Queue[ProcessPoolExecutor]()
        self._restart_tasks: set[asyncio.Task[None]] = set()

    @property
    def ready_count(self) -> int:
        """The number of workers that are not restarting."""
        return self._config.worker_count - len(self._restart_tasks)

    async def __aenter__(self) -> Self:
        try:
            await asyncio.gather(*(self._start_worker() for _ in range(self._config.worker_count)))
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        for task in self._restart_tasks:
            task.cancel()
        while not self._idle_executors.empty():
            self._executors.remove(executor := self._idle_executors.get_nowait())
            executor.shutdown()
        for executor in list(self._executors):
            self._kill_worker(executor)

    async def run_handler[Request](
        self, handler: Handler[Request], request: Request, deadline: float
    ) -> bytes:
        """Run `handler` on the next idle worker. `deadline` is a time of the event loop's clock.

        Raises:
            AwaseError: `handler` raised it, the deadline expired, or the worker exited.
        """
        loop, executor = asyncio.get_running_loop(), None
        try:
            async with asyncio.timeout_at(deadline) as timeout:
                executor = await self._idle_executors.get()
                timeout.reschedule(deadline + KILL_DELAY_SECONDS)
                return await loop.run_in_executor(
                    executor, run_handler, handler, request, deadline - loop.time()
                )
        except (TimeoutError, DeadlineError, BrokenProcessPool) as error:
            if executor and not isinstance(error, DeadlineError):
                logger.warning("restarting a worker after %s", type(error).__name__)
                self._kill_worker(executor)
                self._restart_tasks.add(task := asyncio.create_task(self._restart_worker()))
                task.add_done_callback(self._restart_tasks.discard)
            if isinstance(error, BrokenProcessPool):
                raise WorkerError("the worker process exited, and is being restarted") from None
            raise DeadlineError(
                f"the deadline of {self._config.timeout_seconds:g} seconds was exceeded"
            ) from None
        finally:
            if executor in self._executors:
                self._idle_executors.put_nowait(executor)

    async def _start_worker(self) -> None:
        self._executors.add(executor := ProcessPoolExecutor(1, get_context("spawn")))
        try:
            self.languages = await asyncio.wrap_future(
                executor.submit(initialize_worker, self._load_predictor)
            )
        except BrokenProcessPool:
            self._kill_worker(executor)
            raise WorkerError("a worker process exited while it loaded the model") from None
        except BaseException:
            self._kill_worker(executor)
            raise
        self._idle_executors.put_nowait(executor)

    async def _restart_worker(self) -> None:
        while True:
            try:
                return await self._start_worker()
            except (AwaseError, OSError) as error:
                logger.error("a worker could not be restarted: %s", error)
                await asyncio.sleep(_RESTART_DELAY_SECONDS)

    def _kill_worker(self, executor: ProcessPoolExecutor) -> None:
        if executor in self._executors:
            self._executors.remove(executor)
            executor.kill_workers()
