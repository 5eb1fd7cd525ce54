"""The credits and licence texts that ship with the store."""

from pathlib import Path

from knowledge.resources.store import PERMISSIVE_FILE, SHARE_ALIKE_FILE

_CREDITS = f"""\
Awase's lexical store is compiled from the resources below. It keeps words, short glosses and the relations
between them, reformatted, filtered and weighted, and no definitions or example sentences.

{PERMISSIVE_FILE}, under each resource's own licence:
- WordNet 3.0, Princeton University
- Chinese Open Wordnet, Francis Bond and Shan Wang
- The JUMAN 7.0 dictionary, as packaged for MeCab
- Municipalities from Japan Post's postal-code data

{SHARE_ALIKE_FILE}, under Creative Commons Attribution-ShareAlike 3.0 Unported:
- JMdict (April 2021), the property of the Electronic Dictionary Research and Development Group, used in
  conformance with the Group's licence: https://www.edrdg.org/edrdg/licence.html
- Japanese WordNet, NICT, under its own licence below; its senses are ranked with JMdict
- Wiktionary's contributors, through the Extended Open Multilingual Wordnet
- Japanese Wikipedia's contributors, through the JUMAN dictionary
- SentiWordNet 3.0, Stefano Baccianella, Andrea Esuli and Fabrizio Sebastiani
"""
_LICENCES = (
    "wordnet-3.0/LICENSE",
    "wordnet-jpn/LICENSE",
    "wordnet-cmn/LICENSE",
    "wordnet-wikt/LICENSE",
    "juman/LICENSE.juman-copyright",
    "juman/LICENSE.debian-copyright",
    "jp-municipalities/LICENSE.txt",
    "sentiwordnet/README.txt",
    "jmdict/LICENSE.EDRDG.md",
    "jmdict/LICENSE.CC-BY-SA-3.0.txt",
)


def build_notice(bundle: Path) -> bytes:
    """Return the content of the NOTICE file."""
    texts = (f"\n\n===== {name} =====\n\n".encode() + (bundle / name).read_bytes() for name in _LICENCES)
    return _CREDITS.encode() + b"".join(texts)
