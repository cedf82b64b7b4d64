"""Rung 3: a model fills in the typed request, and code holds it against what the reader recognised.

menu -> the model's `Plan` -> `MetricQuery` -> its pieces -> each word has a piece, and each piece has a word
"""
