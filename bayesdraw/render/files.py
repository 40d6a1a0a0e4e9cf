"""Where output goes. A file is replaced only once all of it has been written."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from ..errors import InputError, Place


@contextmanager
def destination(path: str | None) -> Iterator[BinaryIO]:
    """Standard output, or this file."""
    if path is None or path == "-":
        yield sys.stdout.buffer
        return
    try:
        with _replacing(path) as file:
            yield file
    except BrokenPipeError:
        raise
    except (OSError, ValueError) as error:
        if isinstance(error, ValueError) and "\0" not in path:
            raise
        raise InputError(f"cannot write it: {getattr(error, 'strerror', error)}", place=Place(path)) from None


def _is_stream(path: str) -> bool:
    """A device, a pipe, or a file that the shell has opened for us, as with /dev/stdout. It is never replaced."""
    with suppress(OSError):
        if any(os.path.samestat(os.stat(path), os.fstat(descriptor)) for descriptor in (1, 2)):
            return True
    return not os.path.isfile(path) or os.path.realpath(os.path.dirname(path)) == os.path.realpath("/dev/fd")


@contextmanager
def _replacing(path: str) -> Iterator[BinaryIO]:
    if os.path.exists(path) and (_is_stream(path) or not os.access(path, os.W_OK)):
        with open(path, "ab") as file:  # for a folder or a locked file, this gives the error
            yield file
        return
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".bayesdraw-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            if os.path.exists(target):
                shutil.copymode(target, draft)
            yield file
        os.replace(draft, target)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft)


def write_chunks(chunks: Iterable[bytes], file: BinaryIO) -> None:
    for chunk in chunks:
        rest = memoryview(chunk)
        while rest:  # an unbuffered stream may take only a part
            rest = rest[file.write(rest) :]
        file.flush()
