"""Documents generated from templates: values that belong to a table row, a section or an earlier subject."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

from recognizer.datasets import Example
from recognizer.labels import CONTRADICTION, ENTAILMENT, NON_ENTAILMENT

_TABLES = tomllib.loads(Path(__file__).with_name("templates.toml").read_text("utf-8"))
_CLAIMS_PER_DOCUMENT = 4


def generate_documents(language: str, count: int, seed: int) -> Iterator[Example]:
    """Yield four claims for each of `count` documents, with the document as the premise."""
    rng, table = Random(seed), _TABLES[language]
    for position in range(count):
        domain = rng.choice(table["domains"])
        names = rng.sample(domain["names"].split(";"), rng.randint(2, 3))
        attributes = dict(
            x.split("=") for x in rng.sample(domain["attributes"].split(";"), rng.randint(2, 3))
        )
        flags = rng.choice(table["flags"]).split(";")
        values = {
            (name, key): _draw_value(form, flags, rng) for name in names for key, form in attributes.items()
        }
        source = _write_document(table, names, list(attributes), values, rng)
        for number in range(_CLAIMS_PER_DOCUMENT):
            name, key = rng.choice(list(values))
            value, label = values[name, key], (ENTAILMENT, CONTRADICTION)[number % 2]
            if value in flags:
                is_present = (value == flags[0]) == (label == ENTAILMENT)
                form = rng.choice(table["present" if is_present else "absent"])
            else:
                form = rng.choice(table["claims"])
                if label == CONTRADICTION:
                    others = [values[x, key] for x in names if values[x, key] != value]
                    if others and rng.random() < 0.8:
                        value = rng.choice(others)
                    else:
                        key, label = rng.choice([x for x in attributes if x != key]), NON_ENTAILMENT
                    if values[name, key] == value:
                        continue
            claim = form.format(name=name, key=key, value=value)
            yield Example(position, source, claim[0].upper() + claim[1:], label, group=source)


def _draw_value(form: str, flags: list[str], rng: Random) -> str:
    """Fill a value form: `?` is a yes/no flag, `a/b` a choice, and `#` a number."""
    if form == "?":
        return rng.choice(flags)
    number = rng.choice((rng.randint(2, 30), rng.randint(2, 99) * 10, rng.randint(11, 99) * 100))
    return rng.choice(form.split("/")).replace("##", f"{number:,}").replace("#", str(rng.randint(2, 28)))


def _write_document(
    table: dict[str, Any], names: list[str], keys: list[str], values: dict[tuple[str, str], str], rng: Random
) -> str:
    layout = rng.choice(("rows", "columns", "sections", "list", "prose"))
    if layout in ("rows", "columns"):
        cells = [[table["corner"], *keys], *([name, *(values[name, key] for key in keys)] for name in names)]
        rows = cells if layout == "rows" else list(map(list, zip(*cells, strict=True)))
        rows.insert(1, ["---"] * len(rows[0]))
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)
    statement = table["item"] if layout == "list" else rng.choice(table["statements"])
    blocks = []
    for name in names:
        lines = [statement.format(key=key, value=values[name, key]) for key in keys]
        opening = rng.choice(table["openings"]).format(name=name) if layout == "prose" else f"## {name}\n\n"
        blocks.append(opening + "".join(lines))
    return ("" if layout == "prose" else "\n\n").join(blocks)
