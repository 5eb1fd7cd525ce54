"""Assignment of roles (premise, source, label and so on) to column names."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from knowledge.errors import InputError


class MissingColumnError(InputError):
    """A file or row lacks a required column."""

    code = "missing_column"


class Schema(NamedTuple):
    """The roles of one row type.

    Attributes:
        required_roles: The roles without which a row is invalid.
        aliases: The space-separated column names of each role, in order of precedence.
        position_type: The type of the row position that serves as the id of a row without one.
    """

    required_roles: tuple[str, str]
    aliases: Mapping[str, str]
    position_type: type[str] | type[int] = str


_LABEL_ALIASES = (
    "label gold_label entailment_label_Ja entailment_label entailment_judgment gold "
    "ラベル 正解ラベル 正解 标签 標籤 labels"
)
_SHARED_ALIASES = {
    "id": "id pair_ID sentence_pair_id jsem_id uid idx index num no 番号 编号 編號 序号",
    "category": "category phenomenon phenomena semtag semtag_short カテゴリ カテゴリー 类别 類別 genre type "
    "分類",
    "group": "group group_id グループ template template_num jnli_sentence_pair_id sentence_pair_id prem_id",
    "split": "split data SemEval_set",
}
PAIR_SCHEMA = Schema(
    ("premise", "hypothesis"),
    {
        "premise": "premise premise_ja sentence1 sentence_A_Ja sentence_A t1 text1 text_a s1 "
        "前提 前提文 前提句 文1 句子1 premises text",
        "hypothesis": "hypothesis hypothesis_ja sentence2 sentence_B_Ja sentence_B t2 text2 text_b s2 "
        "仮説 仮説文 假设 假設 假设句 文2 句子2 hypotheses",
        "label": f"{_LABEL_ALIASES} entailment answer 判定 判定結果",
        **_SHARED_ALIASES,
        "premise_en": "premise_en sentence_A_En sentence1_en t1_en",
        "hypothesis_en": "hypothesis_en sentence_B_En sentence2_en t2_en",
        "label_en": "label_en entailment_label_En",
    },
)
# Beside the names of Ragas and DeepEval, `source` is metadata and `context` is the reference passage.
RECORD_SCHEMA = Schema(
    ("source", "text"),
    {
        "source": "retrieved_contexts retrieval_context contexts sources context passages documents source "
        "ソース 資料 原文 出典 资料 上下文 来源 來源",
        "text": "response actual_output answer text output 回答 答案",
        "question": "question user_input query input 質問 问题 問題",
        "label": f"{_LABEL_ALIASES} 判定 判定結果",
        **_SHARED_ALIASES,
        "split": "split",
    },
    position_type=int,
)
ROLES = tuple(PAIR_SCHEMA.aliases)


def normalize_column_name(name: str) -> str:
    """Return `name` without differences of case, width, spaces and punctuation between words."""
    return re.sub(r"[\s_.\-\u200b\ufeff]", "", unicodedata.normalize("NFKC", name)).casefold()


class ColumnMatcher:
    """Finds the column of each role, by explicit name or else by alias.

    Args:
        schema: The roles and their aliases.
        columns: Explicit column names by role.
        language: With `"en"`, the English columns of a bilingual file take the place of the others.
    """

    def __init__(
        self, schema: Schema, columns: Mapping[str, str] | None = None, language: str | None = None
    ) -> None:
        self.schema = schema
        self._explicit_names = dict(columns or {})
        self._prefers_english = language == "en"
        if unknown_roles := self._explicit_names.keys() - schema.aliases.keys():
            raise InputError(
                f"the keys of columns must be among {', '.join(schema.aliases)}, got {min(unknown_roles)!r}",
                parameter="columns",
            )
        # Each JSON object has its own keys, which are nearly always the same.
        self._find_matches = lru_cache(maxsize=64)(self._compute_matches)

    def match_columns(self, names: Sequence[str]) -> dict[str, str]:
        """Return the column name of each role that occurs in `names`."""
        return {role: matches[0] for role, matches in self._find_matches(tuple(names)).items()}

    def is_header(self, names: Sequence[str]) -> bool:
        """Return whether `names` include every required role."""
        return self._find_matches(tuple(names)).keys() >= set(self.schema.required_roles)

    def check_header(self, names: Sequence[str]) -> None:
        """Raise `InputError` if a required role is missing, or if it or the label has several columns."""
        matches_by_role = self._find_matches(tuple(names))
        for role in (*self.schema.required_roles, "label"):
            if role != "label" and role not in matches_by_role:
                raise self.create_missing_error(role, names)
            if len(matches := matches_by_role.get(role, [])) > 1:
                raise InputError(f"{len(matches)} columns are named {matches[0]!r}; rename or delete one")

    def check_explicit_names(self, names: Sequence[str]) -> None:
        """Raise `MissingColumnError` if an explicitly named column is not in `names`."""
        if missing_roles := self._explicit_names.keys() - self.match_columns(names).keys():
            raise self.create_missing_error(min(missing_roles), names)

    def _compute_matches(self, names: tuple[str, ...]) -> dict[str, list[str]]:
        names_by_key: dict[str, list[str]] = {}
        for name in names:
            names_by_key.setdefault(normalize_column_name(name), []).append(name)
        reserved_keys = set(map(normalize_column_name, self._explicit_names.values()))
        required_roles = self.schema.required_roles
        has_role_names = names_by_key.keys() >= set(required_roles)
        matches_by_role = {}
        for role, aliases in self.schema.aliases.items():
            if role in self._explicit_names:
                keys = [normalize_column_name(self._explicit_names[role])]
            else:
                candidates = [role] * has_role_names + aliases.split()
                keys = [key for key in map(normalize_column_name, candidates) if key not in reserved_keys]
            if matches := next((names_by_key[key] for key in keys if key in names_by_key), None):
                matches_by_role[role] = matches
        has_english = all(f"{role}_en" in matches_by_role for role in required_roles)
        if has_english and (self._prefers_english or not matches_by_role.keys() & set(required_roles)):
            for role in (*required_roles, "label"):
                if (matches := matches_by_role.pop(f"{role}_en", None)) and role not in self._explicit_names:
                    matches_by_role[role] = matches
        return matches_by_role

    def create_missing_error(self, role: str, names: Sequence[str]) -> MissingColumnError:
        """Return the error for a header `names` that has no column for `role`."""
        listing = ", ".join(repr(name[:30]) for name in names[:20] if name) or "nothing"
        if role in self._explicit_names:
            message = f"no column named {self._explicit_names[role]!r}; found {listing}"
        else:
            missing_roles = [x for x in self.schema.required_roles if x not in self.match_columns(names)]
            parameters = " and ".join(f"`columns[{x!r}]`" for x in missing_roles)
            message = f"no {role} column; found {listing}. Specify {parameters}"
        return MissingColumnError(message, parameter="columns")
