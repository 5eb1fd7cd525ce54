import os
import sys
import time
from itertools import count, islice

import psutil
import pytest

from knowledge.errors import AwaseError, InputError, MissingDependencyError
from recognizer import parallel
from recognizer.parallel import map_batches, start_workers

# The functions are local, so that they pickle by value: workers cannot import a test module.


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_order_and_batches_do_not_depend_on_the_workers(n_jobs):
    results = map_batches(
        lambda batch: [(n, batch[0]) for n in batch], range(200), n_jobs=n_jobs, batch_size=3
    )
    assert list(results) == [(n, n - n % 3) for n in range(200)]


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_read_ahead_is_bounded(n_jobs):
    source = count()
    assert list(islice(map_batches(list, source, n_jobs=n_jobs, batch_size=2), 5)) == [0, 1, 2, 3, 4]
    assert next(source) < 100


def test_workers_use_one_blas_thread():
    def get_thread_counts(batch):
        import numpy  # noqa: F401
        from threadpoolctl import threadpool_info

        return [pool["num_threads"] for pool in threadpool_info()]

    assert set(map_batches(get_thread_counts, range(2), n_jobs=2, batch_size=1)) == {1}


def test_worker_error_reaches_the_caller():
    def raise_error(batch):
        raise InputError("no good", "file", 3)

    with pytest.raises(InputError, match="file, line 3: no good"):
        list(map_batches(raise_error, range(2), n_jobs=2, batch_size=1))


def test_killed_local_worker_is_an_error():
    with pytest.raises(AwaseError, match="reduce n_jobs"):
        list(map_batches(lambda batch: os._exit(1), range(2), n_jobs=2, batch_size=1))


def test_missing_dask_gives_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(MissingDependencyError, match=r'pip install "\.\[dask\]"'):
        list(map_batches(list, [1], n_jobs=1, batch_size=1, scheduler="unused"))


def test_cluster_loses_and_repeats_nothing_when_a_worker_dies(tmp_path):
    distributed = pytest.importorskip("distributed")
    died = tmp_path / "died"

    def square_batch(batch):
        if 70 in batch and not died.exists():
            died.touch()
            os._exit(1)
        return [n * n for n in batch]

    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        results = map_batches(
            square_batch, range(300), n_jobs=1, batch_size=5, scheduler=cluster.scheduler_address
        )
        assert list(results) == [n * n for n in range(300)]
    assert died.exists()


def test_lost_scheduler_is_named(monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(parallel, "_CLUSTER_TIMEOUT_SECONDS", 2)
    with distributed.LocalCluster(
        n_workers=1, processes=False, protocol="tcp://", host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        results = map_batches(list, count(), n_jobs=1, batch_size=1, scheduler=cluster.scheduler_address)
        next(results)
    with pytest.raises(AwaseError, match="lost the connection to the Dask scheduler at tcp:"):
        list(results)


def test_batches_grow_from_the_initial_size_and_shrink_at_the_end():
    sizes = list(map_batches(lambda x: [len(x)], range(1000), n_jobs=1, batch_size=16, initial_batch_size=2))
    assert (sizes[:5], sum(sizes)) == ([2, 4, 8, 16, 16], 1000)
    assert sizes[3:] == sorted(sizes[3:], reverse=True)
    assert max(sizes[-4:]) == 2


def test_started_workers_are_used_and_survive_loading_a_model():
    def allocate_memory(batch):
        sys.model = getattr(sys, "model", None) or b"x" * 320_000_000
        time.sleep(0.6)  # loky checks the memory use once a second
        return [os.getpid()]

    start_workers(2, os.getpid)
    started = {process.pid for process in psutil.Process().children()}
    assert set(map_batches(allocate_memory, range(8), n_jobs=2, batch_size=1)) <= started
