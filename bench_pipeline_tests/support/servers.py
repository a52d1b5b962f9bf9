"""A model server on loopback that speaks OpenAI's chat format."""

import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from bench_pipeline_tests.support.projects import GOOD


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def completion(content, finish_reason="stop", tokens=10):
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1,
        "model": "served",
        "choices": [
            {
                "index": 0,
                "finish_reason": finish_reason,
                "message": {"role": "assistant", "content": content},
            }
        ],
        "usage": {"prompt_tokens": 5, "completion_tokens": tokens, "total_tokens": tokens + 5},
    }


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class ModelServer:
    """`reply` takes a request's body, and returns a body, (status, body) or those and headers."""

    def __init__(self):
        self.requests = []
        self.headers = []
        self.paths = []
        self.reply_to_get = lambda path, headers: {"data": []}
        self.reply = lambda request: completion(f"```python\n{GOOD}```")
        outer = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                outer.requests.append(request)
                outer.headers.append(self.headers)
                outer.paths.append(self.path)
                self.respond(outer.reply(request))

            def do_GET(self):
                self.respond(outer.reply_to_get(self.path, self.headers))

            def respond(self, reply):
                status, body, *headers = reply if isinstance(reply, tuple) else (200, reply)
                data = body if isinstance(body, bytes) else json.dumps(body).encode()
                self.send_response(status)
                for name, value in dict(*headers).items():
                    self.send_header(name, value)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(data)))
                self.end_headers()
                self.wfile.write(data)

            def log_message(self, *arguments):
                pass

        self._server = _Server(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *arguments: None  # a client that was killed
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()

    @property
    def prompts(self):
        return [request["messages"][-1]["content"] for request in self.requests]

    def close(self):
        self._server.shutdown()
        self._server.server_close()
