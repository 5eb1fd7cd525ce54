"""The meanings of labels, and the mapping between a model's labels and a file's."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from knowledge.errors import InputError

ENTAILMENT = "entailment"
CONTRADICTION = "contradiction"
NEUTRAL = "neutral"
NON_ENTAILMENT = "non-entailment"


_SPELLINGS = {
    ENTAILMENT: "entailment entails entail entailed supported e y yes true t f b forward "
    "bidirectional ○ 〇 含意 含意あり はい 蕴含 蕴涵 蘊含 蘊涵 是",
    CONTRADICTION: "contradiction contradicts contradict contradictory c 矛盾",
    NEUTRAL: "neutral unknown unk i r independent independence reverse 中立 不明 独立 獨立 中性",
    NON_ENTAILMENT: "nonentailment notentailment noentailment notentailed notentails unsupported "
    "notsupported n no false × 非含意 含意なし いいえ 不蕴含 非蕴含 不蘊含 非蘊含 否",
}
_MEANINGS = {key: meaning for meaning, keys in _SPELLINGS.items() for key in keys.split()}

# Context-dependent spellings: the spelling, the labels that change its meaning, and that meaning.
_CONTEXT_DEPENDENT_MEANINGS = (
    ("no", {"unknown", "unk"}, CONTRADICTION),
    ("いいえ", {"不明"}, CONTRADICTION),
    ("n", {"e"}, NEUTRAL),
    ("f", {"t"}, NON_ENTAILMENT),
)


def get_label_meanings(labels: Iterable[str]) -> dict[str, str]:
    """Return the meaning of each known label, in context: `no` beside `unknown` is a contradiction."""
    keys = {label: _normalize_label(label) for label in labels}
    present_keys = set(keys.values())
    meanings = _MEANINGS | {
        key: meaning for key, context, meaning in _CONTEXT_DEPENDENT_MEANINGS if context & present_keys
    }
    return {label: meanings[key] for label, key in keys.items() if key in meanings}


def get_entailing_labels(labels: Iterable[str], entailing_label: str | int | None = None) -> frozenset[str]:
    """Return those of `labels` that match `entailing_label`, or else those known to mean entailment."""
    if entailing_label is not None:
        return frozenset(
            label for label in labels if _normalize_label(label) == _normalize_label(entailing_label)
        )
    return frozenset(label for label, meaning in get_label_meanings(labels).items() if meaning == ENTAILMENT)


def unify_spelling(labels: Iterable[str]) -> list[str]:
    """Return the labels, each spelled as at its first occurrence: `Yes`, `YES` and `yes` are one class."""
    first: dict[str, str] = {}
    return [first.setdefault(_normalize_label(label), label) for label in labels]


def is_rite_multi_class(labels: Iterable[str]) -> bool:
    """Return whether all labels are among RITE's F, B, C, I and R."""
    return set(map(_normalize_label, labels)) <= set("fbcir")


def has_directional_labels(labels: Iterable[str]) -> bool:
    """Return whether the labels are RITE's, and include one that depends on the reverse direction."""
    distinct = set(labels)
    return bool(get_entailed_labels(distinct)) and is_rite_multi_class(distinct)


def get_entailed_labels(labels: Iterable[str]) -> frozenset[str]:
    """Return those of `labels` that say that the hypothesis entails the premise: RITE's B and R."""
    return frozenset(label for label in labels if _normalize_label(label) in ("b", "r"))


def merge_schemes(files: Sequence[Sequence[str]]) -> list[str]:
    """Concatenate the labels of several files, mapped to their common classes if their schemes differ."""
    labels = unify_spelling(chain(*files))
    keys = [set(map(_normalize_label, set(file))) for file in files]
    schemes = [get_label_meanings(set(file)) for file in files]
    if set().union(*keys) in keys or is_rite_multi_class(set(labels)) or not any(schemes):
        return labels
    if unknown := [
        label for file, scheme in zip(files, schemes, strict=True) for label in file if label not in scheme
    ]:
        raise _create_unknown_label_error(unknown)
    return [
        scheme[label] for file, scheme in zip(files, _coarsen_schemes(schemes), strict=True) for label in file
    ]


def rename_label(label: str, names: Mapping[str, str] | None) -> str:
    """Return the new name of `label` in `names`, matched case-insensitively, or else `label`."""
    return next(
        (new for old, new in (names or {}).items() if _normalize_label(old) == _normalize_label(label)), label
    )


@dataclass(frozen=True)
class CommonScheme:
    """The classes in which a model is scored on a file. A file label of unknown meaning is not in `gold`."""

    gold: Mapping[str, str]
    predicted: Mapping[str, str]
    entailing: frozenset[str]


