"""Entry point of the `askdata` command."""

import ast
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

COMMANDS = Path(__file__).parent / "management" / "commands"
INTERRUPTED = 130


def main() -> None:
    arguments = sys.argv[1:]
    if arguments in ([], ["help"], ["--help"], ["-h"]):
        print(usage())
    elif arguments in (["version"], ["--version"]):
        print(version("askdata"))
    else:
        run(arguments)


def usage() -> str:
    commands = [f"  {path.stem:<20} {_summary(path)}" for path in sorted(COMMANDS.glob("[a-z]*.py"))]
    return "\n".join(
        [
            "Usage: askdata COMMAND [OPTIONS]",
            "",
            *commands,
            "",
            "`askdata COMMAND --help` lists a command's options.",
            "Django's own commands work too; `askdata help --commands` lists them.",
        ]
    )


def run(arguments: list[str]) -> None:
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line
    from django.db import DatabaseError

    from askdata import footprint

    # Not `setdefault`: another Django project's settings may be exported in the same shell.
    os.environ["DJANGO_SETTINGS_MODULE"] = "askdata.settings"
    try:
        with _loading_code():
            django.setup()
        footprint.share_heaps()
        footprint.leave_out_extras()
        execute_from_command_line(["askdata", *arguments])
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except DatabaseError as error:
        cause = str(error).partition("\n")[0]
        sys.exit(f"AskData cannot use its own database (see ASKDATA_HOME and ASKDATA_DATABASE_URL): {cause}")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


@contextmanager
def _loading_code() -> Iterator[None]:
    """Imports make many objects and little garbage. Collecting among them, now or at exit, only costs time."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _summary(command: Path) -> str:
    """The first sentence of a command's `help`, read without importing it, and so without starting Django."""
    for node in ast.walk(ast.parse(command.read_bytes())):
        match node:
            case ast.Assign(targets=[ast.Name(id="help")], value=ast.Constant(value=str(text))):
                return text.partition(". ")[0].rstrip(".")
    return ""
