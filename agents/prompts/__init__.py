"""Prompts and skills. A release holds those that someone edited; the rest are the files in `shipped/`."""

from agents.prompts.texts import prompt_version, render, skills_of

__all__ = ["prompt_version", "render", "skills_of"]
