"""Locating the pretrained weights: in a directory that the user names, or downloaded from the model hub."""

import json
import logging
import os
from pathlib import Path
from typing import NamedTuple

from knowledge.errors import DownloadError, ModelError

REPOSITORY = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
REVISION = "b5113eb38ab63efdd7f280f8c144ea8b13f978ce"
DIRECTORY_VARIABLE = "AWASE_SCORER_DIRECTORY"

_FILE_SIZES = {"model.safetensors": 557_652_046, "tokenizer.json": 16_316_151}

logger = logging.getLogger(__name__)


class PretrainedFiles(NamedTuple):
    """The files of the pretrained model."""

    weights_file: Path
    tokenizer_file: Path
    embeddings_offset: int
    """The position of the float16 word embeddings in `weights_file`."""


def locate_pretrained(directory: str | os.PathLike[str] | None) -> PretrainedFiles:
    """Return the pretrained files, downloading those that are not in the hub's cache.

    Args:
        directory: A directory that holds the files. If None, `AWASE_SCORER_DIRECTORY` names it, if set.

    Raises:
        ModelError: `directory` does not hold the files of the pinned revision.
        DownloadError: A file is not cached and cannot be downloaded.
    """
    if not (directory := directory or os.environ.get(DIRECTORY_VARIABLE)):
        return _describe_files(*map(_download_file, _FILE_SIZES))
    for name, size in _FILE_SIZES.items():
        if not (path := Path(directory, name)).is_file() or path.stat().st_size != size:
            raise ModelError(
                f"expected {name} ({size:,} bytes) of {REPOSITORY} at revision {REVISION[:7]}",
                directory,
                parameter="scorer_directory",
            )
    return _describe_files(*(Path(directory, name) for name in _FILE_SIZES))


def _describe_files(weights_file: Path, tokenizer_file: Path) -> PretrainedFiles:
    """A safetensors file starts with the length of its JSON header, in 8 bytes, and then that header."""
    with weights_file.open("rb") as stream:
        header = json.loads(stream.read(int.from_bytes(stream.read(8), "little")))
        start, _ = header["deberta.embeddings.word_embeddings.weight"]["data_offsets"]
        return PretrainedFiles(weights_file, tokenizer_file, stream.tell() + start)


def _download_file(name: str) -> Path:
    """The hub client locks the file, writes it under a temporary name and shows a progress bar."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(REPOSITORY, name, revision=REVISION), str):
        return Path(cached)
    logger.warning("downloading %s of %s (%d MB, once)", name, REPOSITORY, _FILE_SIZES[name] // 10**6)
    try:
        return Path(hf_hub_download(REPOSITORY, name, revision=REVISION))
    except Exception as error:  # The client raises the errors of its HTTP library too.
        raise DownloadError(
            f"the default system needs {name} of {REPOSITORY}, which could not be downloaded "
            f"({type(error).__name__}). Run `awase download` with network access; or copy "
            f"{' and '.join(_FILE_SIZES)} into a directory and set {DIRECTORY_VARIABLE} to it; "
            "or use the system `symbolic`, which needs no download"
        ) from error
