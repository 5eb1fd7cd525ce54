"""Derives predicate-argument edges from the dependency tree, with the same rules for all languages."""

from collections.abc import Sequence

from alignment.parsing.adapter import Phrase
from alignment.structures.graph import Edge, Word
from alignment.structures.linguistic_labels import ARGUMENTS, CLAUSAL, Mark, Role

_OBLIQUE_ROLES = ARGUMENTS - {Role.SUBJECT, Role.OBJECT, Role.CAUSER, Role.STANDARD}
_NON_ARGUMENT_ROLES = (Role.RELATIVE, Role.CONJUNCT, Role.CLAUSE, Role.ROOT)


def derive_edges(words: Sequence[Word], phrases: Sequence[Phrase]) -> list[Edge]:
    """Normalize topics, voice, relative clauses, clefts, omitted subjects and coordination."""
    incoming: list[list[Edge]] = [[] for _ in phrases]  # the edges into each phrase, with roles as written
    content_indexes = [i for i, phrase in enumerate(phrases) if words[phrase.head].content]
    for index in content_indexes:
        phrase = phrases[index]
        if phrase.parent is not None and phrase.role not in _NON_ARGUMENT_ROLES:
            incoming[phrase.parent].append(Edge(index, phrase.parent, phrase.role, phrase.also))
    for edges in incoming:
        caseless = [(edge_index, edge) for edge_index, edge in enumerate(edges) if edge.role is Role.TOPIC]
        # A topic is more likely to be the subject than a word with "also" or "only".
        caseless.sort(key=lambda entry: Mark.TOPIC in phrases[entry[1].dependent].flags)
        for edge_index, edge in reversed(caseless):
            edges[edge_index] = _create_gap_edge(edge.dependent, edge.head, edges)
    for index in content_indexes:
        phrase = phrases[index]
        if phrase.parent is not None and (phrase.role is Role.RELATIVE or Mark.CLEFT in phrase.flags):
            incoming[phrase.parent] = [edge for edge in incoming[phrase.parent] if edge.dependent != index]
            incoming[index].append(_create_gap_edge(phrase.parent, index, incoming[index]))
    _share_subjects(phrases, incoming, content_indexes)
    edges = [
        edge
        for index in content_indexes
        for edge in _convert_to_active_voice(phrases[index], incoming[index])
    ]
    edges = [
        _add_alternative_roles(edge, words, phrases)
        for edge in edges
        if words[phrases[edge.dependent].head].content
    ]
    return _distribute_over_conjuncts(phrases, _add_antecedent_edges(words, phrases, edges), content_indexes)


def _create_gap_edge(dependent: int, head: int, filled: Sequence[Edge], derived: bool = False) -> Edge:
    """Return an edge with the first unfilled core role, and all other unfilled roles as alternatives."""
    unfilled = {Role.SUBJECT, Role.OBJECT} - {edge.role for edge in filled}
    role = Role.SUBJECT if Role.SUBJECT in unfilled else Role.OBJECT if unfilled else Role.SETTING
    return Edge(dependent, head, role, frozenset((unfilled | _OBLIQUE_ROLES) - {role}), derived)


def _share_subjects(
    phrases: Sequence[Phrase], incoming: list[list[Edge]], content_indexes: Sequence[int]
) -> None:
    """Give a clause without a subject the subject of an adjacent clause, or the last topic."""

    def get_subject(index: int) -> int | None:
        return next((edge.dependent for edge in incoming[index] if edge.role is Role.SUBJECT), None)

    def add_shared_argument(argument: int | None, index: int) -> None:
        if argument is None or argument == index or any(e.dependent == argument for e in incoming[index]):
            return
        is_topic = Mark.TOPIC in phrases[argument].flags
        if get_subject(index) is None or is_topic:
            edge = _create_gap_edge(argument, index, incoming[index], derived=True)
            incoming[index].append(edge if is_topic else edge._replace(also=frozenset()))

    subordinate_clauses = [
        (index, parent)
        for index in content_indexes
        if phrases[index].predicate
        and (parent := phrases[index].parent) is not None
        and phrases[index].role in CLAUSAL
        and Mark.CLEFT not in phrases[index].flags
    ]
    for index, parent in subordinate_clauses:
        if get_subject(parent) is None and phrases[index].role is not Role.COMPLEMENT:
            add_shared_argument(get_subject(index), parent)
    last_subject = None
    for index in content_indexes:
        if phrases[index].parent is None:
            clause_subject = get_subject(index)
            if clause_subject is None or Mark.TOPIC not in phrases[clause_subject].flags:
                add_shared_argument(last_subject, index)
            last_subject = get_subject(index)
    for index, parent in reversed(subordinate_clauses):
        argument = get_subject(parent)
        if argument is None or (argument > index and phrases[parent].role is not Role.RELATIVE):
            continue
        clause_subject = get_subject(index)
        if clause_subject is None or Mark.TOPIC not in phrases[clause_subject].flags:
            add_shared_argument(argument, index)


