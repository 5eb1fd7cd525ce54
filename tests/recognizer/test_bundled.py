"""The bundled model on plain cases of each kind, and the reasons that it gives."""

import pytest

from recognizer import Recognizer

FOLLOWS = {
    "scrambling": ("監督が選手を呼んだ。", "選手を監督が呼んだ。"),
    "passive": ("市が橋を修理した。", "橋は市によって修理された。"),
    "relative clause": ("姉が焼いたパンを弟が食べた。", "姉がパンを焼いた。"),
    "cleft": ("鍵を見つけたのは管理人だ。", "管理人が鍵を見つけた。"),
    "list": ("売店では新聞や切手、地図などを売っている。", "売店では切手を売っている。"),
    "wider word": ("庭で犬が寝ている。", "庭で動物が寝ている。"),
    "place": ("本社は神戸市にある。", "本社は兵庫県にある。"),
    "numerals": ("応募者は千二百人だった。", "応募者は1,200人だった。"),
    "unit": ("荷物の重さは2キロだ。", "荷物の重さは2000グラムだ。"),
    "bound": ("観客は350人だった。", "観客は300人以上だった。"),
    "era": ("校舎は平成元年に完成した。", "校舎は1989年に完成した。"),
    "factive": ("店長は商品が届いたことを知っている。", "商品が届いた。"),
    "comparison": ("新館は本館より広い。", "本館は新館より狭い。"),
    "order": ("手を洗ってから食事をした。", "食事をする前に手を洗った。"),
}
CONTRADICTS = {
    "negation": ("窓口は土曜日も開いている。", "窓口は土曜日は開いていない。"),
    "number": ("会議室は5階にある。", "会議室は7階にある。"),
    "date": ("工事は4月10日に始まる。", "工事は5月10日に始まる。"),
    "opposite": ("今年は利用者が増えた。", "今年は利用者が減った。"),
    "opposed ideographs": ("補助金は増額された。", "補助金は減額された。"),
    "permission": ("館内で写真を撮ってはいけません。", "館内で写真を撮ってもよい。"),
    "comparison": ("新館は本館より広い。", "本館は新館より広い。"),
}
DOES_NOT_FOLLOW = {
    "swapped roles": ("監督が選手を呼んだ。", "選手が監督を呼んだ。"),
    "swapped ends": ("荷物を倉庫から店へ運んだ。", "荷物を店から倉庫へ運んだ。"),
    "added fact": ("社員が車を使った。", "社員が無断で車を使った。"),
    "narrower word": ("庭で動物が寝ている。", "庭で犬が寝ている。"),
    "place": ("本社は兵庫県にある。", "本社は神戸市にある。"),
    "other name": ("田中さんが受賞した。", "鈴木さんが受賞した。"),
    "plan": ("市は図書館を建てる予定だ。", "市は図書館を建てた。"),
    "possibility": ("台風が上陸するかもしれない。", "台風が上陸する。"),
    "belief": ("弟は店が閉まったと思っている。", "店が閉まった。"),
    "condition": ("雨が降れば、試合は中止になる。", "雨が降る。"),
    "or": ("景品は時計かカメラだ。", "景品は時計だ。"),
    "under negation": ("この寮では犬を飼っていない。", "この寮では動物を飼っていない。"),
    "misplaced number": ("本を4冊と鉛筆を3本買った。", "鉛筆を4本買った。"),
    "order": ("手を洗ってから食事をした。", "食事をしてから手を洗った。"),
    "cause": ("渋滞は事故の原因だ。", "事故は渋滞の原因だ。"),
    "long quotation": ("部長は「工場を閉める。社員は残す。」と言った。", "工場を閉める。"),
    "transitive verb": ("弟が時計を壊した。", "弟が壊れた。"),
    "fake": ("これは偽物の真珠だ。", "これは真珠だ。"),
    "nothing linked": ("初月は無料です。", "質問がある。"),
    "sales and profit": ("今年の売上は増加した。", "今年の利益は増えた。"),
    "no content": ("はい。", "いいえ。"),
}


@pytest.fixture(scope="module")
def bundled():
    return Recognizer.load()


@pytest.mark.parametrize("kind", FOLLOWS)
def test_what_follows(bundled, kind):
    assert bundled.judge(*FOLLOWS[kind]).label == "entailment"


@pytest.mark.parametrize("kind", CONTRADICTS)
def test_plain_contradictions(bundled, kind):
    assert bundled.judge(*CONTRADICTS[kind]).label == "contradiction"


@pytest.mark.parametrize("kind", DOES_NOT_FOLLOW)
def test_what_does_not_follow(bundled, kind):
    verdict = bundled.judge(*DOES_NOT_FOLLOW[kind])
    assert verdict.label != "entailment"
    assert verdict.reasons


@pytest.mark.parametrize(
    ("pair", "message", "mended"),
    [
        (CONTRADICTS["number"], "7階 conflicts with 5階", "5階"),
        (DOES_NOT_FOLLOW["added fact"], "nothing supports 無断で", "また"),
        (CONTRADICTS["opposite"], "減った is the opposite of 増えた", "増加した"),
    ],
)
def test_neutralising_the_top_reason_lowers_the_verdicts_probability(bundled, pair, message, mended):
    premise, hypothesis = pair
    verdict = bundled.judge(premise, hypothesis)
    top = verdict.reasons[0]
    assert top.message() == message
    assert top.effect > 0.3
    after = bundled.judge(
        premise, hypothesis[: top.hypothesis.start] + mended + hypothesis[top.hypothesis.end :]
    )
    assert after.probabilities[verdict.label] < verdict.probabilities[verdict.label] - 0.3


def test_a_higher_threshold_withholds_an_entailment():
    pair = FOLLOWS["wider word"]
    sure = Recognizer.load().judge(*pair).entailment
    assert Recognizer.load(threshold=min(sure + 0.001, 1)).judge(*pair).label != "entailment"


@pytest.mark.parametrize("system", ["default", "symbolic"])
def test_a_causative_entails_its_event(system):
    assert (
        Recognizer.load(system=system).judge("母は息子に皿を洗わせた。", "息子が皿を洗った。").label
        == "entailment"
    )
