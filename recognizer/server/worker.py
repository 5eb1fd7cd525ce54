"""The code that runs in a worker process. Results are serialized there, to keep the event loop free."""

import json
import logging
import os
import signal
import threading
import traceback
from collections.abc import Callable, Sequence
from multiprocessing import parent_process
from typing import Any

from alignment.deadline import set_deadline
from knowledge.errors import AwaseError, DeadlineError
from recognizer.predictor import Predictor
from recognizer.results.verdict import Verdict
from recognizer.results.verification import Verification
from recognizer.server.schemas import JudgeBatchRequest, JudgeRequest, VerifyBatchRequest, VerifyRequest
from recognizer.server.warm_up import WARM_UP_PAIRS, warm_up

type Handler[Request] = Callable[[Predictor, Request], str]

logger = logging.getLogger(__name__)

_predictor: Predictor


def initialize_worker(load_predictor: Callable[[], Predictor]) -> list[str]:
    """Load and warm up the model of this process, and return the languages that it can parse."""
    global _predictor
    # A signal to the process group must not interrupt the requests that the parent is finishing.
    for signal_number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(signal_number, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    _predictor = load_predictor()
    return warm_up(_predictor, [_predictor.lang] if _predictor.lang else WARM_UP_PAIRS)


def run_handler[Request](handler: Handler[Request], request: Request, timeout_seconds: float) -> bytes:
    """Return the response body that `handler` produces within `timeout_seconds`."""
    try:
        with set_deadline(timeout_seconds):
            return handler(_predictor, request).encode(errors="backslashreplace")
    except AwaseError:
        raise
    except Exception as error:
        # The exception's message may quote the request, so only its type and stack are logged.
        logger.error("%s in\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
        raise AwaseError(f"unexpected {type(error).__name__}; the server log has the stack") from None


def judge_pair(predictor: Predictor, request: JudgeRequest) -> str:
    """Return the verdict as JSON."""
    return _to_json(predictor.judge(request.premise, request.hypothesis).to_dict(request.explain_in))


def judge_requests(predictor: Predictor, requests: list[JudgeRequest]) -> str:
    """Return one line of JSON for each request. The line of a failed request is empty."""
    results = predictor.judge_batch([(request.premise, request.hypothesis) for request in requests])
    return "\n".join(
        "" if isinstance(result, AwaseError) else _to_json(result.to_dict(request.explain_in))
        for request, result in zip(requests, results, strict=True)
    )


def judge_pairs(predictor: Predictor, request: JudgeBatchRequest) -> str:
    """Return the verdicts as JSON."""
    return _serialize_batch(request.pairs, predictor.judge_batch(request.pairs), request.explain_in)


def verify_text(predictor: Predictor, request: VerifyRequest) -> str:
    """Return the verification as JSON."""
    return _to_json(_verify_request(predictor, request).to_dict(request.explain_in))


def render_verification(predictor: Predictor, request: VerifyRequest) -> str:
    """Return the verification as a self-contained HTML page."""
    return _verify_request(predictor, request).to_html(request.explain_in)


def verify_records(predictor: Predictor, request: VerifyBatchRequest) -> str:
    """Return the verifications as JSON."""
    results = predictor.verify_batch(request.records, statements_only=request.statements_only)
    return _serialize_batch(request.records, results, request.explain_in)


def _verify_request(predictor: Predictor, request: VerifyRequest) -> Verification:
    return predictor.verify(
        request.source, request.text, question=request.question, statements_only=request.statements_only
    )


def _serialize_batch(
    items: Sequence[dict[str, Any]], results: Sequence[Verdict | Verification | AwaseError], language: str
) -> str:
    rows = []
    for position, (item, result) in enumerate(zip(items, results, strict=True), 1):
        if isinstance(result, DeadlineError):
            raise result
        row = {"id": item["id"] if type(item.get("id")) in (str, int) else position}
        if isinstance(result, AwaseError):
            rows.append(row | {"error": {"code": result.code, "message": str(result)}})
        else:
            rows.append(row | result.to_dict(language))
    return _to_json({"results": rows})


def _to_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _exit_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)
