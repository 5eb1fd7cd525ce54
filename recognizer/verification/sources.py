"""Conversion of the `source` argument to named documents and their indexes."""

import json
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import PurePath
from typing import Any, NamedTuple

from alignment.text.language_detection import detect_language
from alignment.text.sentences import Segment, split_sentences
from alignment.text.wording import get_pattern
from knowledge.errors import InputError, LanguageError
from recognizer.documents.source_document import SourceDocument
from recognizer.evidence.source_index import SourceIndex
from recognizer.results.verification import Evidence
from recognizer.verification.languages import detect_text_language
from recognizer.verification.questions import complete_source_answers
from recognizer.verification.wording import get_wording

type SourceName = int | str
type Sources = str | SourceDocument | IndexedSources | Iterable[Any] | Mapping[str, Any]

_NAME_KEYS = ("source", "file_path", "file_name", "url", "title")
_PAGE_KEYS = ("page_label", "page_number", "page")
_LANGUAGE_SAMPLE_SENTENCES = 50
_MAX_CACHED_VIEWS = 256
_NUMBERED_NAME = re.compile(rf"(?i:{get_pattern('source_noun')})(\d{{1,3}})")
_PASSAGE_MARK = re.compile(r"(?:^|\n)[^\d\n]{0,10}(\d{1,3})(?:\]:?|:)[^\w\n]*\Z")
_SURROGATE = re.compile("[\ud800-\udfff]")
_DUPLICATE_SUFFIX = re.compile(r" \(\d+\)$")


class _Passage(NamedTuple):
    """A source, or a numbered passage in one. `marks` holds the normalized citation marks that name it."""

    name: SourceName
    sentences: list[Segment]
    language: str
    marks: frozenset[str]


class SourceView:
    """An index over some passages of one language."""

    def __init__(self, passages: Sequence[_Passage], documents: Mapping[SourceName, SourceDocument]) -> None:
        sentences: dict[SourceName, list[Segment]] = {}
        for passage in passages:
            sentences.setdefault(passage.name, []).extend(passage.sentences)
        self._documents = [(name, documents[name]) for name in sentences]
        texts = [(document.text, sentences[name]) for name, document in self._documents]
        self.index = SourceIndex(texts, passages[0].language)

    def create_evidence(self, start: int, end: int) -> Evidence:
        """Return the range `[start:end]` of `index.text` as a range of the source that contains it."""
        position, offset = self.index.locate_offset(start)
        name, document = self._documents[position]
        end = min(end, offset + len(document.text))
        evidence = Evidence(name, start - offset, end - offset, self.index.text[start:end])
        evidence.location = document.get_location(evidence.start) or None
        return evidence

    def find_sentence(self, span: tuple[int, int]) -> int:
        """Return the index of the sentence that has the range `span` of `index.text`."""
        return self._indices_by_span[span]

    def isolate_sentence(self, index: int) -> SourceView:
        """Return a view of one sentence, with its headings and its proviso."""
        position, offset = self.index.locate_offset(self.index.sentences[index].span[0])
        name, document = self._documents[position]
        provisos = [
            i for i in (index + 1,) if i in self.index.passages[index] and self.index.sentences[i].is_proviso
        ]
        indices = (*self.index.contexts[index], index, *provisos)
        sentences = [self.index.sentences[i].shift(-offset) for i in indices]
        return SourceView([_Passage(name, sentences, self.index.language, frozenset())], {name: document})

    @cached_property
    def _indices_by_span(self) -> dict[tuple[int, int], int]:
        return {sentence.span: index for index, sentence in enumerate(self.index.sentences)}


