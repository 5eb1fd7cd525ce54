"""Request and response bodies."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from recognizer.server.config import MAX_BATCH_SIZE


class RequestBody(BaseModel):
    """Unknown fields are rejected, so that a misspelled field is not silently ignored."""

    model_config = ConfigDict(extra="forbid", strict=True)

    explain_in: Literal["en", "ja"] = Field(default="en", description="The language of the reasons.")


class JudgeRequest(RequestBody):
    """One pair."""

    premise: str = Field(description="The text that is taken to be true.")
    hypothesis: str = Field(description="The text that may follow from it.")


class VerifyRequest(RequestBody):
    """One text with its sources."""

    source: str | list[str | dict[str, Any]] | dict[str, Any] = Field(
        description="A text, a list of texts, texts by name, or a JSON record. Never a path or URL."
    )
    text: str = Field(description="The text to check: plain text, Markdown or HTML.")
    question: str | None = Field(default=None, description="The question that `text` answers.")
    statements_only: bool = Field(default=False, description="As `awase verify --statements-only`.")


class JudgeBatchRequest(RequestBody):
    """Many pairs."""

    pairs: list[dict[str, Any]] = Field(
        max_length=MAX_BATCH_SIZE, description="Objects with `premise`, `hypothesis` and optionally `id`."
    )


class VerifyBatchRequest(RequestBody):
    """Many texts with their sources."""

    records: list[dict[str, Any]] = Field(
        max_length=MAX_BATCH_SIZE,
        description="Objects with `source`, `text` and optionally `question` and `id`, "
        "or with the field names of Ragas or DeepEval.",
    )
    statements_only: bool = Field(default=False, description="As `awase verify --statements-only`.")


class JudgeResponse(BaseModel, extra="allow"):
    """The output of `awase check --json`."""

    label: str
    probabilities: dict[str, float]
    reasons: list[dict[str, Any]]
    alignment: dict[str, Any]


class VerifyResponse(BaseModel, extra="allow"):
    """The output of `awase verify --json`."""

    label: str
    score: float = Field(description="The share of claims that are supported.")
    claims: list[dict[str, Any]]
    spans: list[dict[str, Any]] = Field(description="The unsupported or conflicting ranges of `text`.")


class ErrorDetail(BaseModel):
    """`code` is stable; `message` is for people."""

    code: str
    message: str


class ErrorResponse(BaseModel, extra="allow"):
    """A failed request, or a failed item of a batch."""

    error: ErrorDetail


class BatchResponse[Result](BaseModel):
    """One result for each item, in order. Each also has the item's `id`, or else its 1-based position."""

    results: list[Result | ErrorResponse]


class HealthResponse(BaseModel):
    """`workers` counts the processes that have loaded the model."""

    status: Literal["ok"] = "ok"
    version: str
    languages: list[str]
    workers: int
