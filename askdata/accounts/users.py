"""Finding and creating users by name."""

from collections.abc import Iterable

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import Group, User
from django.core.exceptions import ValidationError
from django.db.models import Model

from metadata.language import gettext as _
from metadata.problems import Code, did_you_mean, refuse

OPERATOR = "(command line)"  # not a valid username, so nobody can register it


def find_user(name: str) -> User:
    """The user of this name, active or not."""
    user = User.objects.filter(username=User.normalize_username(name)).first()
    if user is None:
        known = User.objects.values_list("username", flat=True)
        raise refuse(Code.NOT_FOUND, _("There is no user named {name}.").format(name=name), did_you_mean(name, known))
    return user


def get_user(name: str) -> User:
    user = find_user(name)
    if not user.is_active:
        raise refuse(Code.PERM_DENIED, _("The user {name} is deactivated.").format(name=name))
    return user


def ensure_user(name: str, *, superuser: bool = False, groups: Iterable[str] = ()) -> User:
    """The user of this name, created without a password if new. Rights are added, never taken away."""
    username = _checked(User, "username", User.normalize_username(name))
    User.objects.get_or_create(username=username, defaults={"password": make_password(None)})
    user = get_user(username)
    if superuser:
        user.is_superuser = user.is_staff = True
        user.save(update_fields=["is_superuser", "is_staff"])
    user.groups.add(*map(ensure_group, groups))
    return user


def create_user(name: str) -> User:
    """A new user without a password, whose name is not another's in any letter case."""
    username = _checked(User, "username", User.normalize_username(name))
    if User.objects.filter(username__iexact=username).exists():
        raise refuse(Code.INVALID, _("There is already a user named {name}.").format(name=name))
    return User.objects.create_user(username)


def ensure_group(name: str) -> Group:
    return Group.objects.get_or_create(name=_checked(Group, "name", name))[0]


def operator() -> User:
    """Whoever runs a command. They can read the home folder, so no access rule could hold them."""
    defaults = {"password": make_password(None), "is_superuser": True}
    return User.objects.get_or_create(username=OPERATOR, defaults=defaults)[0]


def _checked(model: type[Model], field: str, name: str) -> str:
    try:
        model(**{field: name}).clean_fields(exclude={other.name for other in model._meta.fields} - {field})
    except ValidationError as error:
        message = _("{name!r} cannot be the name of a {kind}.").format(name=name, kind=model._meta.verbose_name)
        raise refuse(Code.INVALID, message, " ".join(error.messages)) from None
    return name
