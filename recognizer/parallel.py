"""Ordered, streaming map over batches: in this process, in worker processes or on a Dask cluster."""

import atexit
import gc
import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from itertools import chain, islice
from typing import Any, NamedTuple

from knowledge.errors import AwaseError, InputError, create_missing_extra_error

THREAD_COUNT_VARIABLES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)
GC_THRESHOLD = 50_000
"""Imports and parses allocate many objects and few cycles, so frequent garbage collection is wasted."""

_PENDING_BATCHES_PER_WORKER = 16
# A batch holds at most 1/4 of the remaining items, so that the workers finish at about the same time.
_REMAINING_ITEMS_DIVISOR = 4
_IDLE_TIMEOUT_SECONDS = 300
_CLUSTER_TIMEOUT_SECONDS = 20

type _Submit = Callable[[list[Any]], Any]


class _Pool(NamedTuple):
    """Worker processes. They exit when `parent_connection` closes, so they cannot outlive this process."""

    worker_count: int
    executor: Any
    parent_connection: Any


# The last pool stays idle between calls, so that its workers keep their parsers loaded.
_idle_pools: deque[_Pool] = deque(maxlen=1)
atexit.register(_idle_pools.clear)  # loky fails if an executor is freed after its modules.


def map_batches[Item, Result](
    function: Callable[[list[Item]], Iterable[Result]],
    items: Iterable[Item],
    *,
    n_jobs: int | None,
    batch_size: int,
    initial_batch_size: int | None = None,
    scheduler: str | None = None,
) -> Iterator[Result]:
    """Call `function` on batches of `items`. The batches do not depend on the number of workers.

    Args:
        function: Maps a batch to its results. With workers, it and the items must be picklable.
        items: The input, which is consumed lazily.
        n_jobs: The number of worker processes; -1 for every core; 1 or None for this process.
        batch_size: The maximum number of items in a batch.
        initial_batch_size: If given, batches double from this size, and shrink to it at the end of the input.
        scheduler: The address of a Dask scheduler. All of its workers are used, and `n_jobs` is ignored.

    Returns:
        The elements of the results, in input order.

    Raises:
        InputError: `n_jobs` or `batch_size` is invalid, or the scheduler is unreachable.
        AwaseError: A local worker was killed, or the connection to the scheduler was lost.
    """
    if n_jobs is not None and (n_jobs == 0 or not hasattr(n_jobs, "__index__")):
        raise InputError(f"n_jobs must be a nonzero integer or None, got {n_jobs!r}", parameter="n_jobs")
    if batch_size < 1:
        raise InputError(f"batch_size must be at least 1, got {batch_size}", parameter="batch_size")
    batches = _split_batches(iter(items), initial_batch_size or batch_size, batch_size)
    if scheduler is None and n_jobs in (None, 1):
        return chain.from_iterable(map(function, batches))
    return _map_on_workers(function, batches, n_jobs or 1, scheduler)


def start_workers(n_jobs: int, preload: Callable[[], None]) -> None:
    """Start the processes of the next `map_batches` call, and run `preload` in them without waiting."""
    pool = _get_pool(n_jobs)
    for _ in range(pool.worker_count):
        pool.executor.submit(preload)
    _idle_pools.append(pool)


