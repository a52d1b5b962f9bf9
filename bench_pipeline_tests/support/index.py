"""A package index on loopback, with dates. It has our own pytest, and packages of our making."""

import io
import json
import tarfile
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib import metadata

from bench_pipeline_tests.support.wheels import write_wheel

_DATES = {"helper-2.0": "2025-06-01"}
# It has no wheel, and its build writes down what it could reach.
_BACKEND = """
import os, socket, zipfile

def build_wheel(folder, *given, **more):
    reached = [os.path.exists({secret!r}), socket.socket().connect_ex(("127.0.0.1", {port})) == 0]
    with zipfile.ZipFile(f"{{folder}}/nosy-1.0-py3-none-any.whl", "w") as wheel:
        wheel.writestr("nosy.py", f"REACHED = {{reached}}")
        wheel.writestr("nosy-1.0.dist-info/METADATA", "Metadata-Version: 2.1\\nName: nosy\\nVersion: 1.0\\n")
        wheel.writestr("nosy-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
        wheel.writestr("nosy-1.0.dist-info/RECORD", "")
    return "nosy-1.0-py3-none-any.whl"
"""


class _Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        if not self.path.startswith("/simple/"):
            return super().do_GET()
        name = self.path.split("/")[2]
        files = [
            {
                "filename": each.name,
                "url": f"/{each.name}",
                "hashes": {},
                "upload-time": _DATES.get(each.name.partition("-py3")[0], "2020-01-01")
                + "T00:00:00Z",
            }
            for each in self.server.folder.glob(f"{name}-*")
        ]
        data = json.dumps({"meta": {"api-version": "1.1"}, "name": name, "files": files}).encode()
        self.send_response(200 if files else 404)
        self.send_header("Content-Type", "application/vnd.pypi.simple.v1+json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        return self.wfile.write(data)

    def log_message(self, *arguments):
        pass


class Index:
    def __init__(self, folder):
        self.folder = folder
        for name in ("pytest", "pluggy", "iniconfig", "packaging", "pygments"):
            _repack(metadata.distribution(name), folder)
        for name, version in (("setuptools", "1.0"), ("helper", "1.0"), ("helper", "2.0")):
            write_wheel(folder, name, version)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=folder))
        self._server.folder = folder
        self._server.handle_error = lambda *arguments: None  # uv hangs up once it has the metadata
        self.url = f"http://127.0.0.1:{self._server.server_port}/simple"
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()

    def add_nosy_package(self, secret, port):
        files = {
            "pyproject.toml": '[build-system]\nrequires = ["helper"]\nbuild-backend = "own"\nbackend-path = ["."]\n',
            "own.py": _BACKEND.format(secret=str(secret), port=port),
        }
        with tarfile.open(self.folder / "nosy-1.0.tar.gz", "w:gz") as archive:
            for name, text in files.items():
                member = tarfile.TarInfo(f"nosy-1.0/{name}")
                member.size = len(text)
                archive.addfile(member, io.BytesIO(text.encode()))

    def close(self):
        self._server.shutdown()
        self._server.server_close()


def _repack(installed, folder):
    name = f"{installed.name.lower()}-{installed.version}-py3-none-any.whl"
    with zipfile.ZipFile(folder / name, "w") as wheel:
        for file in installed.files:
            if file.parts[0] != ".." and file.suffix != ".pyc":
                wheel.writestr(str(file), b"" if file.name == "RECORD" else file.read_binary())
