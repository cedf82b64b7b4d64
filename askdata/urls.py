from django.contrib import admin
from django.contrib.auth.views import LogoutView
from django.urls import include, path
from django.views.generic import RedirectView

from askdata import error_pages
from askdata.accounts import views as accounts
from askdata.accounts.oidc import views as oidc
from askdata.admin.skills import run_skill
from askdata.admin.view_as import view_as
from metrics.admin.conflicts import conflicts_page

admin.autodiscover()

urlpatterns = [
    path("api/v1/", include("askdata.api.urls")),
    path("sign-in/", accounts.SignInView.as_view(), name="sign-in"),
    path("sign-in/link", accounts.sign_in_by_link, name="sign-in-link"),
    path("sign-in/oidc", oidc.start, name="oidc-start"),
    path("sign-in/oidc/callback", oidc.callback, name="oidc-callback"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("password/", accounts.PasswordView.as_view(), name="password"),
    path("i18n/", include("django.conf.urls.i18n")),
    path("admin/sources/", include("askdata.admin.onboarding.urls")),
    path("admin/lineage/", include("askdata.admin.lineage.urls")),
    path("admin/run-skill/", admin.site.admin_view(run_skill), name="run-skill"),
    path("admin/conflicts/", admin.site.admin_view(conflicts_page), name="conflicts"),
    path("admin/view-as/", admin.site.admin_view(view_as), name="view-as"),
    path("admin/password_change/", RedirectView.as_view(pattern_name="password")),  # the one form, which is throttled
    path("admin/", admin.site.urls),
    path("", include("askdata.chat.urls")),
]

handler400 = error_pages.bad_request
handler403 = error_pages.forbidden
handler404 = error_pages.not_found
handler500 = error_pages.server_error
