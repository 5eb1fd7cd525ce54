"""Conversion of the public document sets from their upstream formats to `source`, `text` and `label` rows."""

import json
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from hashlib import sha256
from typing import Any, NamedTuple

type Row = dict[str, Any]
type Converter = Callable[[Row], Iterator[Row]]

_JHARS_LABELS = {"No_hallucination": True, "Unverifiable": False, "Contradictory": False}


class UpstreamSet(NamedTuple):
    """JSON Lines files at one commit of a GitHub repository.

    Attributes:
        converters: For each path in the repository, the function that converts one of its records.
        has_official_split: Whether the files hold only the development split.
    """

    repository: str
    commit: str
    licence: str
    converters: Mapping[str, Converter]
    has_official_split: bool = False

    def convert_files(self, contents: Mapping[str, bytes]) -> list[Row]:
        """Return the development rows, given the content of each path of `converters`."""
        return [
            row
            for path, convert in self.converters.items()
            for line in contents[path].splitlines()
            if line.strip()
            for row in convert(json.loads(line))
            if self.has_official_split or is_development_source(row["source"])
        ]


def is_development_source(source: str) -> bool:
    """Return whether the rows of `source` are in the development split of a set without official splits."""
    return sha256(source.encode()).digest()[0] % 3 == 2


def _create_row(
    row_id: str, language: str, source: str, question: str | None, text: str, supported: bool
) -> Row:
    label = "supported" if supported else "unsupported"
    return {
        "id": row_id,
        "lang": language,
        "source": source,
        "question": question,
        "text": text,
        "label": label,
    }


def _iterate_jhars_answers(record: Row) -> Iterator[tuple[str, str, list[tuple[str, bool | None]]]]:
    """Yield each valid answer's id, text and sentences. A disputed sentence has the label None."""
    for model, answer in record.items():
        if (
            isinstance(answer, dict)
            and (annotations := answer["annotations"]["aggregated"])["is_valid_answer"]
        ):
            sentences = [
                (x["sentence"].strip(), _JHARS_LABELS.get(x["hallucination_type"]))
                for x in annotations["sentence_annotations"]
            ]
            yield f"jhars-{record['id']}-{model}", answer["response"], sentences


def _convert_jhars_sentences(record: Row) -> Iterator[Row]:
    source, question = record["reference_text"], record["question"]
    for answer_id, _, sentences in _iterate_jhars_answers(record):
        for index, (text, supported) in enumerate(sentences):
            if supported is not None:
                yield _create_row(f"{answer_id}-{index}", "ja", source, question, text, supported)


def _convert_jhars_answers(record: Row) -> Iterator[Row]:
    for answer_id, text, sentences in _iterate_jhars_answers(record):
        labels = {supported for _, supported in sentences}
        if False in labels or labels == {True}:
            yield _create_row(
                answer_id, "ja", record["reference_text"], record["question"], text, labels == {True}
            )


def _convert_jafaithsum(record: Row) -> Iterator[Row]:
    for sentence in record["sentences"]:
        if not (kind := sentence["hallucination_type"]).startswith("Unresolved"):
            row_id = f"jafaithsum-{record['example_id']}-{sentence['sentence_id']}"
            yield _create_row(
                row_id, "ja", record["source_text"], None, sentence["text"], kind == "Not-hallucination"
            )


def _convert_citecheck(record: Row) -> Iterator[Row]:
    row_id = f"citecheck-{record['idx']}"
    yield _create_row(
        row_id, "zh", record["quote"], record["query"], record["statement"], record["label"] == 1
    )


def _convert_wice(record: Row) -> Iterator[Row]:
    row_id, source = f"wice-{record['meta']['id']}", "\n".join(record["evidence"])
    yield _create_row(row_id, "en", source, None, record["claim"], record["label"] == "supported")


def _convert_ragtruth(task: str, record: Row) -> Iterator[Row]:
    source, question = record["source"], None
    if task == "qa":
        source, question = source["passages"], source["question"]
    elif task == "data2txt":
        source = json.dumps(source, ensure_ascii=False)
    for answer in record["responses"]:
        row_id = f"ragtruth-{task}-{record['source_id']}-{answer['model']}"
        yield _create_row(row_id, "en", source, question, answer["response"], not answer["labels"])


_JHARS_PATH = "data/sentence_annotation/annotated_data_relaxed.jsonl"

UPSTREAM_SETS = {
    "jhars": UpstreamSet("cl-tohoku/JHARS", "3cdbed3", "Apache 2.0", {_JHARS_PATH: _convert_jhars_sentences}),
    "jhars-answers": UpstreamSet(
        "cl-tohoku/JHARS", "3cdbed3", "Apache 2.0", {_JHARS_PATH: _convert_jhars_answers}
    ),
    "jafaithsum": UpstreamSet(
        "SDS-NLP/JaFaithSum", "5c9ec29", "CC BY-NC-SA 4.0", {"dataset.jsonl": _convert_jafaithsum}
    ),
    "citecheck": UpstreamSet(
        "xzy-xzy/CiteCheck",
        "a76b3ec",
        "MIT",
        {"dataset/dev.jsonl": _convert_citecheck},
        has_official_split=True,
    ),
    "wice": UpstreamSet(
        "ryokamoi/wice",
        "ddeb6c1",
        "ODC-BY, CC BY-SA and Common Crawl terms",
        {"data/entailment_retrieval/claim/dev.jsonl": _convert_wice},
        has_official_split=True,
    ),
    "ragtruth": UpstreamSet(
        "vectara/FaithJudge",
        "ca35eb4",
        "MIT for RAGTruth; this selection states none",
        {
            f"eval_data/ragtruth_{task}.jsonl": partial(_convert_ragtruth, task)
            for task in ("qa", "summary", "data2txt")
        },
    ),
}
