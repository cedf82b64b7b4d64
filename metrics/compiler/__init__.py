"""Turns a MetricQuery into SQL: request -> calculations -> timings -> plan -> sqlglot tree.

`compiling.compile_request` is the way in, and `engines` holds all that differs by engine.
"""
