"""A container's health check: status 0 if the server on PORT answers."""

import os
import sys
from contextlib import closing
from http.client import HTTPConnection


def is_healthy(port: int) -> bool:
    try:
        with closing(HTTPConnection("127.0.0.1", port, timeout=10)) as connection:
            connection.request("GET", "/_stcore/health")
            return connection.getresponse().status == 200
    except OSError:
        return False


if __name__ == "__main__":
    sys.exit(0 if is_healthy(int(os.environ.get("PORT", 8501))) else 1)
