"""The aligner: candidate stages generate word links, and an ILP solver selects the optimal subset."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from alignment.candidates import STAGES, CandidateSet
from alignment.deadline import check_deadline
from alignment.ilp import NULL, SOLVERS, Problem
from alignment.ilp.formulation import formulate_problem
from alignment.parsing import get_parser
from alignment.result import Alignment
from alignment.structures.edge_matching import EdgeIndex
from alignment.structures.graph import Graph
from alignment.structures.links import WordLink
from alignment.text.language_detection import detect_language, detect_pair_language
from alignment.text.sentences import split_sentences
from knowledge.errors import InputError, LanguageError, LimitError
from knowledge.lexicon import SOURCES, Dictionary, Lexicon
from knowledge.utils.defaults import DEFAULT_COSINE

if TYPE_CHECKING:
    from spacy.tokens import Doc

type Text = str | Doc | Graph

MAX_WORD_PAIRS = 1_000_000


@dataclass(frozen=True)
class Aligner:
    """An immutable alignment configuration. Safe to share between threads.

    Attributes:
        without: Names of the candidate stages and lexicon sources to disable.
        dictionaries: User dictionaries, which take precedence over the bundled sources.
        cosine: Minimum character-bigram cosine for the fuzzy lookup of an unknown word; 1 disables it.
        solver: `fast` or `highs`, which are both exact, or the `greedy` baseline.
        as_written: Whether to align dependency edges instead of predicate-argument edges.

    Raises:
        InputError: If `without` or `solver` contains an unknown name.
    """

    without: frozenset[str] = frozenset()
    dictionaries: tuple[Dictionary, ...] = ()
    cosine: float = DEFAULT_COSINE
    solver: str = "fast"
    as_written: bool = False

    def __post_init__(self) -> None:
        if unknown := sorted(self.without - {*STAGES, *SOURCES}):
            raise InputError(
                f"without must contain only {', '.join([*STAGES, *SOURCES])}, got {', '.join(unknown)}",
                parameter="without",
            )
        if self.solver not in SOLVERS:
            raise InputError(
                f"solver must be one of {', '.join(SOLVERS)}, got {self.solver!r}", parameter="solver"
            )

    def get_lexicon(self, language: str) -> Lexicon:
        """Return the lexicon for `language`. Aligners with equal settings share one instance."""
        return _get_lexicon(language, self.without.intersection(SOURCES), self.dictionaries, self.cosine)

    def align(self, premise: Graph, hypothesis: Graph) -> Alignment:
        """Align two graphs, which may be in different languages.

        Args:
            premise: The graph that provides the evidence.
            hypothesis: The graph whose content words are each linked to at most one premise word.

        Returns:
            The alignment with the maximum objective.

        Raises:
            LimitError: If the product of the content word counts exceeds `MAX_WORD_PAIRS`.
            SolverError: If HiGHS terminates without a proven optimum.
            DeadlineError: If the deadline of `set_deadline` expires.
        """
        problem, candidates = self.build_problem(premise, hypothesis)
        assignment = SOLVERS[self.solver](problem)
        choices = list(zip(candidates, assignment, strict=True))
        selected = tuple(links[choice] for links, choice in choices if choice != NULL)
        rejected = tuple(
            link for links, choice in choices for index, link in enumerate(links) if index != choice
        )
        objective = problem.compute_objective(assignment)
        return Alignment(premise, hypothesis, selected, objective, rejected, self.as_written)

    def generate_candidates(self, premise: Graph, hypothesis: Graph) -> CandidateSet:
        """Return the candidate links of all enabled stages."""
        if (pair_count := len(premise.content_words) * len(hypothesis.content_words)) > MAX_WORD_PAIRS:
            raise LimitError(
                f"premise and hypothesis have {pair_count:,} pairs of words; the limit is "
                f"{MAX_WORD_PAIRS:,}; use verify for documents"
            )
        candidates = CandidateSet(premise, hypothesis, self.get_lexicon)
        for name, generate_links in STAGES.items():
            if name not in self.without:
                check_deadline()
                candidates.add_links(generate_links(candidates))
        return candidates

    def build_problem(self, premise: Graph, hypothesis: Graph) -> tuple[Problem, list[list[WordLink]]]:
        """Return the ILP of a pair, and the link that each of its choices represents."""
        premise_edges, hypothesis_edges = (
            graph.dependencies if self.as_written else graph.edges for graph in (premise, hypothesis)
        )
        candidates = self.generate_candidates(premise, hypothesis)
        return formulate_problem(candidates, EdgeIndex(premise, premise_edges), hypothesis_edges)


@lru_cache(maxsize=16)
def _get_lexicon(
    language: str, without: frozenset[str], dictionaries: tuple[Dictionary, ...], cosine: float
) -> Lexicon:
    return Lexicon(language, without=without, dictionaries=dictionaries, cosine=cosine)


def parse_pair(premise: Text, hypothesis: Text, lang: str | None = None) -> tuple[Graph, Graph]:
    """Parse a premise and a hypothesis.

    Args:
        premise: A string, a spaCy `Doc` with a dependency parse, or a graph, which is returned unchanged.
        hypothesis: The same for the hypothesis.
        lang: `ja`, `zh` or `en`. None detects the language of each text.

    Returns:
        The premise graph and the hypothesis graph.

    Raises:
        InputError: If a text is empty, is invalid Unicode or exceeds a size limit.
        LanguageError: If a language is unsupported, or differs from `lang`.
        MissingDependencyError: If the parser of the language is not installed.
    """
    sides = {"premise": premise, "hypothesis": hypothesis}
    texts: dict[str, Any] = {name: getattr(side, "text", side) for name, side in sides.items()}
    sentences = {name: split_sentences(text, name) for name, text in texts.items()}
    graphs = {name: side for name, side in sides.items() if isinstance(side, Graph)}
    languages = _detect_languages(texts, lang) if len(graphs) < len(sides) else {}
    for language in dict.fromkeys(languages.values()):
        parser = get_parser(language)
        pending = {name: side for name, side in sides.items() if languages[name] == language}
        strings = {name: (side, sentences[name]) for name, side in pending.items() if isinstance(side, str)}
        graphs |= zip(strings, parser.parse_many(list(strings.values())), strict=True)
        for name, side in pending.items():
            if not isinstance(side, str | Graph):
                graphs[name] = parser.convert_spacy_doc(side, name)
    return graphs["premise"], graphs["hypothesis"]


def _detect_languages(texts: dict[str, str], lang: str | None) -> dict[str, str]:
    """Return the language of each text: one for both if they are compatible, and otherwise each its own."""
    try:
        return dict.fromkeys(texts, detect_pair_language(texts["premise"], texts["hypothesis"], lang))
    except LanguageError as error:
        if lang is not None:
            raise
        try:
            return {name: detect_language([text]) for name, text in texts.items()}
        except LanguageError:
            raise error from None  # The first error names the side.


def load_dictionaries(dictionaries: Sequence[Dictionary | str | os.PathLike[str]]) -> tuple[Dictionary, ...]:
    """Load each path in `dictionaries`. `Dictionary` instances are returned unchanged."""
    if isinstance(dictionaries, Dictionary | str | os.PathLike):
        dictionaries = [dictionaries]
    return tuple(item if isinstance(item, Dictionary) else Dictionary.load(item) for item in dictionaries)


def align(
    premise: Text,
    hypothesis: Text,
    *,
    lang: str | None = None,
    dictionaries: Sequence[Dictionary | str | os.PathLike[str]] = (),
    without: Collection[str] = (),
    cosine: float = DEFAULT_COSINE,
    solver: str = "fast",
    lp_file: str | os.PathLike[str] | None = None,
) -> Alignment:
    """Parse a premise and a hypothesis, and align them.

    Args:
        premise: A string, a spaCy `Doc` with a dependency parse, or a graph.
        hypothesis: The same for the hypothesis.
        lang: `ja`, `zh` or `en`. None detects the language of each text.
        dictionaries: User dictionaries, or their paths.
        without: Names of the candidate stages and lexicon sources to disable.
        cosine: Minimum character-bigram cosine for the fuzzy lookup of an unknown word; 1 disables it.
        solver: `fast` or `highs`, which are both exact, or the `greedy` baseline.
        lp_file: If given, the path to which the ILP is written in LP format.

    Returns:
        The alignment with the maximum objective.

    Raises:
        InputError: If a text or a parameter is invalid, or `lp_file` cannot be written.
        SolverError: If HiGHS terminates without a proven optimum.
        DeadlineError: If the deadline of `set_deadline` expires.
    """
    disabled = frozenset([without] if isinstance(without, str) else without)
    aligner = Aligner(disabled, load_dictionaries(dictionaries), cosine, solver)
    graphs = parse_pair(premise, hypothesis, lang)
    if lp_file is not None:
        problem, _ = aligner.build_problem(*graphs)
        program, _ = problem.build_program()
        program.write_lp_file(lp_file)
    return aligner.align(*graphs)
