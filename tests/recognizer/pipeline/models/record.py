"""Train one model of each kind with the installed release, and record its probabilities.

Run `python record.py OUTPUT_DIRECTORY` once for each release, and never regenerate an older directory.
"""

import json
import sys
from pathlib import Path

from recognizer import Recognizer

SCENES = {
    "ja": [
        ("太郎", "本"), ("花子", "傘"), ("先生", "車"), ("母", "靴"), ("兄", "鞄"), ("姉", "服"),
        ("父", "時計"), ("医者", "机"),
    ],
    "zh": [
        ("老师", "书"), ("学生", "雨伞"), ("医生", "汽车"), ("妈妈", "鞋"), ("哥哥", "桌子"),
        ("姐姐", "衣服"), ("爸爸", "手表"), ("护士", "椅子"),
    ],
}  # fmt: skip
TEMPLATES = {
    "ja": [
        ("{0}は赤い{1}を買った。", "{0}は{1}を買った。", "entailment"),
        ("{0}は駅で{1}を買った。", "{0}は{1}を購入した。", "entailment"),
        ("{0}は{1}を買った。", "{0}は{1}を買わなかった。", "contradiction"),
        ("{0}は{1}を買った。", "{0}は{1}を川で洗った。", "neutral"),
    ],
    "zh": [
        ("{0}买了红色的{1}。", "{0}买了{1}。", "entailment"),
        ("{0}在商店买了{1}。", "{0}购买了{1}。", "entailment"),
        ("{0}买了{1}。", "{0}没有买{1}。", "contradiction"),
        ("{0}买了{1}。", "{0}在河边洗{1}。", "neutral"),
    ],
}
SYSTEMS = {
    "default": ("ja", {"folds": 2}),
    "overlap": ("ja", {}),
    "tkddi": ("ja", {}),
    "fll": ("ja", {"folds": 2}),
    "jaist": ("ja", {"folds": 2}),
    "jaist-maxent": ("ja", {"C": 1}),
    "jaist-forest": ("ja", {"trees": 10}),
    "jaist-adaboost": ("ja", {"rounds": 10}),
    "jaist-bagging": ("ja", {"bags": 3}),
    "bcmi": ("zh", {"folds": 2}),
    "mig": ("zh", {}),
    "mig-tree": ("zh", {"leaf": 2, "search": "none"}),
}


def record_models(output_directory: Path) -> None:
    """Write the models, and `expected.json` with their answers on held-out pairs."""
    output_directory.mkdir()
    expected = {}
    for system, (language, options) in SYSTEMS.items():
        rows = [
            [text.format(*scene) for text in row] for scene in SCENES[language] for row in TEMPLATES[language]
        ]
        pairs, labels = [row[:2] for row in rows], [row[2] for row in rows]
        recognizer = Recognizer(system, options=options).fit(pairs[:24], labels[:24])
        recognizer.save(output_directory / f"{system}.awase")
        expected[system] = {
            "pairs": pairs[24:],
            "labels": recognizer.predict(pairs[24:]).tolist(),
            "probabilities": recognizer.predict_proba(pairs[24:]).tolist(),
        }
    lines = (
        f"{json.dumps(name)}: {json.dumps(value, ensure_ascii=False)}" for name, value in expected.items()
    )
    (output_directory / "expected.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


if __name__ == "__main__":
    record_models(Path(sys.argv[1]))