def _convert_to_active_voice(phrase: Phrase, edges: Sequence[Edge]) -> list[Edge]:
    passive, causative = Mark.PASSIVE in phrase.flags, Mark.CAUSATIVE in phrase.flags
    roles = {edge.role for edge in edges}
    changes: dict[Role, tuple[Role, ...]] = {Role.AGENT: (Role.CAUSE, Role.SETTING, Role.SUBJECT)}
    if passive and causative:
        changes |= {Role.GOAL: (Role.CAUSER, Role.GOAL), Role.AGENT: (Role.CAUSER,)}
    elif passive:
        changes = {
            Role.SUBJECT: (Role.GOAL, Role.OBJECT) if Role.OBJECT in roles else (Role.OBJECT, Role.GOAL),
            Role.AGENT: (Role.SUBJECT, Role.CAUSE, Role.SETTING),
            Role.SOURCE: (Role.SOURCE, Role.SUBJECT),
            Role.SETTING: (Role.SETTING, Role.SUBJECT),
        }
        if Role.AGENT not in roles:
            changes[Role.GOAL] = (Role.SUBJECT, Role.GOAL)
    elif causative:
        changes[Role.SUBJECT] = (Role.CAUSER,)
        causee = Role.GOAL if Role.GOAL in roles else Role.OBJECT
        changes[causee] = (Role.SUBJECT, causee)
    result = []
    for edge in edges:
        is_destination = (
            edge.role is Role.GOAL and Role.LIMIT in edge.also
        )  # "to", unlike に, never marks the agent
        if edge.role in changes and not is_destination:
            role, *also = changes[edge.role]
            edge = edge._replace(role=role, also=(edge.also | set(also)) - {role})
        result.append(edge)
    return result


def _add_alternative_roles(edge: Edge, words: Sequence[Word], phrases: Sequence[Phrase]) -> Edge:
    """Add alternative roles: any argument for the genitive of an event noun, obliques for an adverb."""
    if edge.role is Role.MODIFIER and "event" in words[phrases[edge.head].head].classes:
        return edge._replace(also=ARGUMENTS - {Role.STANDARD})
    if edge.role is Role.ADVERB:
        return edge._replace(also=edge.also | {Role.GOAL, Role.SETTING, Role.MODIFIER})
    return edge


def _add_antecedent_edges(words: Sequence[Word], phrases: Sequence[Phrase], edges: list[Edge]) -> list[Edge]:
    """Copy the edges of each pronoun to the last topic before it."""
    antecedents: dict[int, int | None] = {}
    topic = None
    for index, phrase in enumerate(phrases):
        if "pronoun" in words[phrase.head].classes:
            antecedents[index] = topic
        elif Mark.TOPIC in phrase.flags and not phrase.predicate:
            topic = index
    existing = {(edge.dependent, edge.head) for edge in edges}
    return edges + [
        edge._replace(dependent=topic, derived=True)
        for edge in edges
        if (topic := antecedents.get(edge.dependent)) not in (None, edge.head)
        and topic is not None
        and (topic, edge.head) not in existing
    ]


def _distribute_over_conjuncts(
    phrases: Sequence[Phrase], edges: list[Edge], content_indexes: Sequence[int]
) -> list[Edge]:
    """Copy to each conjunct the edges of the conjunct that heads its coordination."""
    conjuncts = [index for index in content_indexes if phrases[index].role is Role.CONJUNCT]
    if not conjuncts:
        return edges
    outgoing: list[list[Edge]] = [[] for _ in phrases]
    for edge in edges:
        outgoing[edge.dependent].append(edge)
    for index in conjuncts:
        last = index
        while phrases[last].role is Role.CONJUNCT and (parent := phrases[last].parent) is not None:
            last = parent
        shared = [e._replace(dependent=index) for e in outgoing[last] if e.head != index]
        if phrases[last].predicate:
            shared += [e._replace(head=index) for e in edges if e.head == last and e.role is Role.SUBJECT]
        edges += [e._replace(derived=True) for e in shared if e.dependent != e.head and last != index]
    return list({(edge.dependent, edge.head): edge for edge in reversed(edges)}.values())[::-1]
