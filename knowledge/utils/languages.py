"""The registry of supported languages. Importing it loads no parser or table."""

from typing import NamedTuple

from knowledge.errors import LanguageError


class Language(NamedTuple):
    """A supported language.

    Attributes:
        code: ISO 639-1 code, which is also the directory name under `knowledge/tables/`.
        name: English name, for messages.
        adapter: Name of the parser adapter package under `alignment.parsing`.
    """

    code: str
    name: str
    adapter: str


LANGUAGES = {
    language.code: language
    for language in (
        Language("ja", "Japanese", "japanese"),
        Language("zh", "Chinese", "chinese"),
        Language("en", "English", "english"),
    )
}


def get_language(code: str, parameter: str = "language") -> Language:
    """Return the registry entry for a language code.

    Args:
        code: ISO 639-1 code.
        parameter: Name of the caller's parameter that holds `code`, for the error.

    Raises:
        LanguageError: If `code` is not supported.
    """
    if not isinstance(code, str) or code not in LANGUAGES:
        raise LanguageError(
            f"{parameter} must be one of {', '.join(LANGUAGES)}, got {code!r}", parameter=parameter
        )
    return LANGUAGES[code]
