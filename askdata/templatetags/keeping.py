from django import template
from django.contrib.auth.models import User

from agents.keeping.pins import pins_of
from agents.models import SavedRequest

register = template.Library()


@register.filter
def pins(user: User) -> list[SavedRequest]:
    return list(pins_of(user).defer("recipe"))
