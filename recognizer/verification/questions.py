"""The statement that a short or yes/no answer makes with its question."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from alignment.text.lines import is_question
from alignment.text.normalization import measure_width
from alignment.text.segment import BlockKind, Segment
from recognizer.evidence.subjects import find_subject_phrase
from recognizer.verification.phrases import (
    contains_phrase,
    get_root,
    is_fragment,
    parse_segment,
    parse_segments,
)
from recognizer.verification.wording import (
    Wording,
    fill_template,
    replace_text,
    splice_segment,
    strip_final_punctuation,
)

_ANSWER_END = r"(?:[,、.。!;:]+ ?| [—–-] |—|$)"
_POLAR_ANSWER = (
    rf"^(?:(?:<<yes>>|(?P<no><<no>>)){_ANSWER_END})?"
    rf"(?:(?:(?P<denial><<negative_echo>>)|(?P<affirmation><<affirmative_echo>>)){_ANSWER_END})?"
)

_MAX_SHORT_ANSWER_WIDTH = 40


class PolarAnswer(NamedTuple):
    """A yes or no in the first `length` characters of a sentence. `has_echo` is true of "yes, it is"."""

    length: int
    is_affirmative: bool
    has_echo: bool


def find_polar_answer(sentence: Segment, wording: Wording) -> PolarAnswer | None:
    """Return the yes or no that `sentence` starts with, if any."""
    match = wording.search(_POLAR_ANSWER, sentence.text)
    if not match or not match[0]:
        return None
    has_echo = bool(match["denial"] or match["affirmation"])
    return PolarAnswer(match.end(), not match["denial" if has_echo else "no"], has_echo)


class Question(NamedTuple):
    """A question, with the wording of its language."""

    text: Segment
    wording: Wording

    @property
    def is_polar(self) -> bool:
        """Whether yes or no answers the question."""
        return not self.wording.search("<<open_question>>", self.text.text)

    def apply_polar_answer(self, answer: PolarAnswer) -> Segment | None:
        """Return the question as an affirmative or a negative statement."""
        is_negative = self.wording.search("<<negative_question>>", self.text.text) is not None
        # An echo has its own polarity, whereas a bare yes agrees with a negative question.
        is_kept = answer.is_affirmative != (is_negative and answer.has_echo)
        return self.wording.apply_rules("affirmation" if is_kept else "denial", self._mark_boundary())

    def is_restated_by(self, sentence: Segment, answer: PolarAnswer) -> bool:
        """Return whether `sentence` repeats the question's words with the polarity of `answer`."""
        words = parse_segment(self.text, self.wording.language).content_words
        is_negated = self.wording.search("<<negation>>", sentence.text) is not None
        return is_negated != answer.is_affirmative and contains_phrase(
            sentence.text, " ".join(word.text for word in words)
        )

    def apply_short_answer(self, answer: Segment) -> Segment:
        """Return the question as a statement, with `answer` in the position of its question word."""
        value = self.wording.apply_rules("short_answer", answer) or answer
        value = _lowercase_initial(value, "<<function_word>>", self.wording)
        return self.wording.apply_rules("completion", self._mark_boundary(), answer=value) or fill_template(
            "{question}: {answer}", question=strip_final_punctuation(self.text), answer=answer
        )

    def _mark_boundary(self) -> Segment:
        """Return the question with a tab at the position that the language's rules need."""
        boundary = self.wording.templates["question_boundary"]
        if not boundary:
            return self.text
        graph = parse_segment(self.text, self.wording.language)
        if boundary == "predicate":
            return splice_segment(self.text, get_root(graph).start, get_root(graph).start, "\t")
        question = _lowercase_initial(self.text, "<<auxiliary>>|<<question_word>>", self.wording)
        if pronoun := self.wording.search(r"\b<<auxiliary>>(?:n?['’]t)? <<pronoun>>\b", self.text.text):
            position = pronoun.end()
        else:
            auxiliary = self.wording.search(r"\b<<auxiliary>>(?:n?['’]t)? (?=\w+ )", self.text.text)
            if auxiliary is None:
                return question
            subject = [graph.chunks[chunk_id] for chunk_id in find_subject_phrase(graph)]
            ends = [graph.words[word_id].end for chunk in subject for word_id in chunk.content]
            position = max((end for end in ends if end > auxiliary.end()), default=self.text.text.rfind(" "))
        return splice_segment(question, position, position, "\t")


def is_short_answer(clause: Segment, wording: Wording) -> bool:
    """Return whether `clause` is only a noun phrase or a value, which needs its question."""
    value = wording.apply_rules("short_answer", clause) or clause
    graphs = parse_segments([clause, value], wording.language)
    return any(is_fragment(graph) and sum(word.pos == "VERB" for word in graph.words) < 2 for graph in graphs)


def complete_source_answers(sentences: Sequence[Segment], wording: Wording) -> list[Segment]:
    """Return the sentences of a source, with each yes, no or short answer replaced by its statement.

    The statement replaces the question too, unless another sentence is read under it.
    """
    completed = [*sentences[:1], *(_complete_answer(*pair, wording) for pair in pairwise(sentences))]
    answered = {old.context[-1].span for old, new in zip(sentences, completed, strict=True) if new is not old}
    replaced = answered - {outer.span for sentence in completed for outer in sentence.context}
    return [sentence for sentence in completed if sentence.span not in replaced]


def _complete_answer(previous: Segment, sentence: Segment, wording: Wording) -> Segment:
    if not sentence.context or sentence.context[-1].span != previous.span or sentence.value:
        return sentence
    if sentence.kind is not BlockKind.ANSWER and not (
        sentence.kind is BlockKind.PARAGRAPH and is_question(previous.text)
    ):
        return sentence
    question, statement = Question(previous, wording), None
    if not question.is_polar:
        if measure_width(sentence.text) <= _MAX_SHORT_ANSWER_WIDTH and is_short_answer(sentence, wording):
            statement = question.apply_short_answer(sentence)
    elif answer := find_polar_answer(sentence, wording):
        statement, rest = question.apply_polar_answer(answer), sentence.cut(answer.length, len(sentence.text))
        if statement and rest.text:
            statement = fill_template("{first}, {rest}", first=strip_final_punctuation(statement), rest=rest)
    if statement is None:
        return sentence
    return replace_text(sentence, statement)._replace(
        context=sentence.context[:-1], source_span=sentence.span
    )


def _lowercase_initial(segment: Segment, expression: str, wording: Wording) -> Segment:
    """Return `segment` with a lowercase initial if it starts with a function word of `expression`."""
    if segment.text[:1].isupper() and wording.search(rf"^(?:{expression})(?:n?['’]t)?\b", segment.text):
        return segment._replace(text=segment.text[0].lower() + segment.text[1:])
    return segment
