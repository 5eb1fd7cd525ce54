"""Language detection from the script of a text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from knowledge.errors import LanguageError
from knowledge.utils.languages import LANGUAGES, get_language
from knowledge.utils.unicode import contains_ideograph, extract_ideographs

LANGUAGE_NAMES = {code: language.name for code, language in LANGUAGES.items()}

_GLOSS = re.compile(r"[(（][^()（）]{0,200}[)）]")
# Markup, URLs and JSON keys are in Latin letters in every language.
_MARKUP = re.compile(r"<(script|style)\b[^<]*+|</?[A-Za-z!][^<>]*+>|&#?\w{2,8};|https?://[!-~]*", re.ASCII)
_JSON_KEY = re.compile(r"""["']\w{1,40}["']:|\b(?:true|false|null)\b""", re.ASCII)
_UNICODE_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")
_KANA = re.compile("[ぁ-ゖァ-ヺｦ-ﾝ]")
_LATIN_WORD = re.compile("[A-Za-zÀ-ɏＡ-Ｚａ-ｚ]+")
_OTHER_LETTER = re.compile(r"(?=[^\W\d_])[\u0400-\u1dff\u3130-\u318f\ua000-\ud7ff\u0370-\u03ff]")
_CHINESE_FUNCTION_WORD = re.compile("[是們這個很嗎沒於與把]|(?<![目終完修満])[的了]|(?<![現所存滞不駐])在|，")
_AMBIGUOUS_SCRIPTS = frozenset({"han", "latin", ""})
_SAMPLE_LENGTH = 2_000
_MAX_SCANNED_LENGTH = 100_000
_MAX_IDEOGRAPHS_PER_KANA = 12
_MIN_CHINESE_LENGTH = 5


def detect_language(texts: Iterable[str]) -> str:
    """Return the language of most of `texts`. Ideographs alone are Japanese unless they indicate Chinese.

    Args:
        texts: The texts, each of which has one vote.

    Returns:
        `"ja"`, `"zh"` or `"en"`.

    Raises:
        LanguageError: No text is in a supported language, and one is in an unsupported script.
    """
    votes = Counter(map(detect_script, texts))
    for language, _ in votes.most_common():
        if language in LANGUAGES:
            return language
    if unsupported_scripts := sorted(votes.keys() - _AMBIGUOUS_SCRIPTS):
        raise _create_script_error("text", unsupported_scripts[0])
    return "en" if votes["latin"] and not votes["han"] else "ja"


def detect_pair_language(premise: str, hypothesis: str, language: str | None = None) -> str:
    """Return the language of both sides of a pair.

    Raises:
        LanguageError: A side is in an unsupported script, or differs from the other side or from `language`.
    """
    if language is not None:
        get_language(language)
    texts = {"premise": premise, "hypothesis": hypothesis}
    scripts = {side: detect_script(text) for side, text in texts.items()}
    for side, script in scripts.items():
        if script not in LANGUAGES and script not in _AMBIGUOUS_SCRIPTS:
            raise _create_script_error(side, script)
    for side, text in texts.items():
        # Commands and titles in Latin letters can outnumber the words of the surrounding language.
        expected = language or ("ja" if "ja" in scripts.values() else "")
        if scripts[side] == "en" and _contains_native_script(_GLOSS.sub("", text), expected):
            scripts[side] = language = expected
    detected = language or detect_language(texts.values())
    for side, script in scripts.items():
        # In a few ideographs, the evidence for Chinese is weaker than `language` or kana on the other side.
        is_outweighed = script == "zh" and "ja" in (language, *scripts.values())
        if is_outweighed and len(extract_ideographs(texts[side])) < _MIN_CHINESE_LENGTH:
            continue
        if (script in LANGUAGES and script != detected) or (script == "han" and detected == "en"):
            raise LanguageError(
                f"the {side} is {LANGUAGE_NAMES.get(script, 'Chinese or Japanese')}, but the "
                f"{'language' if language else 'other side'} is {LANGUAGE_NAMES[detected]}"
            )
    return detected


def detect_document_language(text: str) -> str | None:
    """Return the language for sentences generated from `text`, or None if it can be Japanese or Chinese."""
    sample = _MARKUP.sub("", text[:_MAX_SCANNED_LENGTH])
    sample = _UNICODE_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), sample)
    script = detect_script(_JSON_KEY.sub("", sample)) or detect_script(sample)
    if script == "han":
        ideographs = "".join(extract_ideographs(sample[:_SAMPLE_LENGTH]))
        return None if _is_encodable(ideographs, "gb2312") else "ja"
    return script if script in LANGUAGES else "en"


def detect_script(text: str) -> str:
    """Return a language code, an ambiguous script (`"han"`, `"latin"`, `""`) or another script's name."""
    text = _MARKUP.sub("", text[:_MAX_SCANNED_LENGTH]).strip()[:_SAMPLE_LENGTH]
    text = _GLOSS.sub("", text) or text
    kana_count, ideographs = len(_KANA.findall(text)), "".join(extract_ideographs(text))
    other_letters, latin_words = _OTHER_LETTER.findall(text), _LATIN_WORD.findall(text)
    if len(other_letters) > max(1, 2 * (kana_count + len(ideographs)) + len(latin_words)):
        return unicodedata.name(other_letters[0], "unknown").split()[0].title()
    if sum(map(str.islower, latin_words)) > max(1, kana_count + len(ideographs)):
        return "en"
    if kana_count * _MAX_IDEOGRAPHS_PER_KANA > len(ideographs):
        return "ja"
    if not ideographs:
        return "latin" if latin_words else ""
    if not _is_encodable(ideographs, "cp932"):
        return "zh"
    if not (_is_encodable(ideographs, "gb2312") or _is_encodable(ideographs, "big5")):
        return "ja"
    return "zh" if _CHINESE_FUNCTION_WORD.search(text) else "han"


def _contains_native_script(text: str, language: str) -> bool:
    return bool(_KANA.search(text)) if language == "ja" else language == "zh" and contains_ideograph(text)


def _is_encodable(characters: str, encoding: str) -> bool:
    return b"?" not in characters.encode(encoding, "replace")


def _create_script_error(name: str, script: str) -> LanguageError:
    description = "Korean" if script == "Hangul" else f"in {script} script"
    return LanguageError(f"the {name} is {description}; Awase reads {', '.join(LANGUAGE_NAMES.values())}")
