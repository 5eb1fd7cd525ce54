"""The language-neutral labels of a chunk graph: roles on edges and marks on chunks."""

from collections.abc import Iterable
from enum import StrEnum


class Role(StrEnum):
    """The semantic role of a dependent, after voice and word order are normalized."""

    SUBJECT = "subject"
    OBJECT = "object"
    GOAL = "goal"  # recipient, destination, or a point in time or space: に, へ
    SOURCE = "source"  # から
    LIMIT = "limit"  # まで
    SETTING = "setting"  # place or means: で
    PARTNER = "partner"  # と
    STANDARD = "standard"  # what a comparison is made against: より
    ABOUT = "about"
    AS = "as"
    CAUSER = "causer"
    MODIFIER = "modifier"  # of a noun
    ADVERB = "adverb"  # of a predicate
    COMPLEMENT = "complement"  # a clause that is said, thought or planned
    CONDITION = "condition"
    CAUSE = "cause"
    PURPOSE = "purpose"
    SEQUENCE = "sequence"  # the dependent happens first
    ATTRIBUTION = "attribution"  # "according to"
    # The rest appear in the dependency tree only; `derive_edges` replaces them.
    TOPIC = "topic"
    AGENT = "agent"  # "by": the agent of a passive, and otherwise a cause
    RELATIVE = "relative"
    CONJUNCT = "conjunct"
    CLAUSE = "clause"
    ROOT = "root"


ARGUMENTS = frozenset(list(Role)[: list(Role).index(Role.MODIFIER)])
CLAUSAL = frozenset({Role.CLAUSE, Role.CONDITION, Role.CAUSE, Role.PURPOSE, Role.SEQUENCE, Role.COMPLEMENT})


class Mark(StrEnum):
    """A property of a chunk that determines which inferences are valid."""

    NEGATED = "negated"
    OBLIGED = "obliged"
    PERMITTED = "permitted"  # may or can
    ADVISED = "advised"
    POSSIBLE = "possible"
    PROBABLE = "probable"
    PLANNED = "planned"
    DESIRED = "desired"
    ATTEMPTED = "attempted"
    REPORTED = "reported"  # hearsay
    CLAIMED = "claimed"  # a claim or belief that the writer does not assert
    DENIED = "denied"
    QUESTIONED = "questioned"
    CONDITIONAL = "conditional"
    DISJUNCT = "disjunct"
    # The marks above are operators, which nest. The marks below are flags.
    PAST = "past"
    ONGOING = "ongoing"
    BEGUN = "begun"
    FINISHED = "finished"
    PASSIVE = "passive"
    CAUSATIVE = "causative"
    TOPIC = "topic"
    CLEFT = "cleft"
    NOMINALISED = "nominalised"
    CONCESSIVE = "concessive"  # "although", "even if"
    REASON = "reason"  # "because", including sentence-final uses, which have no edge
    SINCE = "since"
    UNTIL = "until"
    ONLY = "only"
    ALSO = "also"
    EXCEPT = "except"
    UNIVERSAL = "universal"
    EVENT = "event"  # a noun that is the complement of a light or modal predicate
    GOVERNED = "governed"  # a complement that inherits the operators of its parent
    AUXILIARY = "auxiliary"  # a predicate whose complement carries its meaning
    DOWNWARD = "downward"  # downward monotone: narrowing preserves truth


NON_FACTUAL = frozenset(
    {
        Mark.ADVISED,
        Mark.POSSIBLE,
        Mark.PROBABLE,
        Mark.PLANNED,
        Mark.DESIRED,
        Mark.ATTEMPTED,
        Mark.REPORTED,
        Mark.CLAIMED,
        Mark.DENIED,
        Mark.QUESTIONED,
        Mark.CONDITIONAL,
        Mark.DISJUNCT,
    }
)
OPERATORS = NON_FACTUAL | {Mark.NEGATED, Mark.OBLIGED, Mark.PERMITTED}


def reduce_operators(operators: Iterable[Mark]) -> set[Mark]:
    """Reduce operators, innermost first, to a set of marks in which negation has the narrowest scope.

    "Need not go" (obliged, negated) becomes "may not-go": {permitted, negated}.
    """
    marks: set[Mark] = set()
    for operator in operators:
        if operator is Mark.DENIED:
            marks ^= {Mark.NEGATED}
        if operator is not Mark.NEGATED:
            marks.add(operator)
        elif marks & {Mark.REPORTED, Mark.CLAIMED, Mark.QUESTIONED}:
            # A negated report neither asserts nor denies its content.
            marks.add(Mark.QUESTIONED)
        else:
            marks ^= {Mark.NEGATED}
            marks.discard(Mark.POSSIBLE)
            if len(marks & {Mark.OBLIGED, Mark.PERMITTED}) == 1:
                marks ^= {Mark.OBLIGED, Mark.PERMITTED}
    return marks
