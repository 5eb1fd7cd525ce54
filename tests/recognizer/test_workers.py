"""The real recognizer on worker processes and on a Dask cluster."""

import json
import os
import signal
from itertools import islice, product

import pytest

from knowledge.lexicon import Dictionary
from recognizer import Recognizer
from recognizer.cli import main
from recognizer.parallel import map_batches

NAMES, OBJECTS = ["太郎", "花子", "先生", "母", "兄"], ["本", "傘", "車", "靴", "ZQX"]
SENTENCES = [f"{name}は{thing}を買った。" for name, thing in product(NAMES, OBJECTS)]
PAIRS = list(product(SENTENCES, repeat=2))
TERMS = Dictionary([("ZQX", "synonym", "傘")])


def test_training_and_predicting_do_not_depend_on_the_workers(tmp_path):
    pairs, results = PAIRS[:150], []
    labels = ["Y" if premise[:2] == hypothesis[:2] else "N" for premise, hypothesis in pairs]
    for jobs in (1, 2):
        recognizer = Recognizer(
            "symbolic", dictionaries=[TERMS], options={"C": 1, "gamma": 1, "folds": 2}, n_jobs=jobs
        )
        recognizer.fit(pairs, labels).save(tmp_path / "model")
        results.append(((tmp_path / "model").read_bytes(), list(recognizer.decide(pairs))))
    assert results[0] == results[1]


def test_worker_keeps_its_lexicon_between_batches():
    aligner = Recognizer("symbolic", dictionaries=[TERMS]).create_pipeline().aligner

    def count_calls(batch):
        lexicon = aligner.get_lexicon("ja")
        lexicon.call_count = getattr(lexicon, "call_count", 0) + 1
        return [lexicon.call_count]

    assert list(map_batches(count_calls, range(12), n_jobs=2, batch_size=1)).count(1) <= 2


def test_cluster_yields_every_pair_once_after_a_worker_is_killed(tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    pairs = PAIRS
    expected = list(Recognizer("overlap", lang="ja").decide(pairs))
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        address = cluster.scheduler_address
        decisions = Recognizer("overlap", lang="ja", scheduler=address).decide(pairs)
        first = list(islice(decisions, 1))
        busiest_worker = max(cluster.scheduler.workers.values(), key=lambda worker: len(worker.processing))
        assert busiest_worker.processing
        os.kill(busiest_worker.pid, signal.SIGKILL)
        assert first + list(decisions) == expected

        monkeypatch.setattr(os, "environ", os.environ.copy())
        file, output = tmp_path / "pairs.jsonl", tmp_path / "out.jsonl"
        file.write_text("".join(json.dumps({"premise": p, "hypothesis": h}) + "\n" for p, h in pairs[:3]))
        assert (
            main(["predict", str(file), "-o", str(output), "--scheduler", address, "--system", "overlap"])
            == 0
        )
    written = [json.loads(line)["probabilities"] for line in output.read_text().splitlines()]
    assert written == [decision.probabilities for decision in expected[:3]]
