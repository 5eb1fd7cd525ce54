import pytest

from alignment.text.language_detection import detect_document_language, detect_language, detect_pair_language
from knowledge.errors import LanguageError


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("iPhoneを買った。", "ja"),
        ("東京大学", "ja"),
        ("他買了一個包。", "zh"),
        ("导游买包", "zh"),
        ("Tokyo (東京) is big and old.", "en"),
    ],
)
def test_detect_language(text, expected):
    assert detect_language([text]) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"product": "\\u30e9\\u30a4\\u30c8", "available": true}', "ja"),
        ("定員：20名", "ja"),
        ("日期：5月", None),
        ("CPU: 8", "en"),
    ],
)
def test_detect_document_language(text, expected):
    assert detect_document_language(text) == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("雨だ。", "비가 온다."), "the hypothesis is Korean"),
        (("雨だ。", "雨だ。", "fr"), "language must be one of ja, zh, en"),
        (("雨だ。", "雨だ。", "zh"), "the premise is Japanese, but the language is Chinese"),
    ],
)
def test_detect_pair_language_names_cause(arguments, message):
    with pytest.raises(LanguageError, match=message):
        detect_pair_language(*arguments)
