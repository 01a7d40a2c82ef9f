"""Writes the trace of one Python process, as lib/runners/shared/trace.ts describes it, and knows the project's paths."""

import contextlib
import json
import os
import re
import sys

# Bound now, since a test may put mocks in their place.
from json import dumps
from os import fsdecode, getcwd, sep, write
from os.path import isabs, join, normpath

SCRATCH = os.environ.pop("TROTH_RUN")
with open(os.path.join(SCRATCH, "plan.json"), encoding="utf-8") as _plan:
    PLAN = json.load(_plan)

ROOTS = tuple(root + os.sep for root in PLAN["roots"])
PROBES = os.path.dirname(os.path.abspath(__file__)) + os.sep
# An interpreter may be installed inside the project.
FOREIGN = (PROBES, *(path + sep for path in (sys.prefix, sys.base_prefix) if not ROOTS[0].startswith(path + sep)))
INSTALLED = re.compile(r"[\\/](site-packages|dist-packages|__pycache__|\.hypothesis|\.git)([\\/]|$)")

seen = set()
# The file and the key of the test that is running.
during = test = None
_trace = None
_paths = {}


def in_project(path):
    return (path + sep).startswith(ROOTS) and not path.startswith(FOREIGN) and not INSTALLED.search(path)


def absolute(path):
    try:
        path = fsdecode(path)
        return normpath(path if isabs(path) else join(getcwd(), path))
    except (TypeError, OSError):
        return ""  # A file descriptor, or a working folder that is gone.


def source_of(code):
    """The project file that holds some code, or an empty text."""
    name = code.co_filename
    if name not in _paths:
        path = "" if name.startswith("<") else absolute(name)
        _paths[name] = path if in_project(path) else ""
    return _paths[name]


def record(**fields):
    """At once, since a process may be killed."""
    if _trace is not None:
        with contextlib.suppress(OSError):
            write(_trace, (dumps({key: value for key, value in fields.items() if value is not None}) + "\n").encode())


def note(kind, what, by=None, test=None):
    key = (kind, what, during, by)
    if key not in seen:
        seen.add(key)
        record(kind=kind, what=what, during=during, by=by, test=test)


def note_for_all(kind, what):
    if (kind, what, None, None) not in seen:
        seen.add((kind, what, None, None))
        record(kind=kind, what=what)


def lose_sight():
    """A test may take away what the watcher itself needs. That must fail no test, and what it used is then unknown."""
    record(kind="unobserved", what="replaces a part of Python that troth watches it with", during=during)


def start(name):
    global _trace
    _trace = os.open(join(SCRATCH, name), os.O_WRONLY | os.O_CREAT | os.O_APPEND)