def _split_batches[Item](items: Iterator[Item], min_size: int, max_size: int) -> Iterator[list[Item]]:
    """Yield batches. Large ones are faster, because the parser reads its weights once for each batch."""
    pending: list[Item] = []
    size_limit = min(min_size, max_size)
    while pending := [*pending, *islice(items, size_limit * _REMAINING_ITEMS_DIVISOR - len(pending))]:
        size = min(max(len(pending) // _REMAINING_ITEMS_DIVISOR, min_size), size_limit)
        yield pending[:size]
        pending, size_limit = pending[size:], min(2 * size_limit, max_size)


def _map_on_workers(
    function: Callable[..., Any], batches: Iterator[list[Any]], n_jobs: int, scheduler: str | None
) -> Iterator[Any]:
    """Keep a sliding window of batches in flight, so that no worker waits for the consumer."""
    from joblib import wrap_non_picklable_objects

    payload = pickle.dumps(wrap_non_picklable_objects(partial(function), keep_wrapper=False))
    futures: deque[Any] = deque()
    backend = _connect_cluster(scheduler, payload) if scheduler else _acquire_pool(n_jobs, payload, futures)
    with backend as (submit, worker_count):
        futures.extend(map(submit, islice(batches, _PENDING_BATCHES_PER_WORKER * worker_count)))
        while futures:
            results = futures[0].result()
            futures.popleft()
            futures.extend(map(submit, islice(batches, 1)))
            yield from results


def _run_batch(batch: list[Any], payload: bytes) -> list[Any]:
    return list(_load_function(payload)(batch))


@lru_cache(maxsize=1)
def _load_function(payload: bytes) -> Any:
    """Unpickle the function once per worker, which keeps its model, dictionaries and caches."""
    from threadpoolctl import threadpool_limits

    function = pickle.loads(payload)
    threadpool_limits(1)
    return function


def _initialize_worker(connection: Any) -> None:
    from joblib.externals.loky import process_executor

    def exit_on_close() -> None:
        with suppress(EOFError, OSError):
            connection.recv_bytes()
        os._exit(1)

    gc.set_threshold(GC_THRESHOLD)
    # loky replaces a worker that grows by 300 MB after its first task, as one that loads a model then does.
    process_executor._MAX_MEMORY_LEAK_SIZE = sys.maxsize
    atexit.register(os._exit, 0)  # The parent waits for the exit, and freeing the models is slow.
    # Ctrl-C reaches the whole process group. The parent handles it, and kills the workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_on_close, daemon=True).start()


def _run_local_batch(batch: list[Any], payload: bytes) -> list[Any]:
    results = _run_batch(batch, payload)
    # Without psutil, loky runs a full collection every second. Exclude the loaded models from it.
    if not gc.get_freeze_count():
        gc.freeze()
    return results


def _get_pool(n_jobs: int) -> _Pool:
    from multiprocessing import Pipe

    from joblib import cpu_count
    from joblib.externals.loky import ProcessPoolExecutor

    worker_count = n_jobs if n_jobs > 0 else max(cpu_count() + 1 + n_jobs, 1)
    with suppress(IndexError):
        if (pool := _idle_pools.pop()).worker_count == worker_count:
            return pool
        pool.executor.shutdown()
    worker_connection, parent_connection = Pipe(duplex=False)
    executor = ProcessPoolExecutor(
        worker_count,
        timeout=_IDLE_TIMEOUT_SECONDS,
        initializer=_initialize_worker,
        initargs=(worker_connection,),
        env=dict.fromkeys(THREAD_COUNT_VARIABLES, "1"),
    )
    return _Pool(worker_count, executor, parent_connection)


@contextmanager
def _acquire_pool(n_jobs: int, payload: bytes, futures: deque[Any]) -> Iterator[tuple[_Submit, int]]:
    """Provide a process pool. On exit its workers are stopped, unless `futures` is empty."""
    pool, is_broken = _get_pool(n_jobs), False
    try:
        yield (lambda batch: pool.executor.submit(_run_local_batch, batch, payload)), pool.worker_count
    except BrokenExecutor as error:
        is_broken = True
        raise AwaseError(
            "a worker process was killed, possibly for lack of memory; reduce n_jobs", parameter="n_jobs"
        ) from error
    finally:
        if is_broken or futures:
            pool.parent_connection.close()
            pool.executor.shutdown()
        else:
            _idle_pools.append(pool)


@contextmanager
def _connect_cluster(address: str, payload: bytes) -> Iterator[tuple[_Submit, int]]:
    try:
        from distributed import Client, KilledWorker
        from distributed.client import ClosedClientError
        from distributed.comm.core import CommClosedError
    except ImportError as error:
        raise create_missing_extra_error("a scheduler requires Dask", "dask") from error
    try:
        client = Client(address, timeout=_CLUSTER_TIMEOUT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from error
    with client:
        try:
            try:
                client.wait_for_workers(1, timeout=_CLUSTER_TIMEOUT_SECONDS)
            except TimeoutError as error:
                raise InputError(f"the Dask scheduler at {address} has no workers") from error
            # Unlike scattered data, the result of a task is recomputed if its worker dies.
            payload_future = client.submit(partial(bytes, payload), pure=False)
            yield (
                lambda batch: client.submit(partial(_run_batch, batch), payload_future, pure=False),
                max(len(client.nthreads()), 1),
            )
        except KilledWorker as error:
            raise AwaseError("one batch killed every Dask worker that ran it") from error
        except (CancelledError, ClosedClientError, CommClosedError, ConnectionRefusedError) as error:
            raise AwaseError(f"lost the connection to the Dask scheduler at {address}") from error
