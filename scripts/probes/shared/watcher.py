"""What the probes of Python's runners call: it joins the trace, the reads and the calls, and says which test is running."""

import contextlib
import os
import sys
import traceback

# Bound now, since a test may put a mock in its place.
from time import monotonic

import troth_calls as calls
import troth_children as children
import troth_reads as reads
import troth_trace as trace
from troth_trace import PLAN, ROOTS, SCRATCH, note, note_for_all, source_of

__all__ = ["PLAN", "ROOTS", "SCRATCH", "note", "note_for_all", "source_of"]

# Rewritten code tells for itself what it ran.
IS_TRIAL = bool(os.environ.get("TROTH_TRIAL"))

_ran = {}
_since = 0


def note_module(module):
    path = trace.absolute(getattr(module, "__file__", None) or "")
    if module and path.endswith(".py") and trace.in_project(path):
        note("load", path)


def _called(path, number, module):
    if trace.test is not None:
        _ran.setdefault(path, set()).add(number)
    if module or trace.test is None:
        trace.record(kind="ran", what="", during=trace.during, by=module, functions={path: [number]})


def _open(name):
    trace.start(name)
    reads.start()
    calls.start(source_of, _called, trace.lose_sight)


def _hide():
    """The project may have modules of the same names as these."""
    for name in (__name__, calls.__name__, children.__name__, reads.__name__, reads.native.__name__, trace.__name__):
        del sys.modules[name]


def start():
    """Call this once the runner is imported, and before any code of the project is."""
    sys.path[0] = os.getcwd()
    _hide()
    if not IS_TRIAL:
        calls.read_checks(PLAN["files"])
        _open("trace-python.jsonl")


def start_child(token):
    import atexit

    _hide()
    _open(f"trace-child-{token}.jsonl")
    note("child-of", token)
    atexit.register(finish)


def begin(file, key):
    global _since
    note("test-file", file)
    trace.during, trace.test, _since = file, key, monotonic()
    _ran.clear()
    calls.forget()
    calls.await_check(file, key)
    for token in children.alive():
        note("child", token)


def end():
    functions = {path: sorted(numbers) for path, numbers in list(_ran.items())}
    seconds, checked = monotonic() - _since, calls.has_checked or None
    trace.record(kind="ran", what=trace.test, during=trace.during, functions=functions, seconds=seconds, hasChecked=checked)
    trace.during = trace.test = None
    calls.forget()


def work_for(file):
    """What happens between tests from now on, such as the set-up of a class, counts for this file. None is every file."""
    if file != trace.during:
        trace.during = file
        calls.forget()


def has_run(path, number):
    """In the test that is running, or the last one."""
    return number in _ran.get(path, ())


untraced = calls.paused


@contextlib.contextmanager
def shared():
    """For work whose result later test files get too, so that what it reads counts for them as well."""
    before, (trace.during, trace.test) = (trace.during, trace.test), (None, None)
    calls.forget()
    try:
        yield
    finally:
        trace.during, trace.test = before
        calls.forget()


def failed_to_load(error):
    """The report for code that every test file needs and that raised. There is none if a package is not installed."""
    if isinstance(error, ModuleNotFoundError) and "." not in (error.name or ""):
        return []
    message = "".join(traceback.format_exception_only(type(error), error))
    return [{"file": file, "titles": [], "outcome": "failed", "message": message} for file in PLAN["files"]]


def finish():
    if not IS_TRIAL:
        reads.finish()
