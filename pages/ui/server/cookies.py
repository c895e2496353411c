"""The app's cookies cannot be read by any script, and most last a year."""

from starlette.requests import HTTPConnection
from starlette.responses import Response

_YEAR = 365 * 24 * 3600


def give(
    response: Response,
    request: HTTPConnection,
    name: str,
    value: str,
    path: str | None = "/",
    seconds: int = _YEAR,
) -> None:
    secure = request.url.scheme == "https" or request.headers.get("x-forwarded-proto") == "https"
    response.set_cookie(name, value, max_age=seconds, path=path, httponly=True, secure=secure)
