"""The app's cookies last a year, and no script can read them."""

from starlette.requests import HTTPConnection
from starlette.responses import Response

_YEAR = 365 * 24 * 3600


def give(
    response: Response, request: HTTPConnection, name: str, value: str, path: str | None = "/"
) -> None:
    secure = request.url.scheme == "https" or request.headers.get("x-forwarded-proto") == "https"
    response.set_cookie(name, value, max_age=_YEAR, path=path, httponly=True, secure=secure)
