"""A local sequence-to-sequence model, with a disk cache of its translations."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

from knowledge.errors import InputError, LimitError, ModelError, create_missing_extra_error
from recognizer.components.corpus import get_corpus_revision

_BATCH_SIZE = 16
_MAX_TOKENS = 512
_CREATE_TABLE = (
    "CREATE TABLE IF NOT EXISTS translations (model, source, english, PRIMARY KEY (model, source))"
)
_SELECT_TRANSLATION = "SELECT english FROM translations WHERE model = ? AND source = ?"
_MODEL_LOCK = Lock()


class TranslationModel:
    """A Transformers model, by directory or hub name. It is loaded only for an uncached sentence."""

    def __init__(self, name: str, prefix: str = "") -> None:
        self.name, self.prefix = name, prefix
        directory = Path(name).resolve()
        self._key = repr(
            (str(directory), get_corpus_revision([directory]), prefix)
            if directory.is_dir()
            else (name, prefix)
        )

    def translate_sentences(self, sentences: Iterable[str]) -> dict[str, str]:
        """Return the translation of each distinct sentence."""
        with _open_cache() as cache:
            rows = {
                text: cache.execute(_SELECT_TRANSLATION, (self._key, text)).fetchone()
                for text in set(sentences)
            }
            translations = {sentence: row[0] for sentence, row in rows.items() if row}
            uncached = sorted(
                rows.keys() - translations.keys(), key=lambda sentence: (len(sentence), sentence)
            )
            for start in range(0, len(uncached), _BATCH_SIZE):
                batch = uncached[start : start + _BATCH_SIZE]
                translations.update(zip(batch, self._generate_translations(batch), strict=True))
                with cache:
                    entries = [(self._key, sentence, translations[sentence]) for sentence in batch]
                    cache.executemany("INSERT OR REPLACE INTO translations VALUES (?, ?, ?)", entries)
        return translations

    def _generate_translations(self, sentences: list[str]) -> list[str]:
        with _MODEL_LOCK:
            tokenizer, model = _load_model(self.name, self._key)
            inputs = tokenizer([self.prefix + text for text in sentences], return_tensors="pt", padding=True)
            if (length := inputs["input_ids"].shape[1]) > _MAX_TOKENS:
                raise LimitError(f"a sentence to translate has {length} tokens; the limit is {_MAX_TOKENS}")
            limit = min(3 * length + 16, _MAX_TOKENS)
            outputs = model.generate(**inputs, do_sample=False, max_length=limit)
            return list(tokenizer.batch_decode(outputs, skip_special_tokens=True))


@lru_cache(maxsize=1)
def _load_model(name: str, _key: str) -> tuple[Any, Any]:
    try:
        from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

        model = AutoModelForSeq2SeqLM.from_pretrained(name, trust_remote_code=False)
        return AutoTokenizer.from_pretrained(name, trust_remote_code=False), model
    except ImportError as error:
        raise create_missing_extra_error(
            "a translation model needs PyTorch and Transformers", "translate"
        ) from error
    except (OSError, ValueError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise ModelError(f"cannot load the translation model {name!r}: {reason}") from error


@contextmanager
def _open_cache() -> Iterator[sqlite3.Connection]:
    default = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "awase")
    file = Path(os.environ.get("AWASE_CACHE") or default).expanduser() / "translations.sqlite"
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(file, timeout=60)) as connection:
            connection.execute(_CREATE_TABLE)
            yield connection
    except (OSError, sqlite3.Error) as error:
        raise InputError(f"cannot use the cache ({error}); set AWASE_CACHE to a directory", file) from error
