"""Django settings. Everything that an operator can change is an `ASKDATA_*` variable; see docs/settings.md."""

from pathlib import Path

import django_stubs_ext
import environ
import platformdirs
import tzlocal

from askdata.home import stored_secret

django_stubs_ext.monkeypatch()
env = environ.Env()
PACKAGE = Path(__file__).resolve().parent

ASKDATA_HOME = Path(env.str("ASKDATA_HOME", "") or platformdirs.user_data_dir("askdata")).expanduser().resolve()
ASKDATA_USER_RATE_LIMIT: int = env.int("ASKDATA_USER_RATE_LIMIT", 120)
ASKDATA_REDIS_URL: str = env.str("ASKDATA_REDIS_URL", "")

DEBUG = False
SECRET_KEY = stored_secret(ASKDATA_HOME, "secret_key")
# Apart from SECRET_KEY, so that ending all sessions does not lose the sources' credentials.
ASKDATA_ENCRYPTION_KEY = stored_secret(ASKDATA_HOME, "encryption_key")
ALLOWED_HOSTS: list[str] = env.list("ASKDATA_ALLOWED_HOSTS", default=["127.0.0.1", "localhost", "[::1]"])

INSTALLED_APPS = [
    "askdata",
    "evaluation",
    "agents",
    "metrics",
    "metadata",
    "unfold",
    "unfold.contrib.filters",
    "unfold.contrib.simple_history",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
    "simple_history",
    "rest_framework",
    "drf_spectacular",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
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
STATIC_URL = "static/"

EMBEDDED_DATABASE = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": ASKDATA_HOME / "askdata.sqlite3",
    "OPTIONS": {
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL",
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
    },
}
DATABASES = {"default": env.db("ASKDATA_DATABASE_URL") if env.str("ASKDATA_DATABASE_URL", "") else EMBEDDED_DATABASE}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文")]
TIME_ZONE = tzlocal.get_localzone_name() or "UTC"
USE_TZ = True
