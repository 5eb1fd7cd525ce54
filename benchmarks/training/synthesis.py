"""Training pairs built by rule from open corpora: a few sentences, and a faithful or corrupted claim."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.training.corpora import load_weighted_passages
from knowledge.resources.store import TABLES_DIRECTORY
from recognizer.datasets import Example
from recognizer.labels import CONTRADICTION, ENTAILMENT, NEUTRAL, NON_ENTAILMENT

_MAX_PREMISE_LENGTH = {"ja": 260, "zh": 200, "en": 650}
_CLAIM_LENGTHS = {"ja": range(14, 121), "zh": range(10, 91), "en": range(35, 261)}
_COMMAS = {"ja": "、", "zh": ",", "en": ", "}
_STOPS = {"ja": "。", "zh": "。", "en": "."}
_NUMBER = re.compile(r"(?<![\d.,])\d{1,4}(?![\d]|[.,]\d)")
# Each pattern matches words that can replace each other and stay fluent.
_NAME_PATTERNS = {
    "ja": ("[ァ-ヺ][ァ-ヺー・]{2,}", "[一-鿿]{2,6}(?=[はがをにと]|から)"),
    "zh": (
        "[一-鿿]{2}(?:国|省|市|县|州|公司|大学)",
        "(?<=《)[^《》]+(?=》)",
        "(?<=[由和与在被向])[一-鿿]{2,4}(?=[,。、的])",
    ),
    "en": (r"(?<=[a-z,] )[A-Z][a-z]{2,}(?: [A-Z][A-Za-z]+)*", r"(?<=\bthe )[a-z]{4,}(?= of | in |[,.])"),
}
_SUBJECT = {
    "ja": "^[^、。はが「(]{2,14}は、?",
    "zh": "^[^,。的《“]{2,7}?(?=[是在于也曾])",
    "en": r"^[A-Z][a-z]{2,}(?<!The)(?<!This)(?<!There)(?: [A-Z]\w+)*(?= (?:was|is|has|had|\w+ed) )",
}
_REWRITES = tomllib.loads(Path(__file__).with_name("rewrites.toml").read_text("utf-8"))


class _Draw(NamedTuple):
    """One sampled claim, with the sentences inside and outside its premise, all in the claim's language."""

    language: str
    claim: str
    inside: list[str]
    outside: list[str]
    rng: Random


