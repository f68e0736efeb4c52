"""Spare the commands that analyse source the cost of Python's garbage collector."""

import gc

import click


def pause_collector() -> None:
    """Look for no cycles while the command runs, nor later among what it made.

    The analysis makes none, and looking among its many objects takes a tenth of its time.
    """
    gc.disable()
    click.get_current_context().call_on_close(_resume)


def _resume() -> None:
    gc.freeze()
    gc.enable()