class IndexedSources:
    """Sources that are split and indexed once, for any number of texts. See `index_sources`.

    Attributes:
        texts: The text of each source, by name.
        language: The language of most of the sources; None if they have no sentence.
    """

    def __init__(
        self, documents: Mapping[SourceName, SourceDocument], language: str | None, is_numbered: bool
    ) -> None:
        self._documents = documents
        self.texts = {name: document.text for name, document in documents.items()}
        sentences = {name: self._split_source(name) for name in documents}
        samples = [_sample_text(split) for split in sentences.values() if split]
        try:
            self.language = (language or detect_language(samples)) if samples else None
        except LanguageError as error:
            path = next((name for name in documents if isinstance(name, str) and sentences[name]), None)
            message = error.message.replace("text", "source", 1)
            raise LanguageError(message, path, parameter="source") from None
        self._passages: list[_Passage] = []
        for number, (name, split) in enumerate(sentences.items(), 1):
            marks = _list_name_marks(name) | ({str(number)} if is_numbered and len(documents) > 1 else set())
            for own_mark, part in _split_passages(self.texts[name], split):
                detected = detect_text_language(_sample_text(part), self.language or "ja", is_part=True)
                completed = complete_source_answers(part, get_wording(detected))
                self._passages.append(_Passage(name, completed, detected, frozenset(own_mark or marks)))
        self._positions_by_mark: dict[str, list[int]] = defaultdict(list)
        for position, passage in enumerate(self._passages):
            for mark in passage.marks:
                self._positions_by_mark[mark].append(position)
        self._views: dict[tuple[int, ...], list[SourceView]] = {}

    def select_views(self, language: str, citations: Iterable[str] = ()) -> list[SourceView]:
        """Return a view for each language of the cited passages, that of `language` first.

        If no citation names a passage, the views cover all of them.
        """
        cited = {position for citation in citations for position in self._find_passages(citation)}
        key = tuple(sorted(cited))
        if (views := self._views.get(key)) is None:
            groups = defaultdict(list)
            for passage in [self._passages[position] for position in key] or self._passages:
                groups[passage.language].append(passage)
            views = [SourceView(passages, self._documents) for passages in groups.values()]
            if not key or len(self._views) < _MAX_CACHED_VIEWS:
                self._views[key] = views
        return sorted(views, key=lambda view: view.index.language != language)

    def _find_passages(self, citation: str) -> list[int]:
        mark = _normalize_mark(citation)
        numbered = _NUMBERED_NAME.fullmatch(mark)
        by_number = self._positions_by_mark.get(numbered[1], []) if numbered else []
        return self._positions_by_mark.get(mark) or by_number

    def _split_source(self, name: SourceName) -> list[Segment]:
        text = self.texts[name]
        is_named = isinstance(name, str)
        description = "source" if is_named or len(self.texts) == 1 else f"source {name}"
        try:
            return split_sentences(text, description, may_be_empty=True)
        except InputError as error:
            error.parameter, error.path = "source", str(name) if is_named else None
            if isinstance(text, str) and (invalid := _SURROGATE.search(text)):
                error.line = text.count("\n", 0, invalid.start()) + 1
            raise


def index_sources(sources: Sources, language: str | None = None) -> IndexedSources:
    """Split and index sources. The result can be passed as the source of any number of texts.

    Args:
        sources: One source, an iterable of sources, or a mapping from names to sources. A source is a
            string, a `SourceDocument`, a LangChain or LlamaIndex document, or a JSON-like record.
        language: The language of the sources. By default it is detected.

    Returns:
        The indexed sources; `sources` itself if it is already indexed.

    Raises:
        InputError: A source has an unsupported type or script, or exceeds a size limit.
    """
    if isinstance(sources, IndexedSources):
        return sources
    return IndexedSources(_collect_documents(sources), language, is_numbered=not isinstance(sources, Mapping))


def _sample_text(sentences: Sequence[Segment]) -> str:
    return " ".join(sentence.text for sentence in sentences[:_LANGUAGE_SAMPLE_SENTENCES])


def _normalize_mark(mark: str) -> str:
    return re.sub(r"[\s_#:-]", "", unicodedata.normalize("NFKC", mark).casefold())


