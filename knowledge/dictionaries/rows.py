"""Line and row access to the text of a dictionary file, with the current line number for errors."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

_DELIMITERS = "\t,;"
_DELIMITER_SAMPLE_LINES = 20


class RowReader:
    """Iterates over a dictionary file any number of times, skipping comments and blank lines.

    Attributes:
        line_number: The 1-based line on which the most recently yielded line or row starts.
    """

    def __init__(self, text: str) -> None:
        self._lines = ["" if line.startswith("#") else line for line in io.StringIO(text, newline=None)]
        self.line_number = 0
        # Excel writes this line to declare the delimiter.
        if self._lines and re.fullmatch(r"sep=.\n", self._lines[0]):
            self._lines[0] = ""
        sample = list(islice(self.iter_lines(), _DELIMITER_SAMPLE_LINES))
        self._delimiter = max(_DELIMITERS, key=lambda delimiter: sum(delimiter in line for line in sample))

    def iter_lines(self) -> Iterator[str]:
        """Yield each line without its line terminator."""
        for self.line_number, line in enumerate(self._lines, 1):  # noqa: B020
            if line.strip(" \t\n,;\u3000"):
                yield line.rstrip("\n")

    def iter_rows(self) -> Iterator[list[str]]:
        """Yield the stripped cells of each row, without trailing empty cells."""
        reader = csv.reader(self._lines, delimiter=self._delimiter, skipinitialspace=True)
        self.line_number = 1
        for row in reader:
            cells = [cell.strip() for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells and not cells[0].startswith("#"):
                yield cells
            # Set before the next read, so that a multi-line row is reported at its first line.
            self.line_number = reader.line_num + 1

    def skip_preceding_lines(self) -> None:
        """Exclude all lines before `line_number` from later iterations."""
        self._lines[: self.line_number - 1] = [""] * (self.line_number - 1)
