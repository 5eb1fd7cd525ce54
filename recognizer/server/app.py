"""The routes of the service."""

from importlib.metadata import version
from importlib.resources import files
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import HTMLResponse, Response

from knowledge.errors import AwaseError
from recognizer.server import schemas, worker
from recognizer.server.batching import JudgeBatcher
from recognizer.server.config import ServerConfig
from recognizer.server.errors import WorkerError, create_error_response
from recognizer.server.middleware import LimitMiddleware
from recognizer.server.pool import WorkerPool

# The result frame inherits this policy. Its own policy allows only its own style and script, by hash.
_PAGE_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; connect-src 'self'; "
    "img-src data:; frame-src blob:; base-uri 'none'; form-action 'none'"
)
_ERROR_RESPONSES: dict[int | str, dict[str, Any]] = {
    status: {"description": description, "content": {"application/json": {}}, "model": schemas.ErrorResponse}
    for status, description in {"4XX": "Invalid request", "5XX": "Overload, timeout or failure"}.items()
}
_ROUTING_ERROR_CODES = {404: "not_found", 405: "method_not_allowed"}


def create_app(pool: WorkerPool, config: ServerConfig) -> FastAPI:
    """Return the ASGI application, which runs its requests on the started `pool`."""
    package_version, page = version("awase"), (files("recognizer.server") / "index.html").read_text("utf-8")
    app = FastAPI(
        title="Awase",
        version=package_version,
        responses=_ERROR_RESPONSES,
        generate_unique_id_function=lambda route: route.name,
        # The interactive documentation loads remote scripts, and telemetry records validation errors.
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False},
        exception_handlers=dict.fromkeys((AwaseError, RequestValidationError, HTTPException), _handle_error),
    )
    app.add_middleware(LimitMiddleware, config=config)
    batcher = JudgeBatcher(pool, config.worker_count)

    async def dispatch[Body](
        handler: worker.Handler[Body], body: Body, request: Request, media_type: str = "application/json"
    ) -> Response:
        return Response(await pool.run_handler(handler, body, request.state.deadline), media_type=media_type)

    @app.post("/v1/verify", response_model=schemas.VerifyResponse)
    async def verify_text(body: schemas.VerifyRequest, request: Request) -> Response:
        """Check each claim of a text against its sources."""
        return await dispatch(worker.verify_text, body, request)

    @app.post("/v1/verify/batch", response_model=schemas.BatchResponse[schemas.VerifyResponse])
    async def verify_records(body: schemas.VerifyBatchRequest, request: Request) -> Response:
        """Verify many texts. An invalid record gets an error in its position."""
        return await dispatch(worker.verify_records, body, request)

    @app.post("/v1/verify/html", response_class=HTMLResponse)
    async def render_verification(body: schemas.VerifyRequest, request: Request) -> Response:
        """Verify a text, and return the page that `awase verify --html` writes."""
        return await dispatch(worker.render_verification, body, request, "text/html")

    @app.post("/v1/judge", response_model=schemas.JudgeResponse)
    async def judge_pair(body: schemas.JudgeRequest, request: Request) -> Response:
        """Decide whether the premise entails the hypothesis."""
        return Response(await batcher.judge_pair(body, request.state.deadline), media_type="application/json")

    @app.post("/v1/judge/batch", response_model=schemas.BatchResponse[schemas.JudgeResponse])
    async def judge_pairs(body: schemas.JudgeBatchRequest, request: Request) -> Response:
        """Judge many pairs. An invalid pair gets an error in its position."""
        return await dispatch(worker.judge_pairs, body, request)

    @app.get("/health")
    async def get_health() -> schemas.HealthResponse:
        """Report readiness. This does not wait in the queue."""
        if not pool.ready_count:
            raise WorkerError("every worker is restarting")
        return schemas.HealthResponse(
            version=package_version, languages=pool.languages, workers=pool.ready_count
        )

    @app.get("/", include_in_schema=False)
    async def get_page() -> Response:
        return HTMLResponse(
            page, headers={"Content-Security-Policy": _PAGE_POLICY, "X-Frame-Options": "DENY"}
        )

    return app


async def _handle_error(_: Request, error: Exception) -> Response:
    if isinstance(error, AwaseError):
        return create_error_response(error.code, str(error))
    if isinstance(error, HTTPException):
        response = create_error_response(
            _ROUTING_ERROR_CODES.get(error.status_code, "invalid_json"), error.detail
        )
        response.headers.update(error.headers or {})
        return response
    assert isinstance(error, RequestValidationError)
    first = error.errors()[0]
    if first["type"] == "json_invalid":
        return create_error_response("invalid_json", f"the body is not valid JSON: {first['ctx']['error']}")
    code = "limit_exceeded" if first["type"] == "too_long" else "invalid_input"
    # The location is "body", the field, and for a list the index. Other parts name members of a union.
    location = [*first["loc"][1:2], *(part for part in first["loc"][2:3] if isinstance(part, int))]
    return create_error_response(code, f"{'.'.join(map(str, location)) or 'body'}: {first['msg']}")
