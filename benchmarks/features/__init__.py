"""Each feature through each door that offers it."""
