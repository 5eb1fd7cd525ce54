"""Places by name: Japan's municipalities, prefectures and regions, and JUMAN's countries and cities."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable
from pathlib import Path

from knowledge.compile.files import Table, read_lines
from knowledge.compile.juman import Word
from knowledge.lexicon.profile import Place
from knowledge.resources.store import read_table_lines
from knowledge.types import normalize_text

_JAPAN = "日本"
_FULL_NAME_WEIGHT, _SHORT_NAME_WEIGHT = 0.98, 0.9
_ADDRESS = re.compile(r"(?:.+?郡(?=..+[町村]$)|三宅島|八丈島)?(?:(.+市)(.+区)|(.+))")

type PlacesByName = defaultdict[str, list[Place]]


def build_places_table(
    municipalities: Path, proper_nouns: Iterable[Word], common_words: Container[str]
) -> Table:
    """Return, for each name, the attributes shared by all places that it can denote."""
    # A name means the places of the first tier that has it: 福島 is the prefecture, not 福島町.
    major: PlacesByName = defaultdict(list)
    large: PlacesByName = defaultdict(list)
    minor: PlacesByName = defaultdict(list)
    regions = defaultdict(list)
    for line in read_table_lines("ja", "regions.tsv"):
        names, members = (cell.split() for cell in line.split("\t"))
        for name in names:
            major[name].append(Place(names[0], [_JAPAN], {"country": _JAPAN}, members, _FULL_NAME_WEIGHT))
        for member in members:
            regions[member].append(names[0])
    for line in list(read_lines(municipalities))[1:]:
        _, name, address = line.split("\t")
        levels = {"country": _JAPAN, "prefecture": name}
        prefecture = Place(name, [*regions[name], _JAPAN], levels, [name], _FULL_NAME_WEIGHT)
        major[name] = major[re.sub("[都府県]$", "", name)] = [prefecture]
        city_name, ward, plain_name = next(_ADDRESS.finditer(normalize_text(address))).groups()
        city_name = city_name or plain_name
        city = _create_subdivision(prefecture, city_name, "municipality")
        for spelling in (city_name, city.name, *([] if ward else [address, name + address])):
            minor[spelling].append(city)
        if len(short_name := city_name[:-1]) > 1 and short_name not in common_words:
            (large if ward else minor)[short_name].append(city._replace(weight=_SHORT_NAME_WEIGHT))
        if ward:
            for spelling in (ward, address, name + address):
                minor[spelling].append(_create_subdivision(city, ward, "ward"))
    _add_foreign_places(proper_nouns, common_words, major, minor)
    return {name: list(_intersect_places(name, places)) for name, places in (minor | large | major).items()}


def _create_subdivision(parent: Place, name: str, level: str) -> Place:
    name = parent.name + name
    return Place(
        name,
        [parent.name, *parent.within],
        parent.levels | {level: name},
        parent.prefectures,
        _FULL_NAME_WEIGHT,
    )


def _add_foreign_places(
    proper_nouns: Iterable[Word], common_words: Container[str], major: PlacesByName, minor: PlacesByName
) -> None:
    for word in proper_nouns:
        standard = normalize_text(word.notes.get("代表表記", word.surface).split("/")[0])
        if len(word.surface) < 2 or re.fullmatch("[ぁ-ゖー]+", word.surface):
            continue
        match normalize_text(word.notes.get("地名", "")).split(":"):
            case ["国"]:
                major[word.surface].append(Place(standard, [], {"country": standard}, [], _FULL_NAME_WEIGHT))
            case ["国", "別称" | "略称", country] if word.surface not in common_words:
                major[word.surface].append(Place(country, [], {"country": country}, [], _FULL_NAME_WEIGHT))
            case ["国", country, "首都" | "市" | "州" | "省"] if word.surface not in common_words:
                minor[word.surface].append(
                    Place(standard, [country], {"country": country}, [], _SHORT_NAME_WEIGHT)
                )


def _intersect_places(name: str, places: list[Place]) -> Place:
    first = places[0]
    return Place(
        first.name if all(place.name == first.name for place in places) else name,
        [parent for parent in first.within if all(parent in place.within for place in places)],
        {k: v for k, v in first.levels.items() if all(place.levels.get(k) == v for place in places)},
        sorted({prefecture for place in places for prefecture in place.prefectures}),
        min(place.weight for place in places),
    )
