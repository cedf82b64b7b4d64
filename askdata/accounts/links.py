"""Links that sign a user in once, so that no install needs a fixed password."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.urls import reverse
from django.utils import timezone

from askdata.models import SignInLink

LIFETIME_MINUTES = 60


def sign_in_link(user: User, base_url: str) -> str:
    SignInLink.objects.filter(expires_at__lt=timezone.now()).delete()
    key = SignInLink.issue(user, timedelta(minutes=LIFETIME_MINUTES))
    return f"{base_url.rstrip('/')}{reverse('sign-in-link', query={'key': key})}"


def redeem(key: str) -> User | None:
    """The link's user. Of two requests that race, only the one that deletes the row gets them."""
    link = SignInLink.find(key)
    return link.user if link and link.delete()[0] else None
