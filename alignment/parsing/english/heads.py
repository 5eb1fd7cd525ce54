"""Converts spaCy's English tree to one in which content words are the heads."""

from alignment.parsing.adapter import Token
from alignment.parsing.grammar_tables import get_meanings, get_word_list
from alignment.parsing.word_tree import WordTree

SUBJECT_DEPS = ("nsubj", "nsubjpass", "csubj", "csubjpass")
_PREPOSITIONAL_OBJECT_DEPS = ("pobj", "pcomp")


class DependencyTree(WordTree):
    """A labeled tree. It adds the labels `cop`, `semi` (semi-modal) and `case` to those of spaCy."""

    def __init__(self, tokens: list[Token]) -> None:
        super().__init__(tokens)
        self._children: list[set[int]] = [set() for _ in tokens]
        for index, token in enumerate(tokens):
            if token.head >= 0:
                self._children[token.head].add(index)

    def get_children(self, index: int, *deps: str) -> list[int]:
        """Return the dependents of a token in order, restricted to the labels `deps` if any are given."""
        return sorted(child for child in self._children[index] if not deps or self.tokens[child].dep in deps)

    def get_child_lemmas(self, index: int, *deps: str) -> list[str]:
        return [self.tokens[child].lemma for child in self.get_children(index, *deps)]

    def set_head(self, index: int, head: int, dep: str) -> None:
        token = self.tokens[index]
        if token.head >= 0:
            self._children[token.head].discard(index)
        if head >= 0:
            self._children[head].add(index)
        token.head, token.dep = head, dep

    def promote_content_words(self) -> None:
        for rule in (
            self._rewrite_partitive,
            self._rewrite_semi_modal,
            self._rewrite_copula,
            self._rewrite_preposition,
            self._rewrite_object_control,
        ):
            for index in range(len(self.tokens)):
                rule(index)

    def _promote_child(self, child: int, parent: int, dep: str, content: bool = False) -> None:
        """Replace `parent` by its descendant `child`, and attach `parent` to it with the label `dep`."""
        self.set_head(child, self.tokens[parent].head, self.tokens[parent].dep)
        for other in self.get_children(parent):
            self.set_head(other, child, self.tokens[other].dep)
        self.set_head(parent, child, dep)
        self.tokens[parent].content = content

    def _rewrite_partitive(self, index: int) -> None:
        """In "some of the dogs" and "a group of dogs", make "dogs" the head."""
        token = self.tokens[index]
        if token.lemma not in get_word_list("en", "partitives") and token.pos != "NUM":
            return
        of_indexes = [child for child in self.get_children(index, "prep") if self.tokens[child].lemma == "of"]
        for of in [index] if " of" in token.lemma else of_indexes[:1]:
            for whole in self.get_children(of, "pobj")[:1]:
                modifiers = self.get_children(index, "amod", "nummod", "compound")
                self._promote_child(whole, index, "nmod", content=token.lemma != "none")
                for modifier in modifiers:
                    self.set_head(modifier, index, self.tokens[modifier].dep)

    def _rewrite_semi_modal(self, index: int) -> None:
        """Make "have to", "be able to" and "be going to" dependents of the following verb."""
        token = self.tokens[index]
        if token.lemma not in get_meanings("en", "semi_modals") or self.get_children(index, "dobj"):
            return
        if (token.lemma == "go" and token.tag != "VBG") or (token.lemma == "use" and token.tag != "VBD"):
            return
        verbs = [
            verb for verb in self.get_children(index, "xcomp") if "to" in self.get_child_lemmas(verb, "aux")
        ]
        if not verbs:
            return
        if token.dep == "acomp" and token.head >= 0 and self.tokens[token.head].lemma == "be":
            self._promote_child(index, token.head, "cop")
        for auxiliary in self.get_children(index, "auxpass"):
            self.tokens[auxiliary].dep = "cop"
        self._promote_child(verbs[0], index, "semi")

    def _rewrite_copula(self, index: int) -> None:
        if self.tokens[index].lemma != "be" or not self.tokens[index].content:
            return
        self._rewrite_negated_participle(index)
        complements = self.get_children(index, "attr", "acomp")
        if self.get_children(index, "expl"):
            for noun in complements[:1]:
                self._rewrite_existential(index, noun)
        elif complements := [child for child in complements if self.tokens[child].content]:
            self._promote_child(complements[-1], index, "cop")
            self.phrases[complements[-1]].predicate = True

    def _rewrite_negated_participle(self, be: int) -> None:
        """Reparse "there is no cat drinking milk", which the parser often reads as one compound."""
        tokens = self.tokens
        if be + 2 >= len(tokens) or tokens[be + 1].lemma != "no" or not self.get_children(be, "expl"):
            return
        verb = next((i for i in range(be + 2, len(tokens)) if tokens[i].pos not in ("NOUN", "ADJ")), be)
        if (
            verb <= be + 2
            or tokens[verb].tag != "VBG"
            or tokens[verb].dep in ("acl", "relcl", "amod", "auxpass")
        ):
            return
        subject, compound = verb - 1, tokens[verb].head if tokens[verb].dep == "compound" else -1
        tokens[subject].pos = "NOUN"
        self.set_head(subject, be, "attr")
        self.set_head(verb, subject, "acl")
        for earlier in range(be + 1, subject):
            self.set_head(earlier, subject, tokens[earlier].dep)
        if compound > verb:
            self.set_head(compound, verb, "dobj")

    def _rewrite_existential(self, be: int, noun: int) -> None:
        """Rewrite "there is no dog barking" as "no dog is barking"; attach locatives to the verb."""
        self.set_head(noun, be, "nsubj")
        clauses = self.get_children(noun, "acl", "relcl") or self.get_children(be, "advcl", "xcomp")
        for clause in clauses[:1]:
            has_subject = any(
                self.tokens[child].content for child in self.get_children(clause, *SUBJECT_DEPS)
            )
            if (
                not has_subject
                and not self.get_children(clause, "mark")
                and "to" not in self.get_child_lemmas(clause, "aux")
            ):
                bare = self.tokens[clause].tag == "VBN" and not self.get_children(clause, "aux")
                self._promote_child(clause, be, "auxpass" if bare else "cop")
                return
        for preposition in self.get_children(noun, "prep"):
            if self.tokens[preposition].lemma not in ("of", "with", "without", "for"):
                self.set_head(preposition, be, "prep")

    def _rewrite_preposition(self, index: int) -> None:
        token = self.tokens[index]
        objects = self.get_children(index, *_PREPOSITIONAL_OBJECT_DEPS)
        if not objects or (token.pos in ("NOUN", "PROPN") and token.content):
            return
        if token.lemma in get_word_list("en", "relational") and self.tokens[objects[0]].dep == "pobj":
            token.content, token.pos = True, "ADP"
            return
        token.dep = "agent" if token.dep == "agent" else "conj" if token.dep == "conj" else "prep"
        self._promote_child(objects[0], index, "case")

    def _rewrite_object_control(self, index: int) -> None:
        """In "told Ann to leave", make "Ann" the subject of "leave"."""
        if self.tokens[index].lemma not in get_word_list("en", "object_control"):
            return
        for verb in self.get_children(index, "xcomp", "advcl"):
            if "to" in self.get_child_lemmas(verb, "aux") and not self.get_children(verb, *SUBJECT_DEPS):
                self.tokens[verb].dep = "xcomp"
                # With an infinitive, "tell" and "ask" are directives.
                if self.tokens[index].classes & {"reports", "asks"}:
                    self.tokens[index].classes = frozenset({"advises"})
                for noun in self.get_children(index, "dobj"):
                    self.set_head(noun, verb, "nsubj")
