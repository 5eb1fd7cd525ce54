"""A pair in English: from glosses, from columns of the data, or from a local translation model."""

from recognizer.systems.jaist.translation.sources import OPTIONS, Translator, create_translator

__all__ = ["OPTIONS", "Translator", "create_translator"]
