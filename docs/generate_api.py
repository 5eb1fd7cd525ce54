"""Write docs/api.md from the docstrings of the public modules: `python docs/generate_api.py`."""

import ast
import inspect
import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from textwrap import dedent
from typing import Any

PAGE = Path(__file__).with_name("api.md")
MODULES = (
    "recognizer",
    "recognizer.results.verification",
    "recognizer.documents",
    "recognizer.datasets",
    "recognizer.scoring",
    "recognizer.experiments",
    "recognizer.integrations.ragas",
    "recognizer.integrations.langchain",
    "alignment",
    "alignment.learned",
    "knowledge",
    "knowledge.quantities",
    "knowledge.errors",
)
_MAX_PARAMETERS_LENGTH = 80
_PACKAGES = ("knowledge", "alignment", "recognizer")


def render_page() -> str:
    """Return the content of the page."""
    links = ", ".join(f"[`{name}`](#{name.replace('.', '')})" for name in MODULES)
    parts = ["# API reference", "`python docs/generate_api.py` writes this page from the docstrings.", links]
    documented = set()
    for module in map(import_module, MODULES):
        parts += [f"## `{module.__name__}`", _format_docstring(inspect.getdoc(module))]
        local_names = [
            k for k, v in vars(module).items() if getattr(v, "__module__", None) == module.__name__
        ]
        for name in getattr(module, "__all__", local_names):
            value = inspect.unwrap(getattr(module, name))
            is_definition = inspect.isclass(value) or inspect.isfunction(value)
            if is_definition and not name.startswith("_") and value not in documented:
                documented.add(value)
                parts += (_resolve_defaults(x, value.__module__) for x in _render_definition(name, value))
    return "\n\n".join(filter(None, parts)) + "\n"


def _resolve_defaults(text: str, module_name: str) -> str:
    """Replace each default that names a numeric constant of the module by its value."""
    constants = {k: v for k, v in vars(import_module(module_name)).items() if isinstance(v, int | float)}
    return re.sub(r"(?<=\w=)[A-Z_]+\b", lambda match: str(constants.get(match[0], match[0])), text)


def _render_definition(name: str, value: Any) -> Iterator[str]:
    yield f"### `{name}`"
    node = _parse_definition(value)
    if not isinstance(node, ast.ClassDef):
        yield from _render_function(node, name)
        return
    bases = [base for base in reversed(value.__mro__) if base.__module__.partition(".")[0] in _PACKAGES]
    if issubclass(value, Exception):
        bases = [value]
    fields, methods = {}, {}
    for member in (member for base in bases for member in _parse_definition(base).body):
        if isinstance(member, ast.FunctionDef | ast.AsyncFunctionDef):
            methods[member.name] = member
        elif isinstance(member, ast.AnnAssign | ast.Assign):
            text = ast.unparse(member)
            fields[re.match(r"\w*", text)[0]] = text
    constructor = methods.get("__init__")
    base_names = ", ".join(map(ast.unparse, node.bases))
    lines = [f"class {name}" + f"({base_names})" * bool(base_names)]
    lines += [f"    {text}" for key, text in fields.items() if not key.startswith("_")]
    lines += ["", _format_signature(constructor, name)] if constructor else []
    yield "\n".join(["```python", *lines, "```"])
    yield _format_docstring(ast.get_docstring(node))
    for key, method in methods.items():
        if not key.startswith("_"):
            yield f"#### `{name}.{key}`"
            yield from _render_function(method, key)


def _render_function(node: ast.FunctionDef | ast.AsyncFunctionDef, name: str) -> Iterator[str]:
    yield f"```python\n{_format_signature(node, name)}\n```"
    yield _format_docstring(ast.get_docstring(node))


def _format_signature(node: ast.FunctionDef | ast.AsyncFunctionDef, name: str) -> str:
    result = ast.unparse(node.returns) if node.returns else "None"
    if any(ast.unparse(decorator).endswith("property") for decorator in node.decorator_list):
        return f"{name}: {result}"
    parameters = re.sub(r"^(self|cls)\b(, )?", "", ast.unparse(node.args))
    if len(parameters) > _MAX_PARAMETERS_LENGTH:
        parameters = "\n    " + re.sub(r", (?=\*|\w+:)", ",\n    ", parameters) + ",\n"
    prefix = "async " if isinstance(node, ast.AsyncFunctionDef) else ""
    return f"{prefix}{name}({parameters})" + ("" if node.name == "__init__" else f" -> {result}")


def _format_docstring(docstring: str | None) -> str:
    """Convert Google-style sections to Markdown lists, and doctest examples to code blocks."""

    def format_section(match: re.Match[str]) -> str:
        title, body = match[1], dedent(match[2]).strip()
        if title in ("Args", "Attributes", "Raises"):
            body = re.sub(r"^([\w*.]+):", r"- `\1`:", body, flags=re.MULTILINE)
        return f"**{title}**\n\n{body}\n"

    text = re.sub(r"^([A-Z]\w+):\n((?: +.+\n)+)", format_section, f"{docstring or ''}\n", flags=re.MULTILINE)
    return re.sub(r"^>>> (?:.+\n)+", r"```pycon\n\g<0>```\n", text, flags=re.MULTILINE).strip()


def _parse_definition(value: Any) -> Any:
    return ast.parse(dedent(inspect.getsource(value))).body[0]


if __name__ == "__main__":
    PAGE.write_text(render_page(), "utf-8")