def reconcile_labels(
    model_labels: Collection[str],
    file_labels: Collection[str],
    names: Mapping[str, str] | None = None,
    entailing_labels: Collection[str] = (),
) -> CommonScheme:
    """Return the finest classes that both sides can express, under the file's names where it has them.

    Args:
        model_labels: The labels that the model predicts.
        file_labels: The gold labels.
        names: New names for labels of either side, as in `{"0": "entailment"}`.
        entailing_labels: The model's labels that mean entailment, if their spelling does not say so.

    Raises:
        InputError: The two sides differ, and the labels of one have no known meaning.
    """
    if not {_normalize_label(rename_label(label, names)) for label in file_labels} <= set(
        map(_normalize_label, model_labels)
    ):
        names = create_two_way_names(model_labels, entailing_labels, file_labels, names)
    model = {label: rename_label(label, names) for label in model_labels}
    file = {label: rename_label(label, names) for label in file_labels}
    gold, predicted, entailing = _find_common_classes(list(model.values()), list(file.values()))
    entailing |= {predicted[model[label]] for label in entailing_labels if not entailing}
    return CommonScheme(
        {label: gold[name] for label, name in file.items() if name in gold},
        {label: predicted[name] for label, name in model.items()},
        entailing,
    )


def create_two_way_names(
    model_labels: Collection[str],
    entailing_labels: Collection[str],
    file_labels: Collection[str],
    names: Mapping[str, str] | None,
) -> dict[str, str]:
    """Return `names`, extended to map a user-named entailing label and its peers to known labels."""
    names = dict(names or {})
    if not entailing_labels or set(entailing_labels) == get_entailing_labels(model_labels):
        return names
    keys = set(map(_normalize_label, entailing_labels))
    labels = [*model_labels, *(file_labels if keys & set(map(_normalize_label, file_labels)) else ())]
    # `rename_label` takes the first match, so the caller's names take precedence.
    return names | {
        x: ENTAILMENT if _normalize_label(x) in keys else NON_ENTAILMENT for x in labels if x not in names
    }


def create_no_labels_error(path: str | None = None) -> InputError:
    """Return the error for a data set in which no row has a label."""
    message = "no pair has a label; if a file's label column has an unusual name, give `columns['label']`"
    return InputError(message, path, parameter="columns")


def _find_common_classes(
    model: list[str], file: list[str]
) -> tuple[dict[str, str], dict[str, str], frozenset[str]]:
    model_keys, file_keys = set(map(_normalize_label, model)), set(map(_normalize_label, file))
    model_meanings, file_meanings = get_label_meanings(model), get_label_meanings(file)
    unknown_model_labels = [label for label in model if label not in model_meanings]
    if (
        file_keys <= model_keys
        or is_rite_multi_class(file + model)
        or (unknown_model_labels and file_keys & model_keys)
    ):
        identity = dict(zip(file + model, unify_spelling(file + model), strict=True))
        return identity, identity, get_entailing_labels(identity.values())
    unknown = [label for label in file if label not in file_meanings]
    if unknown_model_labels or not file_meanings:
        raise _create_unknown_label_error(unknown_model_labels or unknown)

    model_meanings, file_meanings = _coarsen_schemes([model_meanings, file_meanings])
    name = {}
    for meaning in _SPELLINGS:
        spellings = set(unify_spelling(label for label in file_meanings if file_meanings[label] == meaning))
        # A label names a class only if it covers all of it: `contradiction` is not all non-entailment.
        covers_class = (
            len(spellings) == 1
            and get_label_meanings(file)[min(spellings)] == meaning
            and not is_rite_multi_class(file)
        )
        name[meaning] = min(spellings) if covers_class else meaning
    return (
        {label: name[meaning] for label, meaning in file_meanings.items()},
        {label: name[meaning] for label, meaning in model_meanings.items()},
        frozenset({name[ENTAILMENT]}),
    )


def _coarsen_schemes(schemes: list[dict[str, str]]) -> list[dict[str, str]]:
    """Return the meanings unchanged, or as entailment against the rest if any scheme is two-way."""
    if not any(NON_ENTAILMENT in scheme.values() for scheme in schemes):
        return schemes
    return [
        {label: ENTAILMENT if meaning == ENTAILMENT else NON_ENTAILMENT for label, meaning in scheme.items()}
        for scheme in schemes
    ]


@lru_cache(maxsize=1024, typed=True)
def _normalize_label(label: str) -> str:
    # Labels reach the library as integers too. A leading minus is part of a number.
    text = unicodedata.normalize("NFKC", str(label)).strip().casefold()
    text = re.sub(r"(\.0*|。)$", "", text)
    return text[:1] + "".join(character for character in text[1:] if character not in " _-")


def _create_unknown_label_error(labels: Iterable[str]) -> InputError:
    names = sorted(set(map(str, labels)))[:5]
    return InputError(
        f"cannot tell what is meant by the label{'s' * (len(names) > 1)} {', '.join(map(repr, names))}; "
        f"map labels with `names`, as in {names[0]}=entailment",
        parameter="names",
    )
