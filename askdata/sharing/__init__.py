"""Django's cache and Channels' layer on Redis, each of which carries on within its process while Redis is down."""
