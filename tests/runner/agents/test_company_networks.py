"""Certificates, proxies and gateways. Every name here leads to a loopback server of the test's."""

import os
import subprocess

import httpx
import pytest

import runner
from runner import RunError
from runner.agents.endpoints.endpoint import Endpoint
from runner.runs.rehearsal import rehearse
from runner.runs.requests import AgentRequest
from tests.support.commands import longwatch, run, run_arguments
from tests.support.files import contents, write
from tests.support.indexes import LOGIN, Index
from tests.support.model_agents import turn_file
from tests.support.model_server import KEY, Failure, ModelServer
from tests.support.proxies import CompanyProxy
from tests.support.sandboxes import SANDBOX, needs_bubblewrap
from workspaces.network import open_client, proxy_for

NAME = "models.company.invalid"
CERTIFICATE_VARIABLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "PIP_CERT", "NODE_EXTRA_CA_CERTS")


@pytest.fixture
def proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with CompanyProxy() as server:
        yield server
        server.shutdown()


@pytest.fixture
def secure_model(certificate):
    server = ModelServer(certificate)
    yield server
    server.close()


def turn_at(url):
    request = AgentRequest.of(
        agent="openai", model="m", base_url=url, key_env="DUMMY_KEY", sandbox=SANDBOX
    )
    return rehearse(request, print)


@pytest.mark.parametrize("variable", [*CERTIFICATE_VARIABLES, "SSL_CERT_DIR"])
def test_a_companys_certificate_is_trusted(variable, secure_model, certificate, monkeypatch):
    # OpenSSL's folder is the system's store, which a test can only point elsewhere.
    subprocess.run(["openssl", "rehash", certificate.parent], check=True, capture_output=True)
    monkeypatch.setenv(variable, str(certificate.parent if "DIR" in variable else certificate))
    assert turn_at(secure_model.url).usage.requests == 2


def test_an_unknown_certificate_is_not_retried_and_gets_its_remedy(secure_model):
    turn = turn_at(secure_model.url)
    assert ("name its file in SSL_CERT_FILE" in turn.fault, len(turn.requests)) == (True, 1)


@pytest.mark.parametrize(
    ("variable", "scheme"),
    [("HTTPS_PROXY", "http://me:hunter2@"), ("https_proxy", ""), ("ALL_PROXY", "socks5h://")],
)
def test_a_model_is_reached_through_the_proxy(
    variable, scheme, proxy, secure_model, certificate, monkeypatch
):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
    monkeypatch.setenv(variable, scheme + proxy.address)
    assert turn_at(f"https://{NAME}:{secure_model.server_port}").usage.requests == 2
    assert set(proxy.seen) == {NAME}
    assert (LOGIN in "".join(proxy.heads)) == ("@" in scheme)


@pytest.mark.parametrize(
    ("variable", "scheme"), [("HTTP_PROXY", "http"), ("ALL_PROXY", "socks5"), ("ALL_PROXY", "odd")]
)
def test_a_model_on_loopback_is_not(variable, scheme, proxy, model, monkeypatch):
    monkeypatch.setenv(variable, f"{scheme}://{proxy.address}")
    assert (turn_at(model.url).usage.requests, proxy.seen) == (2, [])


