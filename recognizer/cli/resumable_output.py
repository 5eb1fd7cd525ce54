"""An output file that one run at a time builds up, and that a later run can resume."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from knowledge.errors import InputError
from knowledge.utils.output_files import (
    open_output,
    replace_atomically,
    translate_write_errors,
    write_atomically,
)
from recognizer.cli.formats import JsonLinesFormat, OutputFormat, Result
from recognizer.cli.terminal import print_message, to_json


class ResumableOutput:
    """Collects results as JSON Lines in `OUT.partial`, and converts them to `OUT` when they are complete.

    The hidden manifest `.OUT.awase.json` records the settings of the run and, once `OUT` is complete, its
    digest and summary.

    Args:
        path: The output path, `OUT`.
        settings: JSON values that determine the results, by a description that messages can use.
    """

    def __init__(self, path: str, settings: Mapping[str, object]) -> None:
        self._path = Path(path).resolve()
        self._partial_path = Path(f"{self._path}.partial")
        self._manifest_path = self._path.with_name(f".{self._path.name}.awase.json")
        self._settings = dict(settings)
        self._resumed_size = 0

    @contextmanager
    def acquire_lock(self) -> Iterator[None]:
        """Hold an exclusive lock on the output. Raises `InputError` if another run holds it."""
        from filelock import FileLock, Timeout

        lock_path = self._path.with_name(f".{self._path.name}.lock")
        with translate_write_errors(self._path):
            try:
                lock = FileLock(lock_path, blocking=False).acquire()
            except Timeout:
                raise InputError("another run is writing this file", self._path) from None
        with lock:
            try:
                yield
            finally:
                with suppress(OSError):
                    lock_path.unlink()

    def check_no_partial_results(self) -> None:
        """Raise `InputError` if starting from the first row would discard results."""
        if self._has_partial_results():
            raise InputError(
                "this file holds the results of an unfinished run; "
                "add --resume to continue it, or --force to discard it",
                self._partial_path,
            )

    def check_unedited(self) -> None:
        """Raise `InputError` if the output was modified after a run completed it."""
        digest = self._read_manifest().get("digest")
        if digest and compute_digest(self._path) not in (digest, None):
            raise InputError(
                "the file was edited after Awase wrote it; add --force to overwrite it", self._path
            )

    def get_complete_summary(self) -> dict[str, int] | None:
        """Return the summary of a complete, unmodified output with the same settings, if there is one.

        Raises:
            InputError: The output is complete, but has other settings.
        """
        manifest = self._read_manifest()
        if self._has_partial_results() or not self._path.exists():
            return None
        if manifest.get("digest") != compute_digest(self._path):
            print_message(f"{self._path} does not match a recorded run; starting from the first row")
            return None
        self._check_settings(self._path, "omit --resume to replace it")
        return dict(manifest["summary"])

    def read_partial_results(self) -> Iterator[Result]:
        """Yield the results of an unfinished run. `write` appends after those that were yielded.

        Raises:
            InputError: That run had other settings, or its file is damaged.
        """
        if not self._has_partial_results():
            return
        self._check_settings(self._partial_path, "use --force instead of --resume to discard it")
        with self._partial_path.open("rb") as stream:
            for line_number, line in enumerate(stream, 1):
                if line.endswith(b"\n"):
                    try:
                        result = dict(json.loads(line))
                    except (ValueError, TypeError) as error:
                        raise self.create_damage_error(line_number) from error
                    self._resumed_size += len(line)
                    yield result

    def create_damage_error(self, line_number: int) -> InputError:
        """Return the error for a line of the partial file that does not belong to the input."""
        message = "the line is not a result for this input; use --force instead of --resume to start again"
        return InputError(message, self._partial_path, line_number)

    def write_results(
        self, results: Iterator[Result], output_format: OutputFormat, summary: Mapping[str, int]
    ) -> None:
        """Append `results` and publish the output. `summary` is read after `results` are exhausted."""
        if not self._resumed_size and self._has_partial_results():
            print_message(f"discarding {self._partial_path}")
        with translate_write_errors(self._partial_path):
            stream = open_output(self._partial_path, "a")
            stream.truncate(self._resumed_size)
        try:
            self._write_manifest()
            for result in results:
                with translate_write_errors(self._partial_path):
                    print(to_json(result), file=stream, flush=True)
        except BaseException:
            if self._has_partial_results():
                print_message(f"the results so far are in {self._partial_path}; add --resume to continue")
            else:
                self._partial_path.unlink(missing_ok=True)
            raise
        finally:
            with suppress(
                OSError
            ):  # Every line is flushed, so only a write that already failed can fail here.
                stream.close()
        self._publish_output(output_format)
        self._write_manifest(digest=compute_digest(self._path), summary=summary)

    def _publish_output(self, output_format: OutputFormat) -> None:
        if isinstance(output_format, JsonLinesFormat):
            with translate_write_errors(self._path):
                replace_atomically(self._partial_path, self._path)
            return
        with (
            self._partial_path.open("rb") as lines,
            write_atomically(self._path, output_format.mode) as stream,
        ):
            output_format.write_results(map(json.loads, lines), stream)
        self._partial_path.unlink()

    def _has_partial_results(self) -> bool:
        return self._partial_path.exists() and self._partial_path.stat().st_size > 0

    def _check_settings(self, path: Path, remedy: str) -> None:
        if not isinstance(recorded := self._read_manifest().get("settings"), dict):
            raise InputError(f"cannot resume, because {self._manifest_path.name} is missing; {remedy}", path)
        if changed := [name for name, value in self._settings.items() if recorded.get(name) != value]:
            raise InputError(f"cannot resume a run with another {' and '.join(changed)}; {remedy}", path)

    def _read_manifest(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self._manifest_path.read_bytes()))
        except OSError, ValueError, TypeError:
            return {}

    def _write_manifest(self, **fields: object) -> None:
        with write_atomically(self._manifest_path) as stream:
            json.dump({"settings": self._settings, **fields}, stream)


def compute_digest(path: str | Path) -> str | None:
    """Return the SHA-256 of a file, or None if `path` is not a regular file."""
    if not Path(path).is_file():
        return None
    with Path(path).open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
