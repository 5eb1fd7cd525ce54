"""Deadlines and worker failures."""

import asyncio
import json
import multiprocessing
import os
import signal
from functools import partial

import pytest

from knowledge.errors import AwaseError, DeadlineError
from recognizer.predictor import Predictor
from recognizer.server.config import ServerConfig
from recognizer.server.errors import WorkerError
from recognizer.server.pool import WorkerPool
from recognizer.server.schemas import JudgeBatchRequest, JudgeRequest
from recognizer.server.worker import judge_pair, judge_pairs

PAIR = {"premise": "会議室は5階にある。", "hypothesis": "会議室は7階にある。"}


def test_pool_survives_deadlines_exceptions_and_worker_failures(capfd):
    async def run_requests():
        other_processes = set(multiprocessing.active_children())
        async with WorkerPool(partial(Predictor.load, system="symbolic", lang="ja"), ServerConfig()) as pool:

            def get_worker_id():
                (process,) = set(multiprocessing.active_children()) - other_processes
                return process.pid

            def submit(timeout, handler=judge_pair, request=JudgeRequest(**PAIR)):  # noqa: B008
                return pool.run_handler(handler, request, asyncio.get_running_loop().time() + timeout)

            first_id = get_worker_id()
            with pytest.raises(DeadlineError, match="60 seconds"):
                await submit(0, judge_pairs, JudgeBatchRequest(pairs=[PAIR]))
            with pytest.raises(AwaseError, match="unexpected AttributeError"):
                await submit(120, getattr, "secret")
            expected = json.loads(await submit(120))
            assert get_worker_id() == first_id

            # A stopped process stands for a call that never checks its deadline.
            os.kill(first_id, signal.SIGSTOP)
            results = await asyncio.gather(submit(0.1), submit(0.1), return_exceptions=True)
            assert [type(result) for result in results] == [DeadlineError, DeadlineError]
            assert pool.ready_count == 0
            assert json.loads(await submit(120)) == expected

            os.kill(get_worker_id(), signal.SIGKILL)
            with pytest.raises(WorkerError):
                await submit(120)

    asyncio.run(run_requests())
    log = capfd.readouterr().err
    assert "AttributeError" in log
    assert "secret" not in log


def test_load_error_is_raised_at_start(tmp_path):
    (path := tmp_path / "model.awase").write_text("not a model")

    async def start_pool():
        async with WorkerPool(partial(Predictor.load, path), ServerConfig()):
            pytest.fail("the pool started")

    with pytest.raises(AwaseError, match=r"model\.awase"):
        asyncio.run(start_pool())
