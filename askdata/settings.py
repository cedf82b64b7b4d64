"""Django settings. Everything that an operator can change is an `ASKDATA_*` variable; see docs/settings.md."""

from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
import environ
import platformdirs
import tzlocal
from django.http.request import split_domain_port
from django.templatetags.static import static
from django.utils.functional import lazy
from django.utils.translation import gettext_lazy

from askdata import environment
from askdata.accounts.oidc import config as oidc
from askdata.home import make_home, stored_secret

django_stubs_ext.monkeypatch()
env = environ.Env()
PACKAGE = Path(__file__).resolve().parent

ASKDATA_HOME = Path(env.str("ASKDATA_HOME", "") or platformdirs.user_data_dir("askdata")).expanduser().resolve()
ASKDATA_USER_RATE_LIMIT: int = environment.count("ASKDATA_USER_RATE_LIMIT", 120)
ASKDATA_THREADS: int = environment.count("ASKDATA_THREADS", 32, least=2)
ASKDATA_REDIS_URL: str = environment.url("ASKDATA_REDIS_URL", "redis", "rediss")
ASKDATA_LEASE_SECONDS: int = environment.count("ASKDATA_LEASE_SECONDS", 60, least=2)
ASKDATA_STATEMENT_SECONDS: int = environment.count("ASKDATA_STATEMENT_SECONDS", 30)
ASKDATA_TRACE_DAYS: int = environment.count("ASKDATA_TRACE_DAYS", 30, least=1)
ASKDATA_REPLAY_SAMPLE: int = environment.count("ASKDATA_REPLAY_SAMPLE", 50)
ASKDATA_OTLP_URL: str = environment.url("ASKDATA_OTLP_URL", "https", "http")
ASKDATA_LOG_FORMAT: str = environment.choice("ASKDATA_LOG_FORMAT", "text", "json")
ASKDATA_LOG_LEVEL: str = environment.choice("ASKDATA_LOG_LEVEL", "warning", "info")
ASKDATA_METRICS_TOKEN: str = environment.secret("ASKDATA_METRICS_TOKEN")
ASKDATA_PUBLIC_URL: str = environment.url("ASKDATA_PUBLIC_URL", "https", "http").rstrip("/")
ASKDATA_TRUSTED_PROXIES = environment.networks("ASKDATA_TRUSTED_PROXIES")
ASKDATA_MODEL_URL, ASKDATA_MODEL_KEY, ASKDATA_MODEL = environment.model()
ASKDATA_MODEL_TIMEOUT: int = environment.count("ASKDATA_MODEL_TIMEOUT", 60, least=1)
ASKDATA_MODEL_WAITS: int = environment.count("ASKDATA_MODEL_WAITS", 64, least=1)
ASKDATA_USER_MODEL_RATE_LIMIT: int = environment.count("ASKDATA_USER_MODEL_RATE_LIMIT", 120)
ASKDATA_USER_TOKEN_BUDGET: int = environment.count("ASKDATA_USER_TOKEN_BUDGET", 2_000_000)
ASKDATA_OIDC: oidc.Config | None = oidc.Config.from_environment()

DEBUG = False
make_home(ASKDATA_HOME)
SECRET_KEY = environment.secret("ASKDATA_SECRET_KEY") or stored_secret(ASKDATA_HOME, "secret_key")
# Apart from SECRET_KEY, so that ending all sessions does not lose the sources' credentials.
ASKDATA_ENCRYPTION_KEY = environment.secret("ASKDATA_ENCRYPTION_KEY") or stored_secret(ASKDATA_HOME, "encryption_key")
ALLOWED_HOSTS: list[str] = ["127.0.0.1", "localhost", "[::1]", *env.list("ASKDATA_ALLOWED_HOSTS", default=[])]
if ASKDATA_PUBLIC_URL:
    _public = urlsplit(ASKDATA_PUBLIC_URL)
    ALLOWED_HOSTS.append(split_domain_port(_public.netloc)[0])
    CSRF_TRUSTED_ORIGINS = [f"{_public.scheme}://{_public.netloc}"]
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _public.scheme == "https"
    # Only a trusted proxy can say that a request came by TLS. Without one, the redirect would never end.
    if _public.scheme == "https" and ASKDATA_TRUSTED_PROXIES:
        SECURE_SSL_REDIRECT, SECURE_SSL_HOST = True, _public.netloc
        SECURE_HSTS_SECONDS = environment.count("ASKDATA_HSTS_SECONDS", 365 * 24 * 3600)
        SECURE_HSTS_INCLUDE_SUBDOMAINS = True
        SILENCED_SYSTEM_CHECKS = ["security.W021"]  # browsers' preload list is for a whole domain's owner to join

