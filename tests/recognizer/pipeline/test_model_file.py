"""Model files are self-contained, older formats load, and invalid files are rejected."""

import io
import json
import pickle
import shutil
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest

from alignment.learned import LinkWeights
from knowledge.errors import ModelError
from knowledge.lexicon import Dictionary
from recognizer import Recognizer
from recognizer.findings.extractor import SCHEMA_VERSION
from recognizer.systems.overlap import SYSTEMS

MODELS = Path(__file__).with_name("models")
RELEASE_ANSWERS = json.loads((MODELS / "0.1.0" / "expected.json").read_text("utf-8"))
FLL = MODELS / "format-1-fll.awase"
PAIRS = [
    (f"{who}は古い{what}を売った。", hypothesis)
    for who, what in [("父", "時計"), ("妹", "机"), ("医者", "家"), ("弟", "皿")]
    for hypothesis in (f"{who}は{what}を売った。", "鳥が空を飛んでいる。")
]
LABELS = ["Y", "N"] * 4
PARAPHRASE = "太郎は鍵を預かる。", "太郎は鍵の番人だ。"
HEDGED = "鯨は魚に分類されることが多い。", "鯨は魚に分類される。"


def write_modified_model(path, change=None, members=None):
    """Write a copy of the FLL model with other document values or archive members."""
    with ZipFile(FLL) as archive:
        content = {name: archive.read(name) for name in archive.namelist()}
    content["model.json"] = json.dumps(json.loads(content["model.json"]) | (change or {}))
    with ZipFile(path, "w") as archive:
        for name, member in (content | (members or {})).items():
            archive.writestr(name, member)
    return path


@pytest.mark.parametrize("path", sorted(MODELS.glob("*.awase")), ids=lambda path: path.stem)
def test_format_1_model_predicts(path):
    recognizer = Recognizer.load(path)
    assert path.stem.replace("default", "symbolic").endswith(recognizer.system)
    assert list(recognizer.predict(PAIRS)) == LABELS


def test_format_1_model_keeps_threshold_and_paraphrases():
    recognizer = Recognizer.load(MODELS / "format-1-tkddi.awase")
    assert "|threshold:0.51|" in recognizer.get_signature()
    assert recognizer.judge(*PARAPHRASE).entailment == 1 > Recognizer("tkddi").judge(*PARAPHRASE).entailment


def test_saving_again_keeps_the_settings_and_gives_the_same_bytes(tmp_path):
    Recognizer("tkddi", threshold=0.25, without=["wordnet"], options={"cosine": 0.9}).save(tmp_path / "a")
    loaded = Recognizer.load(tmp_path / "a").save(tmp_path / "b")
    assert {"threshold:0.25", "without:wordnet", "cosine:0.9"} <= set(loaded.get_signature().split("|"))
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


@pytest.mark.parametrize(
    ("system", "option", "content"),
    [
        ("bcmi", "weights", LinkWeights("ja", {}, {}).to_json()),
        ("bcmi-normal", "weights", LinkWeights("ja", {}, {}).to_json()),
        ("tkddi", "paraphrases", "AはBを預かる\tAはBの番人だ\n"),
        ("tkddi-02", "corpus", "鯨は獣に分類される。\n蝙蝠も獣に分類される。\n"),
        ("fll", "corpus", "父は時計を売った。\n鳥が空を飛ぶ。\n"),
        ("fll", "chunk_pairs", "premise\thypothesis\tlabel\n犬が\t犬が\tI\n犬が\t空を\tB\n"),
    ],
    ids=lambda value: value[:11],
)
def test_model_is_independent_of_option_files(tmp_path, system, option, content):
    (directory := tmp_path / "own").mkdir()
    (directory / "file.tsv").write_text(content, "utf-8")
    pairs = [*PAIRS, PARAPHRASE, HEDGED, HEDGED[::-1]]
    trained = Recognizer(system, options={option: directory / "file.tsv"}).fit(PAIRS, LABELS)
    expected = trained.save(tmp_path / "first").predict_proba(pairs).tolist()
    assert expected != Recognizer(system).fit(PAIRS, LABELS).predict_proba(pairs).tolist()
    shutil.rmtree(directory)
    Recognizer.load(tmp_path / "first").save(tmp_path / "second")
    unpickled = pickle.loads(pickle.dumps(Recognizer.load(tmp_path / "second")))
    assert unpickled.predict_proba(pairs).tolist() == expected


@pytest.mark.parametrize("ratio", [0, 0.01, 0.5, 0.99])
def test_truncated_file_is_rejected(tmp_path, ratio):
    content = FLL.read_bytes()
    (tmp_path / "cut.awase").write_bytes(content[: int(ratio * len(content))])
    with pytest.raises(ModelError, match=r"cut\.awase: invalid model file"):
        Recognizer.load(tmp_path / "cut.awase")


