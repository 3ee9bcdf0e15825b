"""Writing a file so that it is either complete or untouched."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a temporary path to write to, which replaces `path` if the block succeeds.

    A new file gets the usual permissions, and a replaced one keeps its own. A symbolic link is
    written through, and so is a device or a pipe, which cannot be replaced.
    """
    target = Path(path).expanduser()
    if target.is_dir():
        raise IsADirectoryError(f"Cannot write {path}: it is a folder.")
    if target.exists() and not target.is_file():
        yield target
        return
    target = target.resolve()
    # Beside the target, because a rename is atomic only within one file system.
    temporary = target.with_name(f".{uuid.uuid4().hex}{target.suffix}")
    try:
        with temporary.open("xb") as handle:
            if target.exists():
                shutil.copymode(target, temporary)
            yield temporary
            os.fsync(handle.fileno())
        temporary.replace(target)
    except OSError as error:
        if error.errno is None:
            raise
        # The system's error names the temporary file, or none.
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        with suppress(OSError):  # It is gone already, or could not be made.
            temporary.unlink()
