"""Every failure as `{"error": {"code", "message"}}`, with a status that fits."""

from django.core.exceptions import SuspiciousOperation
from rest_framework.exceptions import APIException
from rest_framework.response import Response

from agents.answers import Error
from metadata.frozen import Frozen
from metadata.problems import Code, Refusal

STATUS = {
    Code.UNAUTHENTICATED: 401,
    Code.PERM_DENIED: 403,
    Code.NOT_FOUND: 404,
    Code.CANCELLED: 409,
    Code.TOO_LARGE: 413,
    Code.TOO_EXPENSIVE: 422,
    Code.QUERY_FAILED: 422,  # the warehouse was reached, and rejected this query
    Code.RATE_LIMITED: 429,
    Code.INTERNAL: 500,
    Code.MODEL_REPLY_UNUSABLE: 502,
    Code.SOURCE_UNAVAILABLE: 503,
    Code.MODEL_UNAVAILABLE: 503,
    Code.UNAVAILABLE: 503,
    Code.TIMEOUT: 504,
}
_DRF_CODES = {401: Code.UNAUTHENTICATED, 403: Code.PERM_DENIED, 404: Code.NOT_FOUND, 405: Code.NOT_ALLOWED}
HEADERS = {Code.UNAUTHENTICATED: {"WWW-Authenticate": "Bearer"}, Code.RATE_LIMITED: {"Retry-After": "60"}}


class Failure(Frozen):
    error: Error


def error_body(code: Code, message: str) -> Failure:
    return Failure(error=Error(code=code, message=message))


def handle_exception(exception: Exception, context: object) -> Response | None:
    """Anything else is a fault of ours: Django logs it, and `askdata.error_pages` answers."""
    match exception:
        case Refusal(problem=problem):
            code, status = problem.code, STATUS.get(problem.code, 400)
        case APIException(status_code=status):
            code = _DRF_CODES.get(status, Code.INVALID)
        case SuspiciousOperation():
            code, status = Code.INVALID, 400
        case _:
            return None
    return Response(error_body(code, str(exception)), status, headers=HEADERS.get(code))
