"""Who may use an outside tool, and see what it once replied. The server sees AskData's token, not the asker."""

from django.contrib.auth.models import User
from django.db.models import QuerySet

from agents.explaining.form import Explanation
from agents.models import OutsideTool
from metadata.access.grants import groups_of


def open_to(user: User) -> QuerySet[OutsideTool]:
    tools = OutsideTool.objects.select_related("server")
    return tools if user.is_superuser else tools.filter(groups__name__in=groups_of(user))


def may_see_replies(user: User, explanation: Explanation | None) -> bool:
    """Whether the user is, today, let in to every outside tool that a stored answer quotes."""
    quoted = explanation.outside_tools if explanation else set()
    return not quoted or user.is_superuser or quoted <= {str(tool) for tool in open_to(user)}
