"""A web site on loopback that answers as a test tells it to."""

import ssl
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace


class Site:
    """`answer` takes a request, and returns a status, headers, and a body or its pieces."""

    def __init__(self, answer, certificate=None):
        self.answer, self.requests = answer, []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        self.url = f"http{'s' if certificate else ''}://127.0.0.1:{self._server.server_port}"
        if certificate:
            (context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(
                certificate.cert, certificate.key
            )
            self._server.socket = context.wrap_socket(self._server.socket, server_side=True)

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def _handler(site):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                sent = self.rfile.read(int(self.headers.get("content-length", 0)))
                site.requests.append(
                    request := SimpleNamespace(path=self.path, headers=self.headers, body=sent)
                )
                status, headers, body = site.answer(request)
                with suppress(OSError):  # the client may have had enough
                    self.send_response(status)
                    for name, value in headers.items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.writelines([body] if isinstance(body, bytes) else body)

            do_PUT = do_GET

            def log_message(self, *_):
                pass

        return Handler
