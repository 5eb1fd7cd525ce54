import pytest

from knowledge.lexicon import Dictionary
from recognizer.findings import extract_findings, find_hard_conflicts


def find_kinds(index):
    return {finding.kind for finding in find_hard_conflicts(index, extract_findings(index))}


@pytest.mark.parametrize(
    ("premise", "hypothesis", "expected"),
    [
        ("送料は550円です。返品は7日以内です。", "送料は880円です。", "conflict.amount"),
        ("会議は4月10日に本社で開かれた。", "会議は4月11日に本社で開かれた。", "conflict.time"),
        ("成人票价80元，儿童票价40元。", "成人票价90元，儿童票价40元。", "conflict.amount"),
        ("The bridge opened in 1932 after long delays.", "The bridge opened in 1935.", "conflict.time"),
        ("Bags over 23 kg cost an extra fee.", "Bags over 23 lb cost an extra fee.", "conflict.unit"),
        ("定員は20人以上です。", "定員は20人以下です。", "conflict.bound"),
        ("18歳未満の方は同意書が必要です。", "18歳以下の方は同意書が必要です。", "widened.rule.amount"),
        ("来客数は前年比▲6%だった。", "来客数は前年比で6%増加した。", "value.excluded"),
        ("収入は前年同月比4%減だった。", "収入は前月比で4%減少した。", "conflict.code"),
        ("運賃は300円、宿代は800円、食費は200円だ。", "運賃と宿代は合計で1,300円だ。", "value.excluded"),
        ("The bug was fixed in v3.10.0.", "The bug was fixed in v3.1.0.", "conflict.amount"),
        ("店は日曜日に営業する。", "店は日曜日に営業しない。", "negation.plain.gained"),
        ("商店周日营业。", "商店周日不营业，请提前安排行程。", "negation.plain.gained"),
        ("商店周日不营业。", "商店周日营业。", "negation.plain.lost"),
        ("The shop opens on Sundays.", "The shop does not open on Sundays.", "negation.plain.gained"),
        ("太郎が花子を招待した。", "花子が太郎を招待した。", "role.swapped"),
        ("警察逮捕了小偷。", "小偷逮捕了警察。", "role.swapped"),
        ("The dog chased the cat.", "The cat chased the dog.", "role.swapped"),
    ],
)
def test_single_edit_is_hard_conflict(create_index, premise, hypothesis, expected):
    assert find_kinds(create_index(premise, hypothesis)) == {expected}


@pytest.mark.parametrize(
    ("premise", "hypothesis"),
    [
        pytest.param("来場者は12,340人だった。", "来場者は1万2000人だった。", id="rounded"),
        pytest.param("The firm earned $2.38 million.", "The firm earned $2.4 million.", id="rounded decimal"),
        pytest.param("参加者は120人だった。", "参加者は100人以上だった。", id="implied"),
        pytest.param("料金は800円で、手数料が200円加わる。", "料金は1,000円だ。", id="derivable"),
        pytest.param("会員は定価の10%引きで買える。", "会員は定価の9割で買える。", id="complement"),
        pytest.param("大人は800円、子どもは400円です。", "小学生は400円です。", id="other subject"),
        pytest.param(
            "贝尔在1876年取得了专利，次年成立了公司。", "贝尔在1877年成立了公司。", id="other clause"
        ),
        pytest.param(
            "叔父は2012年から禁煙している。", "叔父は2015年には禁煙していた。", id="start of period"
        ),
        pytest.param("送料は550円です。", "送料は880円ではありません。", id="negated value"),
        pytest.param("18歳以上の人は入場できる。", "18歳未満の人は入場できない。", id="converse bound"),
        pytest.param("除周一外，博物馆每天开放。", "博物馆周一不开放。", id="exception"),
        pytest.param("会員だけが入場できる。", "会員でなければ入場できない。", id="double negation"),
        pytest.param("太郎が花子を招待した。", "花子が太郎に招待された。", id="passive"),
        pytest.param("太郎は花子と結婚した。", "花子は太郎と結婚した。", id="symmetric"),
        pytest.param("Tom met Mary.", "Mary met Tom.", id="symmetric transitive"),
        pytest.param("太郎が花子に会った。", "花子が太郎に会った。", id="symmetric dative"),
        pytest.param(
            "Ann is a niece of the Earl of Derby who owns the mill. Tom lives in Essex.",
            "Tom is Earl of Essex.",
            id="name among scattered words",
        ),
        pytest.param(
            "If you want to see the route, the club posts maps online.",
            "The club posts maps online.",
            id="condition of relevance",
        ),
        pytest.param("论文不得超过8000字。", "论文最多8000字。", id="negated bound"),
        pytest.param("羽绒服打七折，围巾打九折。", "羽绒服降价30%。", id="discount as a reduction"),
        pytest.param("発売日を7月29日に延期する。", "発売日を7月29日に延期した。", id="decided postponement"),
        pytest.param("売上が増加した。", "売上が減少した。", id="built-in antonym"),
    ],
)
def test_possibly_true_hypothesis_has_no_hard_conflict(create_index, premise, hypothesis):
    assert find_kinds(create_index(premise, hypothesis)) == set()


def test_dictionary_opposite_is_hard_conflict_unless_negated(create_index, tmp_path):
    path = tmp_path / "terms.tsv"
    path.write_text("承認\tantonym\t保留\n", "utf-8")
    dictionaries = (Dictionary.load(path),)
    premise = "部長は申請を承認した。"
    assert find_kinds(create_index(premise, "部長は申請を保留した。")) == set()
    assert find_kinds(create_index(premise, "部長は申請を保留した。", dictionaries)) == {"conflict.opposite"}
    assert find_kinds(create_index(premise, "部長は申請を保留しなかった。", dictionaries)) == set()
