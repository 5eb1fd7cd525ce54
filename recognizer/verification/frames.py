"""Lead-ins that are incomplete without the items of their list."""

import re
from typing import NamedTuple

from alignment import Graph
from alignment.text.segment import Segment
from recognizer.verification.wording import Wording, fill_template, strip_final_punctuation


class Frame(NamedTuple):
    """A lead-in, whose characters `[start:stop]` each item replaces."""

    lead_in: Segment
    start: int
    stop: int

    def requires_noun(self, wording: Wording) -> bool:
        """Return whether only a noun phrase can complete the lead-in."""
        return wording.search("<<copula>>$", self.lead_in.text[: self.start].rstrip()) is not None

    def complete_item(self, item: Segment, graph: Graph, wording: Wording) -> Segment:
        """Return the sentence that the lead-in makes with `item`, whose parse is `graph`."""
        item = fill_template("{item}", item=strip_final_punctuation(item))
        if graph.words[0].pos != "PROPN" and re.match(r"[A-Z][a-z]+\b(?! [A-Z])", item.text):
            item = item._replace(text=item.text[0].lower() + item.text[1:])
        before, after = self.lead_in.cut(0, self.start), self.lead_in.cut(self.stop, len(self.lead_in.text))
        before = wording.apply_rules("inclusion", before) or before
        return fill_template("{before} {item} {after}", before=before, item=item, after=after)
