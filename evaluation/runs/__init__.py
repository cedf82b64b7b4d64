"""Runs of the golden cases on a release, and their scores."""
