"""Extraction of self-contained claims from a text. What asserts nothing is skipped."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import batched
from typing import NamedTuple

from alignment.text.language_detection import detect_document_language, detect_language
from alignment.text.lines import is_clause, is_question, is_terminated, is_title
from alignment.text.segment import BlockKind, Segment, join_segments
from alignment.text.sentences import split_sentences
from alignment.text.wording import get_wording as get_document_wording
from recognizer.evidence.subjects import find_subject
from recognizer.verification.abstention import list_topic_words
from recognizer.verification.context import ContextUse, Discourse, Reading
from recognizer.verification.frames import Frame
from recognizer.verification.framing import (
    Clause,
    ClauseType,
    remove_framing,
    split_clauses,
    states_fact,
    states_value,
)
from recognizer.verification.languages import detect_text_language
from recognizer.verification.phrases import (
    get_root,
    is_fragment,
    is_imperative,
    parse_segment,
    parse_segments,
)
from recognizer.verification.questions import Question, find_polar_answer, is_short_answer
from recognizer.verification.ranges import Range, clip_range, widen_range
from recognizer.verification.references import is_reference_entry
from recognizer.verification.wording import (
    Wording,
    fill_template,
    get_wording,
    replace_text,
    splice_segment,
    strip_final_punctuation,
)

_QUESTION_SEPARATOR = "\n\n"
_PARSE_BATCH_SIZE = 64
_MAX_SHORT_ANSWER_WORDS = 8
_MAX_JOINED_ITEMS = 12
_TITLE_KINDS = frozenset({BlockKind.HEADING, BlockKind.CAPTION})


class ExtractedClaim(NamedTuple):
    """A claim, before it is judged.

    Attributes:
        span: Its range in the text.
        language: The language of its readings.
        literal: Its own words, without framing.
        citations: The names or numbers of the sources that it cites.
        context_use: How far it depends on its context.
        readings: Its completions from the context, the likeliest first.
        absent_topic: What it says that the sources are silent on, if it is an abstention. It can be empty.
        proviso: The next sentence, if that limits it.
    """

    span: Range
    language: str
    literal: Segment
    citations: tuple[str, ...] = ()
    context_use: ContextUse = ContextUse.OPTIONAL
    readings: Sequence[Reading] = ()
    absent_topic: Segment | None = None
    proviso: Segment | None = None

    @property
    def is_abstention(self) -> bool:
        """Whether the claim says that the sources are silent."""
        return self.absent_topic is not None

    @property
    def default_reading(self) -> Reading | None:
        """The completion that is judged first, or None if the claim is self-contained."""
        return self.readings[0] if self.readings and self.context_use is not ContextUse.OPTIONAL else None

    @property
    def sentence(self) -> Segment:
        """The self-contained sentence that is judged first."""
        return self.default_reading.sentence if self.default_reading else self.literal


class Extraction(NamedTuple):
    """The claims and skipped ranges of a text. Segments refer to `document`: the text, then the question."""

    document: str
    language: str
    claims: list[ExtractedClaim]
    skipped: list[Range]


def extract_claims(
    text: str, question: str | None = None, language: str | None = None, statements_only: bool = False
) -> Extraction:
    """Split `text` into claims and skipped ranges.

    Args:
        text: Plain text, Markdown or HTML.
        question: The question that `text` answers.
        language: The language to assume where the script is ambiguous.
        statements_only: Whether to skip code blocks too.

    Raises:
        InputError: `text` is empty, or `text` or `question` has an unsupported type, size or script.
    """
    sentences = split_sentences(text)
    detect_language([text])  # Raises for an unsupported script.
    questions = [] if question is None else split_sentences(question, "question", may_be_empty=True)
    language = detect_text_language(text, detect_text_language(question or "", language or "ja"))
    if detect_document_language(text) is None:  # Tables of ideographs alone take the assumed language.
        sentences = split_sentences(text, language=language)
    document = f"{text}{_QUESTION_SEPARATOR}{question}" if questions else text
    extractor = _ClaimExtractor(text, sentences, language, statements_only)
    if questions:
        last = next((x for x in reversed(questions) if is_question(x.text)), questions[-1])
        extractor.set_question(last.shift(len(text) + len(_QUESTION_SEPARATOR)))
    extractor.read_sentences()
    return Extraction(document, language, extractor.claims, extractor.skipped)


class _ClaimExtractor:
    """Reads the sentences of a text in order."""

    def __init__(self, text: str, sentences: list[Segment], language: str, statements_only: bool) -> None:
        self.text, self.sentences, self.language = text, sentences, language
        self.statements_only = statements_only
        self.claims: list[ExtractedClaim] = []
        self.skipped: list[Range] = []
        self.discourse = Discourse()
        self.question: Question | None = None
        self.is_answered = False
        self.follows_source = False  # Whether the subject of the previous sentence is a source.
        # For each heading or lead-in: its topic; the sentence that its items complete; its direct items.
        self.topics: dict[Range, Segment | None] = {}
        self.frames: dict[Range, Frame] = {}
        self.items: dict[Range, list[Segment]] = defaultdict(list)
        for sentence in sentences:
            if sentence.context:
                self.items[sentence.context[-1].span].append(sentence)

    def set_question(self, sentence: Segment) -> None:
        """Make `sentence` the question that the following sentences answer."""
        wording = self.select_wording(sentence)
        if (question := remove_framing(sentence, wording)).text:
            self.question, self.is_answered = Question(question, wording), False
            self.discourse.add_question(question, parse_segment(question, wording.language))

    def read_sentences(self) -> None:
        for batch in batched(self.sentences, _PARSE_BATCH_SIZE, strict=False):
            wordings = [self.select_wording(sentence) for sentence in batch]
            contents = [self.remove_key(*item) for item in zip(batch, wordings, strict=True)]
            for wording in dict.fromkeys(wordings):  # Fills the parser's cache in one batch.
                pairs = zip(contents, wordings, strict=True)
                parse_segments([x for x, other in pairs if other is wording and x.text], wording.language)
            for sentence, content, wording in zip(batch, contents, wordings, strict=True):
                claim_count = len(self.claims)
                self.read_sentence(sentence, content, wording)
                if len(self.claims) == claim_count:
                    self.skipped.append(widen_range(self.text, sentence.span))
                elif sentence.is_proviso and claim_count:
                    self.claims[claim_count - 1] = self.claims[claim_count - 1]._replace(proviso=sentence)
        # An abstention that is the whole answer, and has no topic, is about the question.
        if len(self.claims) == 1 and self.question and (topic := self.claims[0].absent_topic):
            question, wording = self.question
            if wording.language == self.claims[0].language and not list_topic_words(topic, wording):
                self.claims[0] = self.claims[0]._replace(absent_topic=question)

    def select_wording(self, sentence: Segment) -> Wording:
        return get_wording(detect_text_language(sentence.text, self.language, is_part=True))

    def remove_key(self, sentence: Segment, wording: Wording) -> Segment:
        """Return `sentence` without framing, and without a key that is only a title for it."""
        if self.follows_source and (verb := wording.search("^<<continued_attribution>>", sentence.text)):
            sentence = sentence.cut(verb.end(), len(sentence.text))
        else:
            self.follows_source = bool(wording.search(r"^(?:\w+, )?<<source>> ", sentence.text))
        key, value = sentence.label, sentence.value
        if sentence.kind is BlockKind.KEY_VALUE and key and value:
            is_sentence = sentence.text.startswith(f"{key.text}:") or (
                is_terminated(value.text) and not is_fragment(parse_segment(value, wording.language))
            )
            content = replace_text(sentence, value)._replace(source_span=None, label=None, value=None)
            if (
                wording.matches("<<generic_title>>", key.text)
                or wording.apply_rules("abstention", key) is not None
            ):
                sentence = content
            elif is_sentence and states_fact(key, parse_segment(key, wording.language), wording):
                labelled = fill_template("{key}: {value}", key=key, value=remove_framing(value, wording))
                sentence = replace_text(sentence, labelled)._replace(label=None)
            elif is_sentence:
                sentence = content._replace(context=(*sentence.context, key))
        return remove_framing(sentence, wording)

    def read_sentence(self, sentence: Segment, content: Segment, wording: Wording) -> None:
        """Add the claims of `sentence`, whose text without framing is `content`."""
        if sentence.heading:
            self.discourse.start_section()
        is_reference = is_reference_entry(sentence, self.text, wording, self.language, bool(self.claims))
        if sentence.kind is BlockKind.TABLE_HEADER or is_reference:
            return
        span = widen_range(self.text, sentence.span)
        if sentence.kind is BlockKind.CODE:
            if not self.statements_only:
                self.claims.append(ExtractedClaim(span, self.language, sentence))
            return
        has_items = sentence.span in self.items
        is_label = sentence.kind in _TITLE_KINDS or (
            is_title(content.text) and (has_items or content.text.endswith(":"))
        )
        self.topics[sentence.span] = None
        if has_items and is_question(content.text):
            self.set_question(content)
            return
        remainder = self.read_polar_answer(content, span, wording)
        if remainder.text != content.text and self.claims and self.claims[-1].span[0] == span[0]:
            span = (remainder.span[0], span[1]) if remainder.text else span
        if not remainder.text:
            return
        clauses = split_clauses(remainder, wording)
        for clause in (clause for clause in clauses if clause.text.text):
            is_whole = len(clauses) == 1 or sentence.source_span is not None
            clause_span = span if is_whole else widen_range(self.text, clip_range(clause.text, span))
            if clause.type is ClauseType.ABSTENTION:
                claim = ExtractedClaim(clause_span, wording.language, clause.text, absent_topic=clause.topic)
                numbers = re.findall(
                    r"\d+", "".join(x[0] for x in wording.find_all("<<source>>", clause.text.text))
                )
                self.claims.append(claim._replace(citations=(*content.citations, *numbers)))
            elif clause.type is ClauseType.ANNOUNCEMENT:
                self.read_announcement(sentence, clause, clause_span, wording)
            elif clause.type is ClauseType.STATEMENT:
                if sentence is not self.sentences[-1] and wording.matches("<<preview>>", clause.text.text):
                    continue
                is_last = clause is clauses[-1]
                if not (is_last and self.read_lead_in(sentence, clause.text, clause_span, is_label, wording)):
                    self.add_statement(clause.text, clause_span, wording)

    def read_polar_answer(self, sentence: Segment, span: Range, wording: Wording) -> Segment:
        """Add the claim of a leading yes or no, and return the rest of `sentence`."""
        answer = None if sentence.value else find_polar_answer(sentence, wording)
        if answer is None:
            return sentence
        rest = sentence.cut(answer.length, len(sentence.text))
        question = None if self.is_answered else self.question
        statement = question.apply_polar_answer(answer) if question and question.is_polar else None
        if question is None or statement is None:
            # Without a question, an echo or a lone yes can only be judged as it stands.
            is_lone = len(self.sentences) == 1 and not rest.text
            return sentence if answer.has_echo or is_lone else remove_framing(rest, wording)
        if question.is_restated_by(rest, answer):
            return remove_framing(rest, wording)
        if wording.search("^<<qualifier>>", rest.text):
            statement = fill_template("{first}, {rest}", first=strip_final_punctuation(statement), rest=rest)
            rest = rest.cut(0, 0)
        elif rest.text:
            span = widen_range(self.text, (span[0], sentence.cut(0, answer.length).strip(",、 ").ends[-1]))
        literal = _finish_sentence(statement, span, question.wording)
        self.claims.append(ExtractedClaim(span, question.wording.language, literal, sentence.citations))
        return remove_framing(rest, wording)

    def read_announcement(self, sentence: Segment, clause: Clause, span: Range, wording: Wording) -> None:
        """Record the topic of an announcement, and check it if it states a value that was not asked for."""
        topic = clause.topic and strip_final_punctuation(clause.topic).strip()
        content = clause.text if topic is None else topic
        if not content.text:
            return
        is_lead_in = sentence.span in self.items or clause.text.text.endswith(":")
        if not is_lead_in and wording.search("<<relative_clause>>", content.text):
            self.add_statement(clause.text, span, wording)
            return
        if any(map(str.isdigit, content.text)) and states_value(parse_segment(content, wording.language)):
            asked = set(re.findall(r"\d+", self.question.text.text if self.question else ""))
            stated = set(re.findall(r"\d+", wording.remove_matches("<<pointer>>", content).text))
            if stated - asked:
                self.add_statement(content, span, wording)
                return
        if topic and not wording.matches("<<generic_title>>", topic.text):
            self.topics[sentence.span] = topic

    def read_lead_in(
        self, sentence: Segment, clause: Segment, span: Range, is_label: bool, wording: Wording
    ) -> bool:
        """Handle a title or an incomplete lead-in; return False if `clause` is an ordinary statement."""
        items = self.items.get(sentence.span, [])
        title = strip_final_punctuation(clause)
        if items and (pointer := wording.search("<<pointer_phrase>>", clause.text)):
            self.frames[sentence.span] = Frame(title, *pointer.span())
            if len(items) > _MAX_JOINED_ITEMS or not all(is_title(x.text) and not x.value for x in items):
                return False
            joined = join_segments(get_document_wording(wording.language)["list_separator"], items)
            literal = _finish_sentence(splice_segment(title, *pointer.span(), joined), span, wording)
            self.claims.append(ExtractedClaim(span, wording.language, literal, clause.citations))
            return True
        if not title.text:
            return True
        if wording.search("<<open_ending>>", clause.text):
            self.frames[sentence.span] = Frame(fill_template("{title}", title=title), *[len(title.text)] * 2)
            return not any(map(str.isdigit, title.text)) or not states_value(
                parse_segment(title, wording.language)
            )
        if not is_label or sentence.value:
            return False
        if states_fact(title, parse_segment(title, wording.language), wording):
            return False
        if not wording.matches("<<generic_title>>", title.text):
            self.topics[sentence.span] = title
        # An entry of a list is a claim of its lead-in, even if it has entries of its own.
        lead_in = sentence.context[-1] if sentence.context else None
        is_entry = lead_in is not None and not lead_in.heading and not sentence.heading
        is_marked = clause.text.endswith(":") or self.text.endswith("**", 0, sentence.span[0])
        return not is_entry or is_marked or wording.matches("<<generic_title>>", title.text)

    def add_statement(self, clause: Segment, span: Range, wording: Wording) -> None:
        """Add a claim, with the readings that its lead-in, question, headings or antecedent give it."""
        language = wording.language
        graph = parse_segment(clause, language)
        titles = [topic for outer in clause.context if (topic := self.get_topic(outer, wording))]
        frame = self.frames.get(clause.context[-1].span) if clause.context else None
        is_item = clause.kind is BlockKind.LIST_ITEM
        root = graph.words[get_root(graph).head]
        is_sentence = is_clause(clause.text) or (
            is_item and is_terminated(clause.text) and root.pos == "VERB" and bool(find_subject(graph))
        )
        is_phrase = not clause.value and not is_sentence
        is_step = is_item and is_terminated(clause.text) and is_imperative(graph)
        is_short = is_phrase and not is_step and len(graph.content_words) <= _MAX_SHORT_ANSWER_WORDS
        if frame and is_step and frame.requires_noun(wording):
            frame = None
        question = self.question if is_short and not titles and (is_item or not self.is_answered) else None
        if frame and is_phrase and get_root(graph).content:
            use, readings = (
                ContextUse.REQUIRED,
                [Reading(frame.complete_item(clause, graph, wording), frame.lead_in)],
            )
        elif question and not question.is_polar and is_short_answer(clause, wording):
            language = question.wording.language
            use, readings = ContextUse.REQUIRED, [Reading(question.apply_short_answer(clause), question.text)]
        else:
            use, readings = self.discourse.resolve_context(clause, graph, titles, wording)
        self.discourse.add_sentence(clause, graph, span)
        self.is_answered = True
        readings = [x._replace(sentence=_finish_sentence(x.sentence, span, wording)) for x in readings]
        literal = clause if _is_finished(clause) else _finish_sentence(clause, span, wording)
        self.claims.append(ExtractedClaim(span, language, literal, clause.citations, use, readings))

    def get_topic(self, outer: Segment, wording: Wording) -> Segment | None:
        """Return what a heading, lead-in or key says its sentences are about."""
        if outer.span in self.topics:
            return self.topics[outer.span]
        return None if wording.matches("<<generic_title>>", outer.text) else outer


def _is_finished(sentence: Segment) -> bool:
    """A sentence that is unchanged stays so, because a verbatim copy is found by its text."""
    return not sentence.text.endswith((":", ",", "、", ";")) and not sentence.text[0].islower()


def _finish_sentence(sentence: Segment, span: Range, wording: Wording) -> Segment:
    """Return an assembled sentence with an initial capital and a full stop, representing `span`."""
    if not is_terminated(sentence.text):
        sentence = fill_template(
            "{text}" + wording.templates["full_stop"], text=strip_final_punctuation(sentence)
        )
    if re.match(r"[a-z]+\b", sentence.text) and wording.language == "en":
        sentence = sentence._replace(text=sentence.text[0].upper() + sentence.text[1:])
    return sentence._replace(source_span=span)
