"""The service, through a real `awase serve` process on loopback."""

import json
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from http.client import HTTPResponse

import httpx2
import pytest
from playwright.sync_api import expect

SOURCE = "会議室は5階にある。受付は1階にある。"
ANSWER = "受付は1階にある。会議室は7階にある。"
PAIR = {"premise": "会議室は5階にある。", "hypothesis": "会議室は7階にある。"}
MAX_BODY_BYTES = 20_000


@contextmanager
def start_server():
    options = [
        "--port=0",
        "--system=symbolic",
        "--lang=ja",
        "--max-queue-length=3",
        "--allowed-host=Proxy.test",
    ]
    command = [
        sys.executable,
        "-m",
        "recognizer.cli",
        "serve",
        *options,
        f"--max-body-bytes={MAX_BODY_BYTES}",
    ]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    ) as process:
        try:
            line = process.stdout.readline()
            match = re.fullmatch(r"awase: listening on (http://127\.0\.0\.1:\d+)\n", line)
            assert match, line
            with httpx2.Client(base_url=match[1], trust_env=False, timeout=120) as client:
                yield process, client
        finally:
            process.kill()


@pytest.fixture(scope="module")
def client():
    with start_server() as (_, client):
        yield client


def start_upload(client, byte_count):
    """Send the headers of a POST request, and return its socket."""
    connection = socket.create_connection((client.base_url.host, client.base_url.port), timeout=120)
    headers = f"Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {byte_count}"
    connection.sendall(f"POST /v1/judge HTTP/1.1\r\n{headers}\r\nExpect: 100-continue\r\n\r\n".encode())
    return connection


def wait_until_accepted(connection):
    assert connection.recv(100).startswith(b"HTTP/1.1 100 ")


def read_response(connection):
    with HTTPResponse(connection) as response:
        response.begin()
        return response.status, json.load(response)


def get_error(response):
    return response.status_code, response.json()["error"]["code"]


def test_judge_returns_the_json_of_check(client, awase):
    _, output, _ = awase("check", "--json", "--system=symbolic", "--explain-in=ja", *PAIR.values())
    assert client.post("/v1/judge", json=PAIR | {"explain_in": "ja"}).json() == json.loads(output)


def test_verify_returns_the_json_of_the_command(client, awase, tmp_path):
    (tmp_path / "source.txt").write_text(SOURCE, "utf-8")
    (tmp_path / "answer.txt").write_text(ANSWER, "utf-8")
    _, output, _ = awase("verify", "--json", "--system=symbolic", "source.txt", "answer.txt")
    # Only a source that is read from a file has locations.
    expected = json.loads(output, object_hook=lambda x: {k: v for k, v in x.items() if k != "location"})
    result = client.post("/v1/verify", json={"source": {"source.txt": SOURCE}, "text": ANSWER}).json()
    assert result == expected
    assert (result["score"], [span["text"] for span in result["spans"]]) == (0.5, ["7階"])


def test_path_is_treated_as_text(client, tmp_path):
    (path := tmp_path / "source.txt").write_text(SOURCE, "utf-8")
    response = client.post("/v1/verify", json={"source": str(path), "text": "受付は1階にある。"})
    assert response.json().get("score", 0) == 0
    assert "会議室" not in response.text


def test_invalid_item_fails_alone(client):
    pairs = [PAIR | {"id": "a"}, {"premise": SOURCE}, PAIR]
    results = client.post("/v1/judge/batch", json={"pairs": pairs}).json()["results"]
    verdict = client.post("/v1/judge", json=PAIR).json()
    assert [results[0], results[2]] == [{"id": "a"} | verdict, {"id": 3} | verdict]
    assert results[1]["error"]["code"] == "invalid_input"

    records = [{"source": SOURCE, "text": " "}, {"retrieved_contexts": [SOURCE], "response": ANSWER}]
    first, second = client.post("/v1/verify/batch", json={"records": records}).json()["results"]
    assert (first["error"]["code"], second["score"]) == ("invalid_input", 0.5)