def synthesize_pairs(corpora: Path, count: int, seed: int, max_sentences: int = 4) -> Iterator[Example]:
    """Yield about `count` pairs, half of them entailing. `group` names the passage of a pair."""
    rng = Random(seed)
    sources = load_weighted_passages(corpora)
    for position in range(count // 2):
        (passages,) = rng.choices([x[0] for x in sources], [x[1] for x in sources])
        passage = rng.choice(passages)
        languages = sorted(passage[0])
        source_language = rng.choice(languages)
        language = rng.choice(languages)
        size = rng.randint(1, max_sentences)
        start = rng.randrange(max(len(passage) - size, 0) + 1)
        window = passage[start : start + size]
        while (
            len(window) > 1
            and sum(len(x[source_language]) for x in window) > _MAX_PREMISE_LENGTH[source_language]
        ):
            window.pop()
        inside = [sentence[language] for sentence in window]
        claims = [text for text in inside if len(text) in _CLAIM_LENGTHS[language]]
        if not claims or len(window[0][source_language]) > _MAX_PREMISE_LENGTH[source_language]:
            continue
        outside = [sentence[language] for sentence in passage if sentence not in window]
        draw = _Draw(language, _shorten_claim(rng.choice(claims), language, rng), inside, outside, rng)
        premise = (" " * (source_language == "en")).join(sentence[source_language] for sentence in window)
        group = next(iter(passage[0].values()))
        for edit, label in rng.sample(_CORRUPTIONS, len(_CORRUPTIONS)):
            if (
                (corrupted := edit(draw))
                and corrupted != draw.claim
                and corrupted[:-1] not in "".join(inside)
            ):
                category = f"{edit.__name__.strip('_')} {source_language} {language}"
                for text, answer in ((draw.claim, ENTAILMENT), (corrupted, label)):
                    text = _paraphrase_claim(text, language, rng)
                    yield Example(position, premise, text, answer, category=category, group=group)
                break


def _shorten_claim(claim: str, language: str, rng: Random) -> str:
    """Drop a parenthetical or a trailing clause, which keeps a claim true."""
    claim = re.sub(r" ?\([^()]*\)", lambda match: match[0] * (rng.random() < 0.4), claim)
    ending = {
        "ja": "(?<=[^まで])し、|(?<=され)、|(?<=ており)、",
        "zh": ",(?=[并而但且])",
        "en": r", (?=and |which |but )",
    }
    if (
        rng.random() < 0.4
        and (match := re.search(ending[language], claim))
        and match.start() in _CLAIM_LENGTHS[language]
    ):
        tail = {"ja": "した。" if match[0] == "し、" else "た。", "zh": "。", "en": "."}[language]
        return (claim[: match.start()] + tail).replace("ておりた。", "ている。")
    return claim


def _paraphrase_claim(claim: str, language: str, rng: Random) -> str:
    """Apply edits that keep the meaning, so that a difference from the premise does not imply a fault."""
    for _ in range(rng.choice((0, 1, 2, 3))):
        claim = _replace_word(claim, _load_vocabulary(language, "synonym"), rng) or claim
    return (rng.random() < 0.7 and _apply_rewrite(claim, _REWRITES["style_changes"][language], rng)) or claim


def _change_number(draw: _Draw) -> str | None:
    if not (matches := list(_NUMBER.finditer(draw.claim))):
        return None
    match = draw.rng.choice(matches)
    others = [
        x for x in _NUMBER.findall(" ".join(draw.inside)) if x != match[0] and abs(len(x) - len(match[0])) < 2
    ]
    nearby = str(max(int(match[0]) + draw.rng.choice((-10, -3, -2, -1, 1, 2, 3, 5, 10)), 1))
    number = draw.rng.choice(others) if others and draw.rng.random() < 0.6 else nearby
    return draw.claim[: match.start()] + number + draw.claim[match.end() :]


def _change_name(draw: _Draw) -> str | None:
    pattern = draw.rng.choice(_NAME_PATTERNS[draw.language])
    if not (names := re.findall(pattern, draw.claim)):
        return None
    name = draw.rng.choice(names)
    text = " ".join(draw.inside if draw.rng.random() < 0.65 else draw.outside)
    others = [x for x in re.findall(pattern, text) if x not in name and name not in x and x not in draw.claim]
    return draw.claim.replace(name, draw.rng.choice(others), 1) if others else None


def _swap_names(draw: _Draw) -> str | None:
    matches = list(re.finditer(draw.rng.choice(_NAME_PATTERNS[draw.language]), draw.claim))
    if len(matches) < 2:
        return None
    first, second = sorted(draw.rng.sample(matches, 2), key=re.Match.start)
    between = draw.claim[first.end() : second.start()]
    # Conjuncts can change places.
    if (
        re.search(r"^[とや、,和与]|[とや和与]$|及び|および|\b(and|or)\b", between)
        or first[0] in second[0]
        or second[0] in first[0]
    ):
        return None
    return draw.claim[: first.start()] + second[0] + between + first[0] + draw.claim[second.end() :]


def _change_subject(draw: _Draw) -> str | None:
    subjects = [match[0] for text in draw.inside if (match := re.match(_SUBJECT[draw.language], text))]
    if not (own := re.match(_SUBJECT[draw.language], draw.claim)):
        return None
    others = [
        subject
        for subject in subjects
        if set(subject).isdisjoint("同彼こそ他它该") and subject[:2] not in own[0]
    ]
    return draw.rng.choice(others) + draw.claim[own.end() :] if others else None


def _negate_claim(draw: _Draw) -> str | None:
    return (
        _apply_rewrite(draw.claim, _REWRITES["negations"][draw.language], draw.rng)
        if draw.rng.random() < 0.4
        else None
    )


def _reverse_word(draw: _Draw) -> str | None:
    return _apply_rewrite(draw.claim, _REWRITES["reversals"][draw.language], draw.rng)


def _use_antonym(draw: _Draw) -> str | None:
    return _replace_word(draw.claim, _load_vocabulary(draw.language, "antonym"), draw.rng)


def _remove_hedge(draw: _Draw) -> str | None:
    return _apply_rewrite(draw.claim, _REWRITES["hedge_removals"][draw.language], draw.rng)


def _add_clause(draw: _Draw) -> str | None:
    """Insert a clause from a sentence of the same passage that the premise does not contain."""
    comma, premise = _COMMAS[draw.language], " ".join(draw.inside)
    minimum = _CLAIM_LENGTHS[draw.language].start * 2 // 3
    parts = draw.claim.split(comma)
    candidates = [
        clause
        for text in draw.outside[:12]
        for clause in text.split(comma)[:-1]
        if minimum <= len(clause) <= 4 * minimum and _measure_novelty(clause, premise, draw.language) > 0.6
    ]
    if not candidates or draw.rng.random() < 0.3:
        return None
    parts.insert(draw.rng.randrange(len(parts)), draw.rng.choice(candidates))
    return comma.join(parts)


def _measure_novelty(clause: str, premise: str, language: str) -> float:
    """Return the ratio of the clause's long words, or character bigrams, that `premise` lacks."""
    units = re.findall(r"\w{4,}" if language == "en" else r"(?=([^\Wぁ-ゖ]{2}))", clause)
    return sum(unit not in premise for unit in units) / len(units) if len(units) > 1 else 0


_CORRUPTIONS: list[tuple[Callable[[_Draw], str | None], str]] = [
    (_change_number, NON_ENTAILMENT),
    (_change_name, NON_ENTAILMENT),
    (_swap_names, NON_ENTAILMENT),
    (_change_subject, NON_ENTAILMENT),
    (_negate_claim, CONTRADICTION),
    (_reverse_word, NON_ENTAILMENT),
    (_use_antonym, NON_ENTAILMENT),
    (_remove_hedge, NEUTRAL),
    (_add_clause, NEUTRAL),
]


def _apply_rewrite(text: str, rules: list[list[str]], rng: Random) -> str | None:
    """Apply one of the `rules` that match, once."""
    applicable = [rule for rule in rules if re.search(rule[0], text)]
    return re.sub(*rng.choice(applicable), text, count=1) if applicable else None


def _replace_word(text: str, replacements: dict[str, list[str]], rng: Random) -> str | None:
    """Replace one word of two to four characters. In Japanese it must be a whole run of kanji or katakana."""
    spans = [match.span() for match in re.finditer("[一-鿿ァ-ー]+", text)]
    if not re.search("[ぁ-ゖ]", text):
        spans = [(start, start + 2) for start in range(len(text) - 1)]
    if not (spans := [span for span in spans if text[slice(*span)] in replacements]):
        return None
    start, end = rng.choice(spans)
    return text[:start] + rng.choice(replacements[text[start:end]]) + text[end:]


@cache
def _load_vocabulary(language: str, relation: str) -> dict[str, list[str]]:
    """Return the uninflected words of the bundled vocabulary, each with its synonyms or antonyms."""
    related = defaultdict(list)
    for path in sorted(TABLES_DIRECTORY.glob(f"{language}/vocabulary/{relation}*.tsv")):
        for kind, *columns in (line.split("\t") for line in path.read_text("utf-8").splitlines()):
            sides = [[x for x in column.split() if re.fullmatch("[一-鿿ァ-ー]{2,}", x)] for column in columns]
            if kind == relation:
                for words, others in zip(sides, reversed(sides), strict=True):
                    for word in words:
                        related[word] += [other for other in others if other != word]
    return {word: others for word, others in related.items() if others}
