"""An S3 server on loopback, and an environment in which no client can reach any other."""

import logging
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from unittest import mock

import botocore.session
from moto.moto_server.werkzeug_app import create_backend_app
from werkzeug.serving import make_server
from werkzeug.wrappers import Response


class S3:
    """`requests` has each request's method and path. `trouble` may return an S3 error for one."""

    def __init__(self):
        self.requests = []
        self.trouble = lambda environ: None
        self._moto = create_backend_app("s3")

    def __call__(self, environ, start_response):
        self.requests.append((environ["REQUEST_METHOD"], environ["PATH_INFO"]))
        if not (error := self.trouble(environ)):
            return self._moto(environ, start_response)
        status, code, message = error
        body = f"<Error><Code>{code}</Code><Message>{message}</Message></Error>"
        return Response(body, status, mimetype="application/xml")(environ, start_response)


@contextmanager
def running() -> Iterator[S3]:
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    s3 = S3()
    server = make_server("127.0.0.1", 0, s3, threaded=True)
    s3.endpoint = f"http://127.0.0.1:{server.port}"
    environment = {
        **{name: value for name, value in os.environ.items() if not name.startswith("AWS_")},
        "AWS_ENDPOINT_URL": s3.endpoint,
        "AWS_ACCESS_KEY_ID": "dummy",
        "AWS_SECRET_ACCESS_KEY": "dummy",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "BOTO_CONFIG": os.devnull,
        "no_proxy": "127.0.0.1",
    }
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        with mock.patch.dict(os.environ, environment, clear=True):
            s3.client = botocore.session.Session().create_client("s3", endpoint_url=s3.endpoint)
            yield s3
    finally:
        server.shutdown()
