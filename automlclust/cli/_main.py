"""Run a command, and turn any failure into one line."""

import io
import sys
from collections.abc import Sequence

from automlclust.cli._arguments import parse

_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command with these arguments, by default the process's. Return the exit status."""
    options = parse(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A name that the terminal cannot show.
    try:
        from automlclust.cli import _commands  # Slow, so not before --help has had its turn.

        (_commands.predict if options.model else _commands.fit)(options)
    except KeyboardInterrupt:
        print("automlclust: interrupted", file=sys.stderr)
        return _INTERRUPTED
    except Exception as error:
        if options.traceback:
            raise
        print("automlclust: error:", *_message(error).split(), file=sys.stderr)
        return 1
    return 0


def _message(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    if isinstance(error, ValueError | TypeError | OSError | ImportError):
        return str(error)
    return f"{type(error).__name__}: {error} (--traceback shows where)"
