"""The `bayesdraw` command."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from ..errors import BayesdrawError, CallError
from .commands import check, list_, plan, prob, run, show, step, study
from .endings import Signalled, discard, reader_has_gone, unwind_on_signals
from .stderr import say


@contextmanager
def _exit_statuses() -> Iterator[None]:
    try:
        yield
        sys.stdout.flush()
    except KeyboardInterrupt as end:
        _abandon_output(end.status if isinstance(end, Signalled) else 130)
    except BayesdrawError as error:
        say(str(error))
        sys.exit(2 if isinstance(error, CallError) else 1)
    except OSError as error:
        if reader_has_gone(error, sys.stdout):
            _abandon_output(0)
        say(f"cannot write the output: {error.strerror}")
        _abandon_output(1)
    except MemoryError:
        say("there is not enough memory for this. Try fewer hypotheses, or leave out --exact.")
        sys.exit(1)


def _abandon_output(status: int) -> None:
    discard(sys.stdout)
    sys.exit(status)


class _Group(click.Group):
    def make_context(self, *args: Any, **extra: Any) -> click.Context:
        with _exit_statuses():
            return super().make_context(*args, **extra)

    def invoke(self, ctx: click.Context) -> Any:
        with _exit_statuses():
            return super().invoke(ctx)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=_Group,
    commands=[run, step, prob, study, plan, list_, show, check],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="bayesdraw", prog_name="bayesdraw", message="%(prog)s %(version)s")
def cli() -> None:
    """Bayes' rule, one draw at a time.

    \b
    Examples:
      bayesdraw run urn.yaml --draws 200           simulate, with a table after each draw
      bayesdraw run urn.yaml --observe green,red   weigh real draws
      bayesdraw step                               draw by draw, at a prompt
      bayesdraw show urn > mine.yaml               start a scenario of your own
    """


def _prepare_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # it was closed
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    # Windows would write a file or a pipe in a code page, which lacks the letters of most languages.
    if sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors=stream.errors)


def main() -> None:
    os.environ["MPLBACKEND"] = "agg"  # plots only go to files, and a notebook's backend may not be installed here
    unwind_on_signals()
    _prepare_streams()
    # Windows' shells leave * to the program. It means files in `check *.yaml`, but not in `--observe H*3`.
    cli(prog_name="bayesdraw", windows_expand_args=sys.argv[1:2] == ["check"])
