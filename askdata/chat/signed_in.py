from django.contrib.auth.models import User
from django.http import HttpRequest


class SignedIn(HttpRequest):
    """The type of a request behind `login_required`, whose user is never anonymous."""

    user: User
