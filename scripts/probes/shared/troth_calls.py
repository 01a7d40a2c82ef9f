"""Tells which of the project's functions are called. Each is told once, until `forget` is called."""

import contextlib
import re
import sys
import threading

# Bound now, since a test may put mocks in their place.
from sys import _getframe, gettrace, settrace
from threading import current_thread, main_thread
from types import CodeType

MONITORING = getattr(sys, "monitoring", None)
TOOL = 4
STARTS = MONITORING and MONITORING.events.PY_START | MONITORING.events.PY_RESUME
# A line that starts with a check cannot run without it.
CHECK = re.compile(rb"\s*(assert\b|(with )?(self\.assert|pytest\.raises))")

_source_of = _listener = _lose_sight = None
_told = {}
_foreign = set()
_may_be_loading = False
# Where a script of the project starts the runner, the frame below which all is that script's and no test's.
floor = None
_check_lines = {}
_test_file, _test_names = None, ()
# From Python 3.12 on, whether the running test has reached a check in its own function.
has_checked = False


def _loading(frame):
    """The project module whose top level is running, if any is."""
    global _may_be_loading
    while frame and frame is not floor and _may_be_loading:
        code = frame.f_code
        if code.co_name == "<module>" and _source_of(code):
            return _source_of(code)
        frame = frame.f_back
    if current_thread() is main_thread():
        _may_be_loading = False
    return None


def number_of(code):
    return 0 if code.co_name == "<module>" else code.co_firstlineno


def _tell(code, frame):
    _told[id(code)] = code
    try:
        _listener(_source_of(code), number_of(code), _loading(frame))
    except Exception:
        _lose_sight()


def _started(code, _offset):
    is_test = code.co_name in _test_names and _source_of(code) == _test_file
    MONITORING.set_local_events(TOOL, code, MONITORING.events.LINE if is_test else 0)
    _tell(code, _getframe(1))


def _reached(code, line):
    global has_checked
    if line not in _check_lines.get(_test_file, ()):
        return MONITORING.DISABLE
    has_checked = True
    MONITORING.set_local_events(TOOL, code, 0)
    return None


def await_check(file, key):
    global has_checked, _test_file, _test_names
    has_checked, _test_file, _test_names = False, file, re.split(r"\W", key.partition("[")[0])[-1:]


def _traced(frame, _event, _arg):
    # This runs for every call, and reading `f_code` would run the audit hook too.
    module = frame.f_globals.get("__file__")
    if module not in _foreign:
        code = frame.f_code
        if not _source_of(code):
            if module == code.co_filename:
                _foreign.add(module)
        elif id(code) not in _told:
            _tell(code, frame)


def watch(code):
    """For a module of the project that is about to run. Only its code is watched, so all other code keeps its speed."""
    global _may_be_loading
    _may_be_loading = True
    forget()
    found = [code] if MONITORING else []
    for each in found:
        MONITORING.set_local_events(TOOL, each, STARTS)
        found += [inner for inner in each.co_consts if isinstance(inner, CodeType)]


def forget():
    while _told:
        code = _told.popitem()[1]
        if MONITORING:
            MONITORING.set_local_events(TOOL, code, STARTS)
    # A debugger or a coverage tool may have taken the place of the trace function, and left it empty.
    if _listener and not MONITORING and gettrace() is None:
        settrace(_traced)


@contextlib.contextmanager
def paused():
    """Before Python 3.12, watching calls halves the speed of all code, so the runner's own work goes unwatched."""
    is_on = gettrace() is _traced
    if is_on:
        settrace(None)
    try:
        yield
    finally:
        if is_on:
            settrace(_traced)


def read_checks(test_files):
    """Call this before reads are watched."""
    for path in test_files if MONITORING else ():
        with contextlib.suppress(OSError), open(path, "rb") as file:
            _check_lines[path] = {at for at, line in enumerate(file.read().splitlines(), 1) if CHECK.match(line)}


def start(source_of, listener, lose_sight):
    global _source_of, _listener, _lose_sight
    _source_of, _listener, _lose_sight = source_of, listener, lose_sight
    if MONITORING:
        MONITORING.use_tool_id(TOOL, "troth")
        for event in (MONITORING.events.PY_START, MONITORING.events.PY_RESUME):
            MONITORING.register_callback(TOOL, event, _started)
        MONITORING.register_callback(TOOL, MONITORING.events.LINE, _reached)
    else:
        threading.settrace(_traced)
        settrace(_traced)
