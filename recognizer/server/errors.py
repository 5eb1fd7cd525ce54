"""Error codes, HTTP statuses and error responses."""

from starlette.responses import JSONResponse

from knowledge.errors import AwaseError

HTTP_STATUSES = {
    "invalid_json": 400,
    "host_not_allowed": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "upload_timeout": 408,
    "body_too_large": 413,
    "limit_exceeded": 413,
    "unsupported_media_type": 415,
    "invalid_input": 422,
    "unsupported_language": 422,
    "missing_dependency": 422,
    "queue_full": 503,
    "worker_unavailable": 503,
    "deadline_exceeded": 504,
}
"""The status of each error code. Any other code has status 500."""


class WorkerError(AwaseError):
    """A worker process exited during a request."""

    code = "worker_unavailable"


def create_error_response(code: str, message: str) -> JSONResponse:
    """Return the response for the error `code`."""
    status = HTTP_STATUSES.get(code, 500)
    # A message can quote a lone surrogate from the request, which UTF-8 cannot encode.
    error = {"code": code, "message": message.encode(errors="backslashreplace").decode()}
    return JSONResponse({"error": error}, status, {"Retry-After": "1"} if status == 503 else None)
