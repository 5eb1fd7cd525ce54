"""Awase as a Ragas metric."""

import asyncio
from typing import Any

from knowledge.errors import create_missing_extra_error
from recognizer.predictor import Predictor

try:
    from ragas.dataset_schema import SingleTurnSample
    from ragas.metrics.base import MetricType, SingleTurnMetric
    from ragas.metrics.collections.base import BaseMetric
    from ragas.metrics.result import MetricResult
except ModuleNotFoundError as error:
    raise create_missing_extra_error(f"the Ragas metric needs the module {error.name}", "ragas") from error


class AwaseFaithfulness(BaseMetric, SingleTurnMetric):  # type: ignore[misc]
    """The share of a response's claims that its retrieved contexts support. It calls no language model.

    It works through `score`, `ascore` and `batch_score`, and in the `metrics` of `ragas.evaluate`.

    Args:
        recognizer: The model and its settings. By default, the bundled model.
        name: The name of the metric in reports.
    """

    def __init__(self, recognizer: Predictor | None = None, name: str = "awase_faithfulness") -> None:
        super().__init__(name=name)
        self.recognizer = recognizer or Predictor.load()
        self.required_columns = {
            MetricType.SINGLE_TURN: {"response", "retrieved_contexts", "user_input:optional"}
        }

    async def ascore(
        self, response: str, retrieved_contexts: list[str], user_input: str | None = None
    ) -> MetricResult:
        """Verify `response` against `retrieved_contexts`, as the answer to the question `user_input`.

        Returns:
            The score as `value`, and one line for each unsupported span as `reason`.

        Raises:
            InputError: `response` is empty, or a text has an unsupported script or size.
        """
        result = await asyncio.to_thread(
            self.recognizer.verify, retrieved_contexts, response, question=user_input
        )
        reason = "\n".join(f"{span.text}: {span.to_dict()['reason']}" for span in result.spans)
        return MetricResult(value=result.score, reason=reason or "every claim is supported")

    def init(self, run_config: Any) -> None:
        """Do nothing. `ragas.evaluate` calls this to configure a metric's language model."""

    async def _single_turn_ascore(self, sample: SingleTurnSample, callbacks: Any) -> float:
        result = await self.ascore(sample.response or "", sample.retrieved_contexts or [], sample.user_input)
        return float(result.value)
