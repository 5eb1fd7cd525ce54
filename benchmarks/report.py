"""Writing measured figures into the pages under docs/."""

import os
import platform
from collections.abc import Iterable, Sequence
from pathlib import Path

from knowledge.errors import InputError
from knowledge.utils.output_files import write_atomically

DOCS = Path(__file__).parents[1] / "docs"
RESULTS_PAGE = DOCS / "results.md"


def publish_section(page: Path, name: str, paragraphs: Iterable[str], command: str) -> None:
    """Print a section and write it to `page`, with the benchmark `command` and the hardware behind it."""
    text = "\n\n".join([*paragraphs, f"From `python -m benchmarks.{command}`, on {describe_hardware()}."])
    print(text, end="\n\n", flush=True)
    write_section(page, name, text)


def write_section(page: Path, name: str, text: str) -> None:
    """Replace the text between `<!-- NAME -->` and `<!-- /NAME -->`, or append it with these markers."""
    opening, closing = f"<!-- {name} -->", f"<!-- /{name} -->"
    content = page.read_text("utf-8") if page.exists() else f"# {page.stem.capitalize()}"
    if opening not in content and closing not in content:
        content = f"{content.rstrip()}\n\n{opening}{closing}\n".lstrip()
    before, opened, rest = content.partition(opening)
    _, closed, after = rest.partition(closing)
    if not (opened and closed):
        raise InputError(f"{opening} must be followed by {closing}", page)
    with write_atomically(page) as stream:
        stream.write(f"{before}{opening}\n\n{text.strip()}\n\n{closing}{after}")


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]], text_columns: int = 1) -> str:
    """Return a Markdown table. Columns after the first `text_columns` are right-aligned."""
    rule = ["---" if column < text_columns else "---:" for column in range(len(header))]
    lines = (" | ".join(str(cell).replace("|", r"\|") for cell in row) for row in [header, rule, *rows])
    return "\n".join(f"| {line} |" for line in lines)


def describe_hardware() -> str:
    """Return the processor model, the core count, the operating system and the Python version."""
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    processor = names[0] if names else platform.processor() or platform.machine()
    return f"{processor}, {os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}"
