"""Approved queries, which answer on rung 2, and what is learned from exploratory answers."""

from agents.approved.answering import answer_match, sql_of
from agents.approved.learning import learn_template
from agents.approved.lessons import learn_lesson, lessons_for
from agents.approved.matching import match, without

__all__ = ["answer_match", "learn_lesson", "learn_template", "lessons_for", "match", "sql_of", "without"]
