"""Ending a thread that runs somebody else's code."""

import ctypes
import threading


class Abandoned(BaseException):
    """Raised inside a thread to end it."""


def interrupt(thread: threading.Thread) -> None:
    """Python cannot kill a thread. This raises in it as soon as it next runs Python code."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(
        ctypes.c_ulong(thread.ident or 0), ctypes.py_object(Abandoned)
    )
