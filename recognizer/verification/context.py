"""Self-contained readings of a sentence, with the subject, heading or question topic that it depends on."""

from collections import deque
from collections.abc import Sequence
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple

from alignment import Chunk, Graph, Mark, Role
from alignment.text.generation import generate_statement
from alignment.text.normalization import measure_width
from alignment.text.segment import BlockKind, Segment, join_segments
from alignment.text.wording import get_wording as get_document_wording
from recognizer.evidence.subjects import (
    find_subject,
    find_subject_phrase,
    get_chunk_form,
    is_named,
    is_pronoun,
    is_unmodified,
)
from recognizer.findings.finding import collect_subtree
from recognizer.verification.phrases import (
    contains_phrase,
    cut_noun_phrase,
    cut_phrase,
    find_topic,
    get_root,
    is_fragment,
    parse_segment,
)
from recognizer.verification.wording import Wording, fill_template, get_wording, splice_segment

_QUESTION_BLOCK = -1
_MAX_RECENT_TOPICS = 6
_MAX_TITLE_COUNT = 2
_MAX_NAME_WIDTH = 28
_MAX_DEPENDENT_WORDS = 9
_PLURAL_TAGS = ("NNS", "NNPS")
_INFLECTED_TAGS = ("VBZ", "VBD", "VBN")


class ContextUse(Enum):
    """How far a sentence depends on its context."""

    OPTIONAL = auto()  # The context only selects among parallel source sentences.
    ASSUMED = auto()  # It omits its subject or owner, and the context is the likeliest one.
    REQUIRED = auto()  # It is a fragment, which asserts nothing without the context.


class Reading(NamedTuple):
    """A sentence completed with `topic`, a phrase from its context. `is_title` is true of a heading."""

    sentence: Segment
    topic: Segment
    is_title: bool = False


class _Antecedent(NamedTuple):
    phrase: Segment
    block: int
    language: str
    is_person: bool
    is_plural: bool
    is_marked: bool  # Whether it has a topic marker.
    is_salient: bool  # Whether later sentences without a subject are presumably about it.


