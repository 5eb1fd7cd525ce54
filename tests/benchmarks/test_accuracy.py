import csv
import json

from benchmarks import accuracy
from benchmarks.sets import SUITES
from recognizer.datasets import read_examples
from recognizer.systems import list_system_names


def test_sweeps_are_written_and_cached(tmp_path, capsys):
    examples = read_examples(SUITES / "ja/everyday-1.tsv")[:40]
    rows = [{"premise": x.premise, "hypothesis": x.hypothesis, "label": x.label} for x in examples]
    for name in ("jsick", "jnli"):
        (tmp_path / "data" / name).mkdir(parents=True)
    (tmp_path / "data/jnli/valid-v1.3.json").write_text("".join(json.dumps(row) + "\n" for row in rows))
    with (tmp_path / "data/jsick/jsick.tsv").open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, [*rows[0], "data"], restval="train", delimiter="\t")
        writer.writeheader()
        writer.writerows(rows)
    page = tmp_path / "results.md"
    arguments = [
        str(tmp_path),
        "sweeps",
        "--sample=15",
        "--jobs=1",
        f"--cache-directory={tmp_path}",
        f"--output={page}",
    ]

    accuracy.main(arguments)
    content = page.read_text("utf-8")
    assert "images/sweep-tkddi-jsick.png" in content
    assert (tmp_path / "images/sweep-tkddi-jsick.png").exists()
    assert "sweep of tkddi" in capsys.readouterr().err
    accuracy.main(arguments)
    assert (capsys.readouterr().err, page.read_text("utf-8")) == ("", content)


def test_tables_cover_every_trainable_family():
    families = accuracy.JAPANESE_FAMILIES + accuracy.CHINESE_FAMILIES
    names = {system.split()[0] for family in families for system in family}
    assert {name for name in list_system_names() if "-" not in name} - {"default"} <= names
    assert names <= set(list_system_names())
