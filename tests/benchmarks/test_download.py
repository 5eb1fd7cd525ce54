import hashlib
import io
import json
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from benchmarks.converters import UPSTREAM_SETS, is_development_source
from benchmarks.documents import read_document_set
from benchmarks.download import main

PAIRS = b"premise\thypothesis\np\th\n"
PROBLEMS = b'<jsem-problems><problem jsem_id="1" /><problem jsem_id="2" /></jsem-problems>'
ODD_PROBLEMS = (
    b"<?xml version='1.0' encoding='utf-8'?>\n<jsem-problems><problem jsem_id=\"1\" /></jsem-problems>"
)


@pytest.fixture
def download(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (tmp_path / "sources.toml").write_text(
        f"""["lab/set"]
        directory = "set"
        licence = "CC0"
        odd_problems_only = true
        files."train.tsv" = "{hashlib.sha256(PAIRS).hexdigest()}"
        files."odd.xml" = "{hashlib.sha256(ODD_PROBLEMS).hexdigest()}"
        """
    )
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        options = [f"--server=http://127.0.0.1:{server.server_port}", f"--sources={tmp_path}/sources.toml"]
        yield lambda *arguments: main([str(tmp_path), *arguments, *options])
        server.shutdown()


def create_archive(directory, ref, pairs):
    path = directory / "lab/set/archive" / f"{ref}.tar.gz"
    path.parent.mkdir(parents=True, exist_ok=True)
    with tarfile.open(path, "w:gz") as archive:
        for name, content in {"set/deep/all.xml": PROBLEMS, "set/other-name.tsv": pairs}.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return path


def test_files_are_found_by_content_and_fetched_once(download, tmp_path):
    archive = create_archive(tmp_path, "HEAD", PAIRS)
    assert download("set") == 0
    written = {file.name: file.read_bytes() for file in (tmp_path / "data/set").iterdir()}
    assert written == {"train.tsv": PAIRS, "odd.xml": ODD_PROBLEMS}
    archive.unlink()
    assert download("set") == 0


def test_changed_file_is_rejected_until_its_commit_is_named(download, tmp_path, capsys):
    create_archive(tmp_path, "HEAD", b"changed")
    create_archive(tmp_path, "older", PAIRS)
    assert download("set") == 1
    assert "pinned content of train.tsv" in capsys.readouterr().err
    assert not (tmp_path / "data/set/train.tsv").exists()
    assert download("set", "--ref", "lab/set=older") == 0


def test_missing_or_truncated_archive_is_reported(download, tmp_path, capsys):
    assert download("set") == 1
    archive = create_archive(tmp_path, "HEAD", PAIRS)
    archive.write_bytes(archive.read_bytes()[:60])
    assert download("set") == 1
    assert capsys.readouterr().err.count("download failed") == 2


SOURCES = [f"Source {index}." for index in range(20)]
DEV_SOURCE = next(source for source in SOURCES if is_development_source(source))
TEST_SOURCE = next(source for source in SOURCES if not is_development_source(source))


def create_jhars_record(source):
    def create_answer(*kinds, is_valid=True):
        sentences = [{"sentence": f"s{i}", "hallucination_type": kind} for i, kind in enumerate(kinds)]
        annotations = {"aggregated": {"is_valid_answer": is_valid, "sentence_annotations": sentences}}
        return {"response": "answer", "annotations": annotations}

    return {
        "id": 1,
        "question": "q",
        "reference_text": source,
        "a": create_answer("No_hallucination"),
        "b": create_answer(None, "Unverifiable"),
        "c": create_answer("No_hallucination", None),
        "d": create_answer("No_hallucination", is_valid=False),
    }


def create_jafaithsum_record(source):
    kinds = ["Not-hallucination", "Unresolved-Single", "Intrinsic Hallucination"]
    sentences = [{"sentence_id": i, "text": f"s{i}", "hallucination_type": x} for i, x in enumerate(kinds)]
    return {"example_id": "e", "source_text": source, "sentences": sentences}


ANSWERS = [{"model": "a", "response": "r0", "labels": []}, {"model": "b", "response": "r1", "labels": [{}]}]


@pytest.mark.parametrize(
    ("name", "files", "expected"),
    [
        (
            "jhars",
            [[create_jhars_record(DEV_SOURCE), create_jhars_record(TEST_SOURCE)]],
            [
                ("jhars-1-a-0", DEV_SOURCE, "q", "s0", "supported"),
                ("jhars-1-b-1", DEV_SOURCE, "q", "s1", "unsupported"),
                ("jhars-1-c-0", DEV_SOURCE, "q", "s0", "supported"),
            ],
        ),
        (
            "jhars-answers",
            [[create_jhars_record(DEV_SOURCE)]],
            [
                ("jhars-1-a", DEV_SOURCE, "q", "answer", "supported"),
                ("jhars-1-b", DEV_SOURCE, "q", "answer", "unsupported"),
            ],
        ),
        (
            "jafaithsum",
            [[create_jafaithsum_record(TEST_SOURCE), create_jafaithsum_record(DEV_SOURCE)]],
            [
                ("jafaithsum-e-0", DEV_SOURCE, None, "s0", "supported"),
                ("jafaithsum-e-2", DEV_SOURCE, None, "s2", "unsupported"),
            ],
        ),
        (
            "citecheck",
            [[{"idx": 7, "query": "q", "statement": "s", "quote": TEST_SOURCE, "label": 0}]],
            [("citecheck-7", TEST_SOURCE, "q", "s", "unsupported")],
        ),
        (
            "wice",
            [
                [
                    {
                        "meta": {"id": "dev1"},
                        "claim": "c",
                        "evidence": ["a", "b"],
                        "label": "partially_supported",
                    }
                ]
            ],
            [("wice-dev1", "a\nb", None, "c", "unsupported")],
        ),
        (
            "ragtruth",
            [
                [
                    {
                        "source_id": 1,
                        "source": {"question": "q", "passages": DEV_SOURCE},
                        "responses": ANSWERS[:1],
                    }
                ],
                [{"source_id": 2, "source": DEV_SOURCE, "responses": ANSWERS[1:]}],
                [],
            ],
            [
                ("ragtruth-qa-1-a", DEV_SOURCE, "q", "r0", "supported"),
                ("ragtruth-summary-2-b", DEV_SOURCE, None, "r1", "unsupported"),
            ],
        ),
    ],
)
def test_document_set_is_converted_from_its_pinned_commit(download, tmp_path, name, files, expected):
    upstream = UPSTREAM_SETS[name]
    for path, records in zip(upstream.converters, files, strict=True):
        file = tmp_path / upstream.repository / "raw" / upstream.commit / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("".join(json.dumps(record) + "\n" for record in records))
    assert download(name) == 0
    assert [
        (x.id, x.source, x.question, x.text, x.label) for x in read_document_set(tmp_path, name)
    ] == expected


def test_failed_document_download_writes_no_file(download, tmp_path, capsys):
    assert download("wice") == 1
    assert "404" in capsys.readouterr().err
    assert not (tmp_path / "documents").exists()