def test_concurrent_requests_get_their_own_results(client):
    texts = [f"会議室は{floor}階にある。" for floor in range(1, 13)]
    with ThreadPoolExecutor(3) as executor:
        responses = executor.map(
            lambda x: client.post("/v1/verify", json={"source": SOURCE, "text": x}), texts
        )
    assert [response.json()["claims"][0]["text"] for response in responses] == texts


def test_concurrent_pairs_are_judged_as_if_alone(client):
    hypotheses = [
        "会議室は7階にある。",
        " ",
        "会議室は5階に\nある。",
        "受付は1階にある。",
        "会議室はない。" * 80,
    ]
    bodies = [PAIR | {"hypothesis": text, "explain_in": x} for x in ("en", "ja") for text in hypotheses]
    expected = [client.post("/v1/judge", json=body).json() for body in bodies]
    with ThreadPoolExecutor(3) as executor:
        assert list(executor.map(lambda body: client.post("/v1/judge", json=body).json(), bodies)) == expected
    assert ["error" in result for result in expected[:4]] == [False, True, False, False]


@pytest.mark.parametrize(
    ("path", "body", "status", "code", "message"),
    [
        ("judge", "{", 400, "invalid_json", "JSON"),
        ("judge", b'"\xff"', 400, "invalid_json", "body"),
        ("judge", "[" * 9_000 + "]" * 9_000, 422, "invalid_input", "body"),
        ("judge", "", 422, "invalid_input", "body"),
        ("judge", {"premise": SOURCE}, 422, "invalid_input", "hypothesis"),
        ("judge", PAIR | {"premise": 5}, 422, "invalid_input", "premise"),
        ("judge", PAIR | {"premise": " "}, 422, "invalid_input", "premise"),
        ("judge", PAIR | {"premise": "会\ud800議"}, 422, "invalid_input", "premise"),
        ("judge", PAIR | {"premise": "회의실은 오층에 있습니다."}, 422, "unsupported_language", "premise"),
        ("judge", PAIR | {"explain_in": "fr"}, 422, "invalid_input", "explain_in"),
        ("verify", {"source": SOURCE, "text": ANSWER, "qestion": ""}, 422, "invalid_input", "qestion"),
        ("verify", {"source": 1, "text": ANSWER}, 422, "invalid_input", "source"),
        ("verify", {"source": [{"page_content": 1}], "text": ANSWER}, 422, "invalid_input", "source"),
        ("judge/batch", {"pairs": [{}] * 257}, 413, "limit_exceeded", "256"),
        ("judge/batch", {"pairs": [{}, 1]}, 422, "invalid_input", "pairs.1"),
        ("unknown", {}, 404, "not_found", "Not Found"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_invalid_request_gets_an_error_code(client, path, body, status, code, message):
    content = json.dumps(body) if isinstance(body, dict) else body
    response = client.post(f"/v1/{path}", content=content, headers={"Content-Type": "application/json"})
    assert get_error(response) == (status, code)
    assert message in response.json()["error"]["message"]


def test_method_media_type_and_host_are_checked(client):
    assert get_error(client.get("/v1/judge")) == (405, "method_not_allowed")
    response = client.post("/v1/judge", content=json.dumps(PAIR), headers={"Content-Type": "text/plain"})
    assert get_error(response) == (415, "unsupported_media_type")
    for host in ("other.test", "localhost.other.test:80"):
        assert get_error(client.get("/health", headers={"Host": host})) == (403, "host_not_allowed")
    for host in ("localhost:1", "[::1]:1", "proxy.test"):
        assert client.get("/health", headers={"Host": host}).json()["languages"] == ["ja"]


def test_oversized_body_is_rejected_before_it_is_sent(client):
    with start_upload(client, MAX_BODY_BYTES + 1) as connection:
        status, body = read_response(connection)
    assert (status, body["error"]["code"]) == (413, "body_too_large")
    chunks = iter([b" " * MAX_BODY_BYTES, b"{}"])
    response = client.post("/v1/judge", content=chunks, headers={"Content-Type": "application/json"})
    assert get_error(response) == (413, "body_too_large")


def test_full_queue_is_rejected_while_health_answers(client):
    body = json.dumps(PAIR).encode()
    with ExitStack() as stack:
        connections = [stack.enter_context(start_upload(client, len(body))) for _ in range(4)]
        for connection in connections:
            wait_until_accepted(connection)
        response = client.post("/v1/judge", json=PAIR)
        assert (*get_error(response), response.headers["Retry-After"]) == (503, "queue_full", "1")
        assert client.get("/health").json()["workers"] == 1
        for connection in connections:
            connection.sendall(body)
            assert read_response(connection)[0] == 200
    assert client.post("/v1/judge", json=PAIR).status_code == 200


def test_openapi_schema_describes_the_routes(client):
    schema = client.get("/openapi.json").json()
    assert {"/v1/verify", "/v1/verify/batch", "/v1/judge", "/v1/judge/batch", "/health"} <= schema[
        "paths"
    ].keys()
    models = schema["components"]["schemas"]
    assert models["VerifyRequest"]["required"] == ["source", "text"]
    assert set(models["JudgeResponse"]["required"]) <= client.post("/v1/judge", json=PAIR).json().keys()
    result = client.post("/v1/verify", json={"source": SOURCE, "text": ANSWER}).json()
    assert set(models["VerifyResponse"]["required"]) <= result.keys()


def test_sigterm_finishes_the_request_and_no_text_is_logged():
    body = json.dumps(PAIR).encode()
    with start_server() as (process, client), start_upload(client, len(body)) as connection:
        wait_until_accepted(connection)
        assert client.post("/v1/judge?secret", json={"premise": "secret"}).status_code == 422
        process.send_signal(signal.SIGTERM)
        with pytest.raises(httpx2.TransportError):
            while True:
                client.get("/health")
        connection.sendall(body)
        status, verdict = read_response(connection)
        assert (status, verdict["reasons"][0]["hypothesis"]["text"]) == (200, "7階")
        assert (process.stdout.read(), process.wait()) == ("", 0)


def test_port_in_use_is_reported(client, awase):
    status, _, errors = awase("serve", f"--port={client.base_url.port}")
    assert status == 2
    assert f"cannot listen on 127.0.0.1, port {client.base_url.port}" in errors


def test_page_marks_claims_and_keeps_markup_as_text(client, browser):
    markup = "`<img src=x onerror=alert(1)>`"
    urls, errors = [], []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("request", lambda request: urls.append(request.url))
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(str(client.base_url))
        page.get_by_label("Source").fill(f"{SOURCE}\n\n{markup}")
        page.get_by_label("Answer").fill(f"{ANSWER}{markup}と入力する。")
        page.get_by_role("button", name="Check").click()
        result = page.frame_locator("iframe")
        expect(result.locator(".card.text mark")).to_contain_text(["7階"], timeout=60_000)
        expect(result.locator("#claim-3")).to_contain_text("<img src=x")
        expect(result.locator("img")).to_have_count(0)
        result.locator("#claim-2 summary").click()
        expect(result.locator("#claim-2 svg").first).to_be_visible()
        expect(result.locator(".sources .chosen").first).to_contain_text("会議室は")
        assert errors == []

        page.get_by_label("Answer").fill("회의실은 오층에 있습니다.")
        page.get_by_role("button", name="Check").click()
        expect(page.locator("#status.error")).to_contain_text("text", timeout=60_000)
        expect(page.locator("iframe")).to_be_hidden()
    assert all(url.removeprefix("blob:").startswith(str(client.base_url)) for url in urls)