INSTALLED_APPS = [
    "askdata",
    "evaluation",
    "agents",
    "metrics",
    "metadata",
    "unfold.apps.BasicAppConfig",
    "unfold.contrib.filters",
    "unfold.contrib.simple_history",
    "askdata.apps.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
    "simple_history",
    "rest_framework",
    "drf_spectacular",
    # With or without a provider, so that every install has the same tables.
    "allauth.account",
    "allauth.socialaccount",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "askdata.middleware.content_security_policy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "askdata.middleware.speak_the_request_language",
    "askdata.middleware.refuse_nul",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "simple_history.middleware.HistoryRequestMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
ROOT_URLCONF = "askdata.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # In a checkout the templates lie beside the packages; a wheel carries them inside this one.
        "DIRS": [] if (PACKAGE / "templates").is_dir() else [PACKAGE.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000  # a checklist of drafts has a box for each column
STATIC_URL = "static/"
WHITENOISE_USE_FINDERS = True  # straight from the installed packages, with no collect step

LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "chat"
SESSION_COOKIE_NAME = "askdata_session"  # cookies are shared by every port of a host
SOCIALACCOUNT_ADAPTER = "askdata.accounts.oidc.views.Adapter"
CSRF_FAILURE_VIEW = "askdata.error_pages.stale_form"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{check}Validator"}
    for check in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

EMBEDDED_DATABASE = {
    "ENGINE": "askdata.embedded",
    "NAME": ASKDATA_HOME / "askdata.sqlite3",
    "OPTIONS": {
        # With less than FULL, a power cut could bring back a revoked grant or token.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
    },
}
DATABASES = {"default": environment.postgresql("ASKDATA_DATABASE_URL") or EMBEDDED_DATABASE}
# Requests run on long-lived pool threads, so each thread can keep its connection.
DATABASES["default"].update(CONN_MAX_AGE=None, CONN_HEALTH_CHECKS=True)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# A socket reads no events while it answers, and one that lets an event expire is dropped from its group.
CHANNEL_LAYERS = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer", "CONFIG": {"expiry": 3600}}}
if ASKDATA_REDIS_URL:
    CHANNEL_LAYERS["default"]["BACKEND"] = "askdata.sharing.events.SharedLayer"
    CACHES = {"default": {"BACKEND": "askdata.sharing.cache.SharedCache", "LOCATION": ASKDATA_REDIS_URL}}

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文")]
TIME_ZONE = tzlocal.get_localzone_name() or "UTC"
USE_TZ = True

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "text": {"()": "askdata.logs.RedactingFormatter", "fmt": "%(asctime)s %(levelname)s %(name)s: %(message)s"},
        "json": {"()": "askdata.logs.JsonFormatter"},
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": ASKDATA_LOG_FORMAT}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "askdata.activity": {"level": ASKDATA_LOG_LEVEL.upper()},  # ours alone: libraries would quote URLs and bodies
        "django": {"level": "WARNING"},
        "django.request": {"level": "ERROR"},  # a refused request is not the operator's concern
        "sqlglot": {"level": "ERROR"},  # its warnings quote users' SQL
    },
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["askdata.api.authentication.BearerAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["askdata.api.wire.Renderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "askdata.api.wire.AlwaysJSON",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "askdata.api.errors.handle_exception",
}
SPECTACULAR_SETTINGS = {"TITLE": "AskData", "VERSION": "1", "OAS_VERSION": "3.1.0", "SERVE_INCLUDE_SCHEMA": False}

UNFOLD = {
    "SITE_TITLE": gettext_lazy("AskData"),
    "SITE_HEADER": gettext_lazy("AskData"),
    "SITE_ICON": lazy(static, str)("askdata/icon.svg"),
    "SITE_FAVICONS": [{"rel": "icon", "type": "image/svg+xml", "href": lazy(static, str)("askdata/icon.svg")}],
    "SHOW_LANGUAGES": True,
    "STYLES": [lazy(static, str)("askdata/owner.css")],
    "DASHBOARD_CALLBACK": "askdata.admin.home.home",
    "SIDEBAR": {"navigation": "askdata.admin.navigation.sidebar"},
    "COLORS": {
        "primary": {
            "50": "#f0fdfa",
            "100": "#ccfbf1",
            "200": "#99f6e4",
            "300": "#5eead4",
            "400": "#2dd4bf",
            "500": "#14a396",
            "600": "#0f766e",
            "700": "#115e59",
            "800": "#134e4a",
            "900": "#0b3b38",
            "950": "#042f2e",
        }
    },
}
