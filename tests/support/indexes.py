"""Package indexes on loopback, and small packages to put in them."""

import base64
import hashlib
import io
import json
import ssl
import subprocess
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

ABBREVIATED = "application/vnd.npm.install-v1+json"
LOGIN = f"Basic {base64.b64encode(b'me:hunter2').decode()}"


class Index(ThreadingHTTPServer):
    """A server of `files`, by path: bytes, a status, or an address to redirect to.

    With `login`, it wants that Authorization header. `seen` has each request's path and headers.
    """

    request_queue_size = 512

    def __init__(self, login=None, certificate=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.login, self.files, self.seen = login, {}, []
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http{'s' if certificate else ''}://{self.host}"
        if certificate:
            self.socket = with_tls(self.socket, certificate)
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def paths(self):
        return [path for path, _ in self.seen]

    def add_npm(self, name, *, under="", tarball=None, **manifest):
        """Publish version 1.0.0, which exports its name, and give its tarball's integrity."""
        manifest |= {"name": name, "version": "1.0.0"}
        content = npm_tarball(manifest)
        path = f"{under}/{name}/-/{name.rpartition('/')[2]}-1.0.0.tgz"
        server, path = tarball or (self, path)
        server.files[path] = content
        integrity = f"sha512-{base64.b64encode(hashlib.sha512(content).digest()).decode()}"
        version = manifest | {"dist": {"tarball": server.url + path, "integrity": integrity}}
        document = {"name": name, "dist-tags": {"latest": "1.0.0"}, "versions": {"1.0.0": version}}
        self.files[f"{under}/{name}"] = json.dumps(document).encode()
        return integrity


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append((unquote(self.path), self.headers))
        found = self.server.files.get(unquote(self.path), 404)
        if self.server.login and self.headers["Authorization"] != self.server.login:
            found = 401
        body = found if isinstance(found, bytes) else b""
        self.send_response({bytes: 200, str: 302}.get(type(found), found))
        if isinstance(found, str):
            self.send_header("Location", found)
        if ABBREVIATED in self.headers.get("Accept", ""):
            self.send_header("Content-Type", ABBREVIATED)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else body)

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


def make_certificate(folder):
    """A certificate for loopback that signs itself, with its key beside it."""
    path = folder / "loopback.pem"
    argv = ["openssl", "req", "-x509", "-nodes", "-newkey", "rsa:2048", "-subj", "/CN=loopback"]
    argv += ["-addext", "subjectAltName=IP:127.0.0.1,DNS:*.company.invalid", "-out", path]
    subprocess.run([*argv, "-keyout", path.with_suffix(".key")], check=True, capture_output=True)
    return path


def with_tls(listener, certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, certificate.with_suffix(".key"))
    return context.wrap_socket(listener, server_side=True)


def npm_tarball(manifest):
    files = {
        "package.json": json.dumps(manifest),
        "index.js": f"module.exports = '{manifest['name']}'",
    }
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(f"package/{name}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return content.getvalue()


def wheel(name):
    """The file name and the content of a project's version 1."""
    info = f"{name}-1.dist-info"
    files = {
        f"{name}.py": "",
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true",
        f"{info}/RECORD": "",
    }
    return f"{name}-1-py3-none-any.whl", _zipped(files)


def go_module(module, version="v1.0.0"):
    """A proxy's files for a module whose package `lib` has its path as `Name`."""
    escaped = "".join(f"!{each.lower()}" if each.isupper() else each for each in module)
    source = {"go.mod": f"module {module}\n", "lib.go": f'package lib\nconst Name = "{module}"\n'}
    files = {
        "list": f"{version}\n".encode(),
        f"{version}.info": json.dumps({"Version": version}).encode(),
        f"{version}.mod": source["go.mod"].encode(),
        f"{version}.zip": _zipped({f"{module}@{version}/{n}": text for n, text in source.items()}),
    }
    return {f"/{escaped}/@v/{name}": content for name, content in files.items()}


def _zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()
