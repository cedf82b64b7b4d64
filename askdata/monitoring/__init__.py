"""What an operator's tools read: readiness, a line for each request, and Prometheus metrics."""