class Discourse:
    """The subjects and topics of the sentences read so far."""

    def __init__(self) -> None:
        self._antecedents: deque[_Antecedent] = deque(maxlen=_MAX_RECENT_TOPICS)
        self._topics: deque[tuple[str, Segment]] = deque(maxlen=_MAX_RECENT_TOPICS)
        self._operands: deque[tuple[int, Segment]] = deque(maxlen=_MAX_RECENT_TOPICS)
        self._subjects: dict[tuple[int, int], _Antecedent] = {}

    def start_section(self) -> None:
        """Discard the subjects and topics of the previous section."""
        self._antecedents.clear()
        self._topics.clear()

    def add_question(self, question: Segment, graph: Graph) -> None:
        """Record the subject of a question, or else the words before its question word."""
        topic_count = len(self._topics)
        self.add_sentence(question._replace(block=_QUESTION_BLOCK), graph, question.span)
        word = get_wording(graph.language).search("<<question_word>>", question.text)
        if len(self._topics) == topic_count and word and word.start():
            self._topics.appendleft((graph.language, question.cut(0, word.start())))

    def add_sentence(self, sentence: Segment, graph: Graph, span: tuple[int, int]) -> None:
        """Record the subject and topic of a sentence or question, which is the range `span` of the text."""
        subject, wording = find_subject(graph), get_wording(graph.language)
        if any(word.quantity for word in graph.words):
            self._operands.extend(
                (sentence.block, cut_noun_phrase(sentence, graph, collect_subtree(graph, chunk.id)))
                for chunk in graph.chunks
                if chunk is subject or chunk.dependency is Role.TOPIC
            )
        if subject is None or subject.predicate or not subject.content or is_pronoun(graph, subject):
            return
        head = graph.words[subject.head]
        if head.pos == "PRON" or wording.search("<<question_word>>", subject.text):
            return
        # A sentence is about the owner of its subject, or else about the subject.
        owners = [i for i in graph.children[subject.id] if graph.chunks[i].dependency is Role.MODIFIER]
        topic = cut_noun_phrase(sentence, graph, collect_subtree(graph, owners[0] if owners else subject.id))
        self._topics.appendleft((graph.language, wording.remove_matches("^<<auxiliary>> ", topic)))
        phrase = wording.remove_matches(
            "^<<auxiliary>> ", cut_phrase(sentence, graph, find_subject_phrase(graph))
        )
        if (apposition := phrase.text.find(",")) > 0:
            phrase = phrase.cut(0, apposition)
        is_marked = Mark.TOPIC in subject.marks
        has_topic = any(x.is_marked and x.block == sentence.block for x in self._antecedents)
        if not phrase.text[:1].isalnum() or (has_topic and not is_marked and not is_named(graph, subject)):
            return  # A subject without a topic marker leaves the topic in force.
        antecedent = _Antecedent(
            phrase,
            sentence.block,
            graph.language,
            is_person=any(graph.words[i].entity == "person" for i in subject.content),
            is_plural=head.tag in _PLURAL_TAGS,
            is_marked=is_marked,
            is_salient=is_marked or is_named(graph, subject),
        )
        self._subjects[span] = antecedent
        self._antecedents.appendleft(antecedent)

    def resolve_context(
        self, sentence: Segment, graph: Graph, titles: Sequence[Segment], wording: Wording
    ) -> tuple[ContextUse, list[Reading]]:
        """Return how `sentence` depends on its context, and its readings, the likeliest first.

        Args:
            sentence: A statement without framing.
            graph: Its parse.
            titles: The topics of its headings, lead-in and key, outermost first.
            wording: The wording of its language.
        """
        titles = [title for title in titles if not contains_phrase(sentence.text, title.text)][
            -_MAX_TITLE_COUNT:
        ]
        if len(titles) > 1 and not all(_is_name(title, wording) for title in titles):
            titles = titles[-1:]
        separator = get_document_wording(wording.language)["path_separator"]
        title = join_segments(separator, titles) if titles else None
        topics = [
            topic
            for language, topic in self._topics
            if language == wording.language and not contains_phrase(sentence.text, topic.text)
        ]

        def create_reading(template: str, topic: Segment) -> Reading:
            completed = fill_template(wording.templates[template], topic=topic, text=sentence)
            return Reading(completed, topic, topic is title)

        if sentence.kind is BlockKind.KEY_VALUE and sentence.label and sentence.value and title:
            statement = generate_statement(title, sentence.label, sentence.value, wording.language)
            return _assume_if(_is_name(title, wording)), [Reading(statement, title, is_title=True)]
        if sentence.value:
            return ContextUse.OPTIONAL, [create_reading("setting", title)] if title else []
        if wording.search("<<total>>", sentence.text):
            operands = [phrase for block, phrase in self._operands if block == sentence.block]
            joined = join_segments(wording.templates["conjunction"], operands)
            return ContextUse.ASSUMED, [create_reading("total", joined)] if joined.text else []
        subject = find_topic(graph)
        if subject is not None and is_pronoun(graph, subject):
            return self._replace_pronoun(sentence, graph, subject, title, wording)
        if subject is not None or wording.search("<<own_subject>>", sentence.text):
            is_bare = subject is not None and is_unmodified(graph, subject) and not is_named(graph, subject)
            template = "owner" if is_bare and subject is graph.chunks[0] else "setting"
            return ContextUse.OPTIONAL, [create_reading(template, x) for x in (*topics * is_bare, title) if x]
        # A long sentence identifies its evidence by itself, and a wrong guess would only distort it.
        is_short = len(graph.content_words) <= _MAX_DEPENDENT_WORDS
        is_statement = not _is_instruction(graph)
        antecedent = self._find_antecedent(sentence, wording.language, has_title=title is not None)
        if antecedent and is_statement:
            completed = fill_template("{subject} {text}", subject=antecedent.phrase, text=sentence)
            return _assume_if(is_short and antecedent.is_salient), [Reading(completed, antecedent.phrase)]
        if title and is_short and is_fragment(graph) and sentence.kind is BlockKind.LIST_ITEM:
            is_value = any(word.quantity for word in graph.words)
            return ContextUse.REQUIRED, [create_reading("fragment" if is_value else "member", title)]
        if title:
            return _assume_if(is_short and _is_name(title, wording)), [create_reading("subject", title)]
        if is_short and is_fragment(graph):
            is_adjacent = any(
                x.block in (sentence.block, _QUESTION_BLOCK) for x in islice(self._antecedents, 1)
            )
            return _assume_if(is_adjacent), [create_reading("fragment", topic) for topic in topics[:1]]
        return ContextUse.OPTIONAL, [create_reading("subject", topic) for topic in topics * is_statement]

    def _find_antecedent(self, sentence: Segment, language: str, has_title: bool) -> _Antecedent | None:
        """Return the last subject of the same block, or else that of the lead-in or parent item."""
        candidates = [x for x in self._antecedents if x.block == sentence.block]
        if not has_title:
            candidates += [self._subjects[x.span] for x in sentence.context[::-1] if x.span in self._subjects]
        return next((x for x in candidates if x.language == language), None)

    def _replace_pronoun(
        self, sentence: Segment, graph: Graph, pronoun: Chunk, title: Segment | None, wording: Wording
    ) -> tuple[ContextUse, list[Reading]]:
        if wording.search("<<expletive>>", sentence.text[pronoun.start :]):
            return ContextUse.OPTIONAL, []
        form = get_chunk_form(graph, pronoun)
        recent = [x for x in self._antecedents if x.language == wording.language]
        if is_personal := wording.matches("<<personal_pronoun>>", form):
            candidates = [x for x in recent if x.is_person]
        elif wording.matches("<<impersonal_pronoun>>", form):
            candidates = [x for x in recent if not x.is_person and not x.is_plural]
        else:
            candidates = [x for x in recent if x.is_plural or not wording.matches("<<plural_pronoun>>", form)]
        antecedent = next(iter(candidates or recent), None)
        if title and not (antecedent and antecedent.block == sentence.block):
            topic, phrase = title, fill_template(wording.templates["antecedent"], topic=title)
            is_certain = _is_name(title, wording) and pronoun.id == 0
        elif antecedent:
            topic = phrase = antecedent.phrase
            is_certain = bool(candidates) and (is_personal or (pronoun.id == 0 and antecedent is recent[0]))
        else:
            return ContextUse.OPTIONAL, []
        completed = splice_segment(sentence, pronoun.start, pronoun.end, phrase)
        return _assume_if(is_certain), [Reading(completed, topic, topic is title)]


def _assume_if(is_certain: bool) -> ContextUse:
    return ContextUse.ASSUMED if is_certain else ContextUse.OPTIONAL


def _is_name(title: Segment, wording: Wording) -> bool:
    """Return whether a title names a thing, rather than describing an action or a topic at length."""
    if measure_width(title.text) > _MAX_NAME_WIDTH:
        return False
    graph = parse_segment(title, wording.language)
    head = graph.words[get_root(graph).head]
    return head.pos != "VERB" and not ("event" in head.classes and len(graph.chunks) > 1)


def _is_instruction(graph: Graph) -> bool:
    """Return whether a sentence without a subject addresses the reader."""
    root = get_root(graph)
    head = graph.words[root.head]
    # English omits a subject only before a verb in the third person or the past tense.
    is_inflected = graph.language != "en" or head.tag in _INFLECTED_TAGS
    is_statement = root.predicate and bool(root.content) and head.pos != "INTJ" and is_inflected
    return not is_statement or not root.marks.isdisjoint({Mark.OBLIGED, Mark.ADVISED})
