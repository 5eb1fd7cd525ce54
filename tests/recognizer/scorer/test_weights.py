"""Finding the pretrained model: in the cache, in a named directory, and without a network."""

import os
import subprocess
import sys

import pytest

from knowledge.errors import ModelError
from recognizer import Recognizer
from recognizer.scorer.weights import DIRECTORY_VARIABLE, locate_pretrained

PARAPHRASE = "会場は満席だった。", "会場に空席はなかった。"


def run_offline(hub_directory, *arguments):
    environment = {name: value for name, value in os.environ.items() if name != DIRECTORY_VARIABLE}
    environment |= {"HF_HUB_CACHE": str(hub_directory), "HF_HUB_OFFLINE": "1"}
    command = [sys.executable, "-m", "recognizer.cli", "check", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")


def test_an_offline_first_use_names_the_alternatives(tmp_path):
    result = run_offline(tmp_path, *PARAPHRASE)
    assert (result.returncode, result.stdout) == (2, "")
    assert all(text in result.stderr for text in ("awase download", DIRECTORY_VARIABLE, "symbolic"))


def test_a_settled_pair_needs_no_pretrained_model(tmp_path):
    result = run_offline(tmp_path, "会議室は5階にある。", "会議室は7階にある。")
    assert (result.returncode, result.stdout.split()[0]) == (0, "contradiction")


def test_download_prints_a_directory_that_can_be_named(awase):
    status, output, _ = awase("download")
    recognizer = Recognizer.load(options={"scorer_directory": output.strip()})
    assert status == 0
    assert recognizer.judge(*PARAPHRASE).probabilities == Recognizer.load().judge(*PARAPHRASE).probabilities


def test_a_directory_with_another_model_is_refused(tmp_path):
    (tmp_path / "model.safetensors").write_bytes(b"other")
    with pytest.raises(ModelError, match=r"model\.safetensors"):
        locate_pretrained(tmp_path)
