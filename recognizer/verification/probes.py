"""Decisions that word lists cannot make, put to the clause scorer as pairs of a premise and a hypothesis."""

from collections.abc import Callable

from alignment import get_parser
from alignment.text.segment import Segment
from recognizer.analysis import ClauseScore
from recognizer.scorer.wording import join_sentences
from recognizer.verification.wording import get_wording

type PairScorer = Callable[[str, str], ClauseScore]

_MIN_TOPIC_LOG_ODDS = 2.0
_MIN_REMARK_LOG_ODDS = 2.5
_MIN_CONTRADICTION_LOG_ODDS = 1.5


def create_topic_probe(topic: str, language: str) -> str:
    """Return the hypothesis that a premise gives information on `topic`."""
    return get_wording(language).templates["topic_probe"].format(topic=topic)


def get_remark_probe(language: str) -> str:
    """Return the hypothesis that a premise claims nothing."""
    return get_wording(language).templates["remark_probe"]


def covers_topic(
    score_pair: PairScorer, sentence: Segment, source_language: str, topic: Segment, language: str
) -> bool:
    """Return whether a source sentence gives information on `topic`, in whatever words."""
    probe = create_topic_probe(get_parser(language).convert_script(topic.text), language)
    return score_pair(_join_context(sentence, source_language), probe).log_odds >= _MIN_TOPIC_LOG_ODDS


def is_remark(score_pair: PairScorer, sentence: Segment, language: str) -> bool:
    """Return whether `sentence` is only conversation, such as a good wish or a transition."""
    text = get_parser(language).convert_script(sentence.text)
    return score_pair(text, get_remark_probe(language)).log_odds >= _MIN_REMARK_LOG_ODDS


def are_contradictory(score_pair: PairScorer, first: Segment, second: Segment, language: str) -> bool:
    """Return whether each of two source sentences contradicts the other."""
    texts = [_join_context(sentence, language) for sentence in (first, second)]
    scores = (score_pair(*pair) for pair in (texts, texts[::-1]))
    return all(x.contradiction - max(x.entailment, x.neutral) >= _MIN_CONTRADICTION_LOG_ODDS for x in scores)


def _join_context(sentence: Segment, language: str) -> str:
    """Return the text of `sentence`, after its innermost heading, question or lead-in."""
    texts = [get_parser(language).convert_script(x.text) for x in (*sentence.context[-1:], sentence)]
    return join_sentences(texts, language)
