"""The registry of systems. To add a family, write a module that defines `SYSTEMS` and list it here."""

from importlib import import_module

from knowledge.errors import InputError
from recognizer.components.base import System

FAMILY_MODULES = {
    "default": "recognizer.systems.default",
    "symbolic": "recognizer.systems.symbolic",
    "overlap": "recognizer.systems.overlap",
    "tkddi": "recognizer.systems.tkddi",
    "fll": "recognizer.systems.fll",
    "jaist": "recognizer.systems.jaist",
    "bcmi": "recognizer.systems.bcmi",
    "mig": "recognizer.systems.mig",
}


def list_system_names() -> list[str]:
    """Return the names of all systems."""
    return [name for family in FAMILY_MODULES for name in _load_family(family)]


def get_system(name: str) -> System:
    """Return the system named `FAMILY` or `FAMILY-VARIANT`. Only that family's module is imported.

    Raises:
        InputError: No system has that name.
    """
    family = str(name).partition("-")[0]
    if family not in FAMILY_MODULES or name not in _load_family(family):
        raise InputError(f"unknown system {name!r}; choose from {', '.join(list_system_names())}")
    return _load_family(family)[name]


def _load_family(family: str) -> dict[str, System]:
    systems: dict[str, System] = import_module(FAMILY_MODULES[family]).SYSTEMS
    return systems
