"""Model files: a zip archive of one JSON document and its arrays. Loading one executes no code."""

import io
import json
import os
import zlib
from collections.abc import Collection, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

import numpy as np

from knowledge.errors import InputError, ModelError
from knowledge.lexicon import Dictionary
from knowledge.utils.output_files import write_atomically
from recognizer.components.attachments import Attachment, read_texts
from recognizer.components.base import Options
from recognizer.components.options import get_attachment_option
from recognizer.findings.extractor import SCHEMA_VERSION
from recognizer.pipeline.pipeline import Pipeline, PipelineConfig
from recognizer.systems import get_system

FORMAT = "awase-model"
FORMAT_VERSION = 2

_DOCUMENT_NAME = "model.json"
_MAX_BYTES = 2**30
_DECODING_ERRORS = (BadZipFile, LookupError, ValueError, TypeError, EOFError, AttributeError, RuntimeError)
_FORMAT_1_DEFAULTS = {"schema_version": 1, "dictionaries": [], "entailing_label": None}
_FORMAT_1_SYSTEM_NAMES = {"default": "symbolic"}


def save_model(pipeline: Pipeline, path: str | os.PathLike[str], threshold: float | None = None) -> None:
    """Write a model atomically. Equal models give identical bytes.

    Args:
        pipeline: A fitted pipeline.
        path: The output file.
        threshold: Replaces the classifier's threshold in the file.
    """
    members: dict[str, bytes] = {}

    def encode_value(value: object) -> object:
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, Attachment):
            return {"$attachment": value.name, "texts": value.texts}
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        name = f"{len(members)}.{'bin' if isinstance(value, bytes) else 'npy'}"
        if not isinstance(value, bytes):
            np.save(buffer := io.BytesIO(), np.asarray(value), allow_pickle=False)
            value = buffer.getvalue()
        members[name] = value
        return {"$member": name}

    config = pipeline.config
    document = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "schema_version": pipeline.schema_version,
        "awase": version("awase"),
        "system": config.system,
        "without": config.without,
        "options": _collect_stored_options(pipeline),
        # Each is a JSON string, so that no entry can be mistaken for a `$member` reference.
        "dictionaries": [json.dumps(dictionary.to_dict()) for dictionary in config.dictionaries],
        "labels": pipeline.labels,
        "entailing_label": config.entailing_label,
        "groups": {name: group.state for name, group in pipeline.groups.items()},
        "learner": pipeline.classifier.state | ({} if threshold is None else {"threshold": threshold}),
    }
    members[_DOCUMENT_NAME] = json.dumps(document, default=encode_value).encode()
    with write_atomically(path, "wb") as stream, ZipFile(stream, "w") as archive:
        for name, content in members.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)


def load_model(
    path: str | os.PathLike[str],
    without: Collection[str] = (),
    options: Options | None = None,
    dictionaries: Sequence[Dictionary] = (),
    system: str | None = None,
) -> Pipeline:
    """Read a model file of any format up to `FORMAT_VERSION`.

    Args:
        path: The model file.
        without: Components to disable, in addition to the stored ones.
        options: Options that override the stored ones.
        dictionaries: Dictionaries that apply before the stored ones.
        system: The expected system name, if it must be checked.

    Raises:
        ModelError: The file is unreadable or invalid, holds another system, or has an unknown version.
    """
    try:
        document = _read_document(Path(path))
        if document["format_version"] == 1:
            name = _FORMAT_1_SYSTEM_NAMES.get(document["system"], document["system"])
            system = name if system == document["system"] else system
            document |= _FORMAT_1_DEFAULTS | {"system": name}
        if document["schema_version"] not in range(1, SCHEMA_VERSION + 1):
            raise ModelError(
                f"the model has feature schema {document['schema_version']!r}, and this Awase supports "
                f"1 to {SCHEMA_VERSION}; upgrade Awase, or train the model again"
            )
        if system not in (None, document["system"]):
            raise ModelError(f"it is a {document['system']} model, not {system}")
        stored_dictionaries = [Dictionary.from_dict(json.loads(text)) for text in document["dictionaries"]]
        config = PipelineConfig(
            document["system"],
            tuple(sorted({*document["without"], *without})),
            document["options"] | dict(options or {}),
            merge_dictionaries(dictionaries, stored_dictionaries),
            entailing_label=document["entailing_label"],
        )
        pipeline = Pipeline(config)
        pipeline.labels, pipeline.schema_version = tuple(document["labels"]), document["schema_version"]
        pipeline.classifier.state = document["learner"]
        if not pipeline.classifier.is_fitted:
            raise ValueError("the classifier has no parameters")
        for name, group in pipeline.groups.items():
            group.state = document["groups"][name]
    except OSError as error:
        raise ModelError(f"cannot read the model: {error.strerror or error}", path) from error
    except InputError as error:
        raise ModelError(str(error), path, parameter=error.parameter) from error
    except (*_DECODING_ERRORS, zlib.error) as error:
        raise ModelError(f"invalid model file: {type(error).__name__}: {error}", path) from error
    return pipeline


def merge_dictionaries(given: Sequence[Dictionary], stored: Sequence[Dictionary]) -> tuple[Dictionary, ...]:
    """Return `given`, followed by each dictionary of `stored` whose entries differ from all of those."""

    def get_entries(dictionary: Dictionary) -> dict[str, Any]:
        return dictionary.to_dict() | {"name": None}

    candidates = [dictionary for dictionary in stored if dictionary not in given]
    given_entries = list(map(get_entries, given)) if candidates else []
    return (*given, *(item for item in candidates if not given or get_entries(item) not in given_entries))


def _collect_stored_options(pipeline: Pipeline) -> dict[str, Any]:
    """Return all options but the local ones, with file contents in place of the attached paths."""
    system = get_system(pipeline.config.system)
    options = {name: value for name, value in pipeline.options.items() if name not in system.local_options}
    return options | {
        name: [Attachment.from_texts(file.name, tuple(read_texts(file))) for file in files]
        for name in system.attached
        if (files := get_attachment_option(options, name))
    }


def _read_document(path: Path) -> dict[str, Any]:
    with ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > _MAX_BYTES:
            raise ModelError(f"the model unpacks to more than {_MAX_BYTES:,} bytes")
        text = archive.read(_DOCUMENT_NAME)
        header = json.loads(text)
        if header["format"] != FORMAT:
            raise ValueError(f"expected the format {FORMAT!r}, got {header['format']!r}")
        if header["format_version"] > FORMAT_VERSION:
            raise ModelError(
                f"the model has format {header['format_version']}, and this Awase reads up to "
                f"{FORMAT_VERSION}; upgrade Awase"
            )

        def decode_object(value: dict[str, Any]) -> Any:
            if "$attachment" in value:
                return Attachment.from_texts(value["$attachment"], tuple(value["texts"]))
            if (name := value.get("$member")) is None:
                return value
            content = archive.read(name)
            return np.load(io.BytesIO(content), allow_pickle=False) if name.endswith(".npy") else content

        document: dict[str, Any] = json.loads(text, object_hook=decode_object)
        return document