def test_changed_byte_is_refused_or_changes_nothing(tmp_path):
    content, expected = FLL.read_bytes(), Recognizer.load(FLL).predict_proba(PAIRS[:1]).tolist()
    rejected_count = 0
    for offset in range(0, len(content), 7):
        changed = content[:offset] + bytes([content[offset] ^ 0xFF]) + content[offset + 1 :]
        (tmp_path / "model").write_bytes(changed)
        try:
            assert Recognizer.load(tmp_path / "model").predict_proba(PAIRS[:1]).tolist() == expected
        except ModelError:
            rejected_count += 1
    assert rejected_count > len(content) / 14


@pytest.mark.parametrize("content", [b"premise,hypothesis\n", pickle.dumps({"system": "fll"}), b"{}"])
def test_foreign_file_is_rejected(awase, content):
    Path("model").write_bytes(content)
    message = "awase: error: model: invalid model file: BadZipFile: File is not a zip file\n"
    assert awase("check", "--model", "model", *PAIRS[0]) == (2, "", message)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": "another-tool"}, "invalid model file"),
        ({"format_version": 3}, "has format 3, and this Awase reads up to 2; upgrade Awase"),
        ({"format_version": 2, "schema_version": 99}, "has feature schema 99"),
        ({"learner": {}}, "invalid model file"),
        ({"groups": {}}, "invalid model file"),
        ({"learner": {"$member": "absent.npy"}}, "invalid model file"),
        ({"system": "newer"}, "unknown system 'newer'"),
        ({"options": {"newer": 1}}, "fll has no setting newer"),
    ],
)
def test_unsupported_document_is_rejected(tmp_path, change, message):
    with pytest.raises(ModelError, match=rf"other\.awase: .*{message}"):
        Recognizer.load(write_modified_model(tmp_path / "other.awase", change))


def test_array_of_objects_is_not_unpickled(tmp_path):
    np.save(buffer := io.BytesIO(), np.array([{}]), allow_pickle=True)
    with pytest.raises(ModelError, match="invalid model file"):
        Recognizer.load(write_modified_model(tmp_path / "model", members={"0.npy": buffer.getvalue()}))


def test_missing_file_and_a_wrong_system_are_named(tmp_path):
    with pytest.raises(ModelError, match="absent: cannot read the model"):
        Recognizer.load(tmp_path / "absent")
    with pytest.raises(ModelError, match="is a fll model, not overlap"):
        Recognizer.load(FLL, system="overlap")


@pytest.mark.parametrize("system", RELEASE_ANSWERS)
def test_release_model_keeps_its_probabilities(tmp_path, system):
    expected = RELEASE_ANSWERS[system]
    recognizer = Recognizer.load(MODELS / "0.1.0" / f"{system}.awase", system=system)
    assert recognizer.system == {"default": "symbolic"}.get(system, system)
    recognizer.save(tmp_path / "model")
    for model in (recognizer, Recognizer.load(tmp_path / "model")):
        assert model.get_pipeline().schema_version == 1
        assert model.predict(expected["pairs"]).tolist() == expected["labels"]
        assert model.predict_proba(expected["pairs"]) == pytest.approx(
            np.array(expected["probabilities"]), abs=1e-6
        )


def test_new_model_has_current_schema(tmp_path):
    Recognizer.load(FLL).fit(PAIRS, LABELS).save(tmp_path / "model")
    assert Recognizer.load(tmp_path / "model").get_pipeline().schema_version == SCHEMA_VERSION


def test_model_stores_its_dictionaries(tmp_path):
    first, second = (Dictionary([(a, "synonym", b)], name=a) for a, b in [("ZQA", "XVA"), ("ZQB", "XVB")])
    pairs = [(f"太郎はZQ{x}を買った。", f"太郎はXV{x}を買った。") for x in "AB"]
    Recognizer("tkddi", dictionaries=[first]).save(tmp_path / "model")
    assert Recognizer.load(tmp_path / "model").predict(pairs).tolist() == ["entailment", "non-entailment"]
    extended = Recognizer.load(tmp_path / "model", dictionaries=[second, first])
    assert extended.predict(pairs).tolist() == ["entailment"] * 2
    assert "|dictionaries:ZQB,ZQA|" in extended.get_signature()


def test_model_omits_local_options(tmp_path, monkeypatch):
    system = replace(SYSTEMS["overlap"], options={"threshold": 0.7, "cache": None}, local_options=("cache",))
    monkeypatch.setitem(SYSTEMS, "overlap", system)
    Recognizer("overlap", options={"cache": "/private"}).save(tmp_path / "model")
    assert Recognizer.load(tmp_path / "model").get_pipeline().options["cache"] is None


def test_format_1_model_with_an_unusable_threshold_opens(caplog):
    pairs = [("太郎は赤い本を買った。", text) for text in ("太郎は本を買った。", "猫が屋根で眠っている。")]
    recognizer = Recognizer.load(MODELS / "unknown-labels" / "format-1.awase")
    assert recognizer.predict(pairs).tolist() == ["OK", "NG"]
    assert "entailing_label" in caplog.text
