"""Compile the lexical resources into the store."""

import argparse
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from knowledge.compile import files, jmdict, juman
from knowledge.compile.files import Table
from knowledge.compile.notice import build_notice
from knowledge.compile.places import build_places_table
from knowledge.compile.wordnet import WordNet, build_sense_table
from knowledge.resources.fuzzy_lookup import get_index_keys
from knowledge.resources.store import PERMISSIVE_FILE, SHARE_ALIKE_FILE, STORE_DIRECTORY, get_store_file


def build_tables(bundle: Path) -> dict[str, Table]:
    """Return all tables of the store by name, built from the resources in `bundle`."""
    wordnet = WordNet(bundle / "wordnet-3.0")
    lemmas = {
        "ja": (
            wordnet.read_lemmas(bundle / "wordnet-jpn/wn-data-jpn.lemmas.tab"),
            wordnet.read_lemmas(bundle / "wordnet-wikt/wn-wikt-jpn.tab"),
        ),
        "zh": (
            wordnet.read_lemmas(bundle / "wordnet-cmn/wn-data-cmn.tab"),
            wordnet.read_lemmas(bundle / "wordnet-wikt/wn-wikt-cmn.tab"),
        ),
    }
    content = list(juman.read_words(bundle / "juman/ContentW.baseforms.csv"))
    common_words = {word.surface for word in content}
    known_words = common_words.union(*lemmas["ja"])
    readings = {word.notes.get("代表表記", "") for word in content}
    glosses = jmdict.build_gloss_table(
        bundle / "jmdict/jmdict-2021-04.jsonl.gz", wordnet, known_words, readings
    )
    tables = {
        "synsets": wordnet.build_synset_table(),
        "sentiwordnet": wordnet.build_polarity_table(bundle / "sentiwordnet/SentiWordNet_3.0.0.txt.gz"),
        "en/wordnet": build_sense_table(wordnet.senses),
        "ja/jmdict": glosses,
        "ja/juman": juman.build_content_table(content),
        "ja/wikipedia": juman.build_wikipedia_table(bundle / "juman/Wikipedia.csv.gz", known_words),
        "ja/places": build_places_table(
            bundle / "jp-municipalities/municipalities.tsv",
            juman.read_words(bundle / "juman/Noun.koyuu.csv"),
            common_words,
        ),
    }
    for language, (wordnet_senses, wiktionary) in lemmas.items():
        glossed = glosses if language == "ja" else {}
        ranked = {
            word: wordnet.rank_senses(
                wordnet_senses.get(word, []),
                wiktionary.get(word, []),
                glossed.get(word, {}).get("glosses", []),
            )
            for word in wordnet_senses | wiktionary
        }
        for source, words in (("wordnet", wordnet_senses), ("wiktionary", wiktionary)):
            senses = {word: {n: ranked[word][n] for n in synset_ids} for word, synset_ids in words.items()}
            tables[f"{language}/{source}"] = build_sense_table(senses)
    for language in ("ja", "zh", "en"):
        table = tables[f"{language}/wordnet"]
        tables[f"{language}/spellings"] = _build_spelling_index(
            w for w in table if not wordnet.is_name(table[w][0])
        )
    return tables


def _build_spelling_index(words: Iterable[str]) -> Table:
    index = defaultdict(list)
    for word in sorted(words):
        if word.isalpha():
            for key in get_index_keys(word, len(word)):
                index[key].append(word)
    return index


def main() -> None:
    """Compile the directory given on the command line."""
    parser = argparse.ArgumentParser(prog="python -m knowledge.compile", description=__doc__)
    parser.add_argument("bundle", type=Path, help="the directory of lexical resources")
    parser.add_argument(
        "-o", "--output", type=Path, default=STORE_DIRECTORY, help="default: the package's own store"
    )
    arguments = parser.parse_args()
    try:
        credits = build_notice(arguments.bundle)
        tables = build_tables(arguments.bundle)
        arguments.output.mkdir(parents=True, exist_ok=True)
        (arguments.output / "NOTICE").write_bytes(credits)
        for name in (PERMISSIVE_FILE, SHARE_ALIKE_FILE):
            files.write_store(
                arguments.output / name, {k: v for k, v in tables.items() if get_store_file(k) == name}
            )
    except OSError as error:
        parser.error(f"{error.filename}: {error.strerror}")


if __name__ == "__main__":
    main()
