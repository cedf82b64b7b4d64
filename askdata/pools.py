"""The bounded pool that questions and queries run in, from the chat and the API alike."""

from concurrent.futures import ThreadPoolExecutor

from django.conf import settings

turn_pool = ThreadPoolExecutor(settings.ASKDATA_THREADS, thread_name_prefix="turn")