@pytest.mark.parametrize(
    ("host", "is_direct"),
    [(NAME, True), ("10.1.2.3", True), ("[::1]", True), ("11.1.2.3", False), ("x.invalid", False)],
)
def test_no_proxy(host, is_direct, proxy, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", proxy.address)
    monkeypatch.setenv("NO_PROXY", ".company.invalid, 10.0.0.0/8,fd00::/8")
    assert (proxy_for(httpx.URL(f"https://{host}")) is None) == is_direct


def test_a_proxy_of_an_unknown_kind_is_named_without_its_password(proxy, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", f"socks4://me:hunter2@{proxy.address}")
    with pytest.raises(httpx.ProxyError, match="must start with") as caught:
        open_client(httpx.Timeout(5)).get(f"http://{NAME}")
    assert "hunter2" not in str(caught.value)


@needs_bubblewrap
@pytest.mark.parametrize("scheme", ["http://me:hunter2@", "socks5://"])
@pytest.mark.parametrize("is_secure", [False, True])
def test_an_allowed_host_is_reached_through_the_proxy(
    scheme, is_secure, proxy, certificate, calc, out, monkeypatch
):
    with Index(certificate=certificate if is_secure else None) as site:
        site.files["/page"] = b"from the site"
        url = site.url.replace("127.0.0.1", NAME)
        fetch = (
            f"r.urlopen('{url}/page', context=ssl.create_default_context(cafile='{certificate}'))"
        )
        agent = f'command:env; python -c "import ssl, urllib.request as r; print({fetch}.read())"'
        monkeypatch.setenv("ALL_PROXY", scheme + proxy.address)
        options = ["--allow", url.partition("//")[2], "--tool", certificate]
        # The turn alone: to grade it, the real index would be sought behind this proxy.
        run(calc, f"{agent}; false", out, "--checkpoints", 1, *options, code=3)
        site.shutdown()
    assert ("from the site" in turn_file(out, "stdout.txt").read_text(), proxy.seen) == (
        True,
        [NAME],
    )
    assert not any(b"hunter2" in content for content in contents(out).values())


def test_a_gateway_gets_its_query_and_headers_and_no_secret_is_stored(calc, out, model):
    model.script = [Failure(429)]
    options = ["--model", "m", "--base-url", f"{model.url}/deployments/d/?api-version=2026-01-01"]
    options += ["--header", "api-key: ${DUMMY_KEY}", "--header", "X-Team=red: two"]
    [row] = run(calc, "openai", out, *options, "--checkpoints", 1, env={"OPENAI_API_KEY": "other"})
    sent = model.requests[-1]
    assert sent["path"] == "/deployments/d/chat/completions?api-version=2026-01-01"
    names = ("api-key", "x-team", "authorization", "x-api-key")
    assert [sent["headers"][name] for name in names] == [KEY, "red: two", None, None]
    assert row["strict_pass_rate"] == 1
    assert not any(KEY.encode() in content for content in contents(out).values())


def test_a_plans_arm_has_headers(calc, out, model, tmp_path):
    plan = f"""
        format: 1
        trajectories: [{calc}]
        checkpoints: 1
        arms:
          - agent: anthropic
            model: m
            base_url: {model.url}
            headers:
              Authorization: Bearer $DUMMY_KEY
    """
    file = write(tmp_path, {"plan.yaml": plan}) / "plan.yaml"
    runner.run(plan=file, out=out, smoke=True, sandbox=SANDBOX)
    assert {each["headers"]["Authorization"] for each in model.requests} == {f"Bearer {KEY}"}


@pytest.mark.parametrize(
    ("key_variable", "headers"),
    [
        (None, {"authorization": "Bearer t0ken", "x-team": "red", "x-cost": "7"}),
        ("DUMMY_KEY", {"x-api-key": KEY}),
    ],
)
def test_the_vendors_variables_go_only_with_the_vendors_key(key_variable, headers, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", "t0ken")
    monkeypatch.setenv("ANTHROPIC_CUSTOM_HEADERS", "X-Team: red\r\nX-Cost: 7\n")
    assert Endpoint.resolve("anthropic", f"https://{NAME}", key_variable).headers == headers


def test_a_key_that_worked_alone_still_does(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", "t0ken")
    assert Endpoint.resolve("anthropic", f"https://{NAME}", None).headers == {"x-api-key": KEY}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Bearer s3cret", "write each header as"),
        ("X-Key: $UNSET_TOKEN", "UNSET_TOKEN is not set"),
        ("X-Key: s3cret\nHost: elsewhere", "odd characters"),
        ("X-Key:", "is empty"),
        ("Authorization: Bearer ", "is empty"),
    ],
)
def test_a_bad_header(line, message):
    with pytest.raises(RunError, match=message) as caught:
        Endpoint.resolve("openai", "http://localhost:1", None, header_lines=[line])
    assert "s3cret" not in str(caught.value)


@pytest.mark.parametrize(
    ("agent", "option"), [("null", ["--header", "a: b"]), ("openai", ["--context-window", 9])]
)
def test_an_option_with_no_effect_is_refused(agent, option, calc, out):
    model = ["--model", "m"] * (agent != "null")
    done = longwatch(*run_arguments(calc, agent, out, *model, *option), code=2)
    assert f"{option[0]} has no effect" in done.stderr
