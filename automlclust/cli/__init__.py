"""The `automlclust` command."""

from automlclust.cli._main import main

__all__ = ["main"]
