"""The list of tickets, and their way into the review queue."""

from typing import Any, cast

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import Truncator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from unfold.decorators import display

from agents.models import ReviewItem
from askdata.admin.bots.ticket_page import TicketPage
from askdata.bots.visibility import Onlooker
from askdata.models import Ticket
from evaluation.admin.review import ReviewItemAdmin
from metadata.admin.owned import OwnedSourceFilter, RecordedAdmin
from metadata.admin.pages import viewer

MOST_SEARCHED = 1000
_FILTERS = {"status__exact", "is_group__exact", "document__isempty", "bot__id__exact", "source__id__exact"}
# Unfold shows a status that is missing here as it is stored, and not by its label.
_TONES = dict.fromkeys(Ticket.Status.values, "")
_TONES |= {"held": "warning", "sent": "success", "failed": "danger", "withheld": "danger"}


@admin.register(Ticket)
class TicketAdmin(RecordedAdmin):
    list_filter = ["status", "is_group", ("document", admin.EmptyFieldListFilter), "bot", ("source", OwnedSourceFilter)]
    list_select_related = ["bot", "user", "source"]
    list_per_page = 50
    search_fields = ["question", "reply", "user__username"]
    actions = None

    def get_list_display(self, request: HttpRequest) -> Any:
        onlooker = Onlooker(viewer(request))

        @admin.display(description=_("question"))
        def asked(ticket: Ticket) -> str:
            return Truncator(ticket.question).chars(60) if onlooker.may_see(ticket) else gettext("(hidden)")

        return ["__str__", asked, "user", "bot", "place", "source", "received_at", "state"]

    @admin.display(description=_("chat"), ordering="is_group")
    def place(self, ticket: Ticket) -> str:
        return gettext("Group chat") if ticket.is_group else gettext("Direct message")

    @display(description=cast(str, _("status")), ordering="status", label=_TONES)
    def state(self, ticket: Ticket) -> tuple[str, str]:
        return ticket.status, ticket.get_status_display()

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Django would filter on any column named in the address, and so tell what a hidden reply holds."""
        return lookup in _FILTERS or lookup == "source__isnull"

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Ticket], search_term: str) -> Any:
        """A hidden ticket is never found, for the same reason."""
        found, has_repeats = super().get_search_results(request, queryset, search_term)
        if not search_term or request.user.is_superuser:
            return found, has_repeats
        onlooker = Onlooker(viewer(request))
        newest = found.select_related("source").order_by("-pk")[:MOST_SEARCHED]
        return queryset.filter(pk__in=[ticket.pk for ticket in newest if onlooker.may_see(ticket)]), False

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        may_change = self.has_change_permission(request)
        if not (may_change if request.method == "POST" else self.has_view_permission(request)):
            raise PermissionDenied
        if (ticket := self.get_object(request, object_id)) is None:
            raise Http404
        return TicketPage(request, ticket, may_change=may_change).respond()


admin.site.unregister(ReviewItem)


@admin.register(ReviewItem)
class QueueWithRepliesAdmin(ReviewItemAdmin):
    """The queue's own package lies below the bots, so it is here that it learns of their page."""

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        item = self.get_object(request, object_id) if self.has_view_permission(request) else None
        if item and (ticket := Ticket.objects.filter(review=item).first()):
            return redirect("admin:askdata_ticket_change", ticket.pk)
        return super().change_view(request, object_id, *args, **kwargs)