def _list_name_marks(name: SourceName) -> set[str]:
    """Return the marks that cite a source by name: the name, its file name and stem, the 2 of "doc2"."""
    if not isinstance(name, str):
        return set()
    path = PurePath(_DUPLICATE_SUFFIX.sub("", name))
    marks = {_normalize_mark(text) for text in (name, path.name, path.stem)}
    return marks | {numbered[1] for mark in marks if (numbered := _NUMBERED_NAME.fullmatch(mark))}


def _split_passages(text: str, sentences: list[Segment]) -> list[tuple[set[str], list[Segment]]]:
    """Split a source that consists of numbered passages ("[1] ...", "passage 2: ...") at their marks."""
    starts = [
        index
        for index, sentence in enumerate(sentences)
        if sentence.citations
        and (mark := _PASSAGE_MARK.search(text[max(sentence.span[0] - 24, 0) : sentence.span[0]]))
        and mark[1] == sentence.citations[0]
    ]
    # Marks that start later in a document are its footnotes.
    if not starts or starts[0] > 1:
        return [(set(), sentences)] if sentences else []
    bounds = pairwise([0, *starts[1:], len(sentences)])
    marks = ({sentences[start].citations[0]} for start in starts)
    return [(mark, sentences[start:stop]) for mark, (start, stop) in zip(marks, bounds, strict=True)]


def _collect_documents(sources: Any) -> dict[SourceName, SourceDocument]:
    if isinstance(sources, Mapping) and not _is_record(sources):
        return {name: _convert_source(source, name) for name, source in sources.items()}
    if _is_text(sources) or isinstance(sources, Mapping):
        sources = [sources]
    elif isinstance(sources, bytes) or not isinstance(sources, Iterable):
        raise InputError(
            f"the source must be a string or several strings, not {type(sources).__name__}",
            parameter="source",
        )
    documents: dict[SourceName, SourceDocument] = {}
    name_counts = Counter[str]()
    for position, source in enumerate(sources):
        document = _convert_source(source, position)
        name: SourceName = document.name or position
        while name in documents:  # Retrieved passages of one file share its name.
            name_counts[document.name] += 1
            name = f"{document.name} ({name_counts[document.name] + 1})"
        documents[name] = document
    return documents


def _is_text(source: Any) -> bool:
    if isinstance(source, str | SourceDocument):
        return True
    return hasattr(source, "page_content") or hasattr(source, "get_content")


def _is_record(source: Mapping[Any, Any]) -> bool:
    """Return whether a mapping is one source, rather than sources by name."""
    if "page_content" in source:
        return True
    has_document = any(_is_text(value) and not isinstance(value, str) for value in source.values())
    return not has_document and not all(isinstance(value, str) for value in source.values())


def _convert_source(source: Any, name: SourceName) -> SourceDocument:
    if isinstance(source, SourceDocument):
        return source
    if isinstance(source, str):
        return SourceDocument("", source)
    if _is_text(source):
        text = source.page_content if hasattr(source, "page_content") else source.get_content()
        return _create_document(text, getattr(source, "metadata", None))
    if not isinstance(source, Mapping):
        raise InputError(
            f"the source {name!r} must be a string, a document or a mapping, not {type(source).__name__}",
            parameter="source",
        )
    if "page_content" in source:  # A LangChain document that was saved as JSON.
        return _create_document(source["page_content"], source.get("metadata"))
    try:
        return SourceDocument("", json.dumps(dict(source), ensure_ascii=False, indent=1, default=str))
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"the source {name!r} is not JSON data: {error}", parameter="source") from None


def _create_document(text: str, metadata: Any) -> SourceDocument:
    fields = metadata if isinstance(metadata, Mapping) else {}
    name = next((str(fields[key]) for key in _NAME_KEYS if fields.get(key)), "")
    pages = [(0, f"page {fields[key]}") for key in _PAGE_KEYS if fields.get(key) is not None]
    return SourceDocument(name, text, tuple(pages[:1]))
