"""Awase as a LangChain runnable."""

from collections.abc import Mapping
from typing import Any

from knowledge.errors import create_missing_extra_error
from recognizer.datasets.conversion import to_record
from recognizer.predictor import Predictor
from recognizer.results.verification import Verification

try:
    from langchain_core.messages import BaseMessage
    from langchain_core.runnables import Runnable, RunnableLambda
except ModuleNotFoundError as error:
    raise create_missing_extra_error("the LangChain runnable needs langchain-core", "langchain") from error


def create_verifier(
    recognizer: Predictor | None = None, *, statements_only: bool = False
) -> Runnable[Mapping[str, Any], Verification]:
    """Return a runnable that verifies an answer against its retrieved documents.

    Its input has `context`, `answer` and optionally `input` or `question`, as the output of a retrieval
    chain does. The field names of `verify_batch` work too. The answer may be a string or a chat message.
    Invoking it raises `InputError` if a field is missing or invalid.

    Args:
        recognizer: The model and its settings. By default, the bundled model.
        statements_only: As in `Recognizer.verify`.

    Returns:
        A runnable whose output is a `Verification`.
    """
    predictor = recognizer or Predictor.load()

    def verify_answer(fields: Mapping[str, Any]) -> Verification:
        record = to_record({k: str(v.text) if isinstance(v, BaseMessage) else v for k, v in fields.items()})
        return predictor.verify(
            record.source, record.text, question=record.question, statements_only=statements_only
        )

    return RunnableLambda(verify_answer, name="AwaseVerifier")
