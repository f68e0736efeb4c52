import signal
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import HealthCheck, settings

from runner.agents.endpoints.endpoint import VENDORS
from tests.support.calc import CALC
from tests.support.files import write
from tests.support.indexes import make_certificate
from tests.support.ledgers import DECAYING, build_run
from tests.support.model_server import KEY, ModelServer
from tests.support.sandboxes import SANDBOX
from workspaces.sandboxes import Bubblewrap, Unconfined

# The same examples on every run, and no verdict that depends on the machine's speed.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

# A suite that was started with `&` ignores Ctrl-C, and so would the commands that tests start.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def cache(tmp_path_factory, request):
    """One cache for all workers, apart from the user's."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if hasattr(request.config, "workerinput") else base) / "cache"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LONGWATCH_CACHE_DIR", str(folder))
        yield folder


@pytest.fixture
def calc(tmp_path):
    """A trajectory of two checkpoints with two tests each."""
    return write(tmp_path / "calc", CALC)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def sandbox():
    return Bubblewrap() if SANDBOX == "bwrap" else Unconfined()


class _Unavailable(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_error(503)

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture
def failing_server():
    """The port of a loopback server that answers 503."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Unavailable) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server.server_port
        server.shutdown()


@pytest.fixture
def broken_index(failing_server):
    """Variables that point uv at an index that is down."""
    address = f"http://user:hunter2@127.0.0.1:{failing_server}/simple"
    return {"UV_DEFAULT_INDEX": address, "UV_HTTP_RETRIES": "0"}


@pytest.fixture(autouse=True)
def no_real_endpoint(monkeypatch):
    """Whatever the developer has exported, no test may reach a vendor or spend a key."""
    for vendor in VENDORS.values():
        monkeypatch.setenv(vendor.url_variable, "http://127.0.0.1:1")
        for name in (vendor.key_variable, vendor.headers_variable, vendor.bearer_variable):
            monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("DUMMY_KEY", KEY)


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    return make_certificate(tmp_path_factory.mktemp("certificate"))


@pytest.fixture
def model():
    server = ModelServer()
    yield server
    server.close()


@pytest.fixture
def model_options(model):
    return ["--model", "scripted", "--base-url", model.url, "--key-env", "DUMMY_KEY"]


@pytest.fixture
def decayed(out):
    """A stored run that breaks a test in its second turn, and a file in its third."""
    return build_run(out, {"calc": [DECAYING]}, scripted=True)
