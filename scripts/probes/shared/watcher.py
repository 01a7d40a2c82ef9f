"""Watches a Python test run for troth: what each test runs, and what the process loads and reads.

The files that it writes are described in lib/runners/shared/trace.ts.
"""

import contextlib
import json
import os
import re
import sys
import traceback
from importlib.machinery import EXTENSION_SUFFIXES

# Bound now, since a test may put mocks in their place.
from json import dumps
from os import fsdecode, getcwd, lstat, sep, write
from os.path import isabs, join, normpath
from stat import S_ISREG
from sys import _getframe
from time import monotonic

import troth_calls as calls
import troth_children as children
import troth_native as native

SCRATCH = os.environ.pop("TROTH_RUN")
with open(os.path.join(SCRATCH, "plan.json"), encoding="utf-8") as _plan:
    PLAN = json.load(_plan)

ROOTS = tuple(root + os.sep for root in PLAN["roots"])
PROBES = os.path.dirname(os.path.abspath(__file__)) + os.sep
# An interpreter may be installed inside the project.
FOREIGN = (PROBES, *(path + sep for path in (sys.prefix, sys.base_prefix) if not ROOTS[0].startswith(path + sep)))
INSTALLED = re.compile(r"[\\/](site-packages|dist-packages|__pycache__|\.hypothesis|\.git)([\\/]|$)")
# Importers and runners look for many files that no test cares about.
TOOLING = re.compile(
    r"^<frozen (importlib|zipimport)|[\\/](importlib[\\/]metadata|_pytest|pytest_bdd|behave)[\\/]"
    r"|[\\/](linecache|inspect|doctest)\.py$"
)
SPAWNS = {"subprocess.Popen", "os.system", "os.exec", "os.spawn", "os.posix_spawn", "os.fork", "os.forkpty"}
LISTINGS = {"os.listdir", "os.scandir"}
EVENTS = {"open", "exec", "code.__new__", "import", "os.mkdir", "sqlite3.connect", "ctypes.dlopen", *LISTINGS, *SPAWNS}
# Rewritten code tells for itself what it ran.
IS_TRIAL = bool(os.environ.get("TROTH_TRIAL"))

_seen = set()
_trace = None
_ran = {}
_since = 0
_current = None
_test = None
_is_over = False
_paths = {}
# For a library that keeps what it reads: it gets the file of a caller and the path, and says whether it has noted the read.
takes_read = None


def _in_project(path):
    return (path + sep).startswith(ROOTS) and not path.startswith(FOREIGN) and not INSTALLED.search(path)


def _absolute(path):
    try:
        path = fsdecode(path)
        return normpath(path if isabs(path) else join(getcwd(), path))
    except (TypeError, OSError):
        return ""  # A file descriptor, or a working folder that is gone.


def source_of(code):
    """The project file that holds some code, or an empty text."""
    name = code.co_filename
    if name not in _paths:
        path = "" if name.startswith("<") else _absolute(name)
        _paths[name] = path if _in_project(path) else ""
    return _paths[name]


def _write(**record):
    """At once, since a process may be killed."""
    if _trace is not None:
        with contextlib.suppress(OSError):
            write(_trace, (dumps({key: value for key, value in record.items() if value is not None}) + "\n").encode())


def note(kind, what, by=None, test=None):
    key = (kind, what, _current, by)
    if key not in _seen:
        _seen.add(key)
        _write(kind=kind, what=what, during=_current, by=by, test=test)


def note_for_all(kind, what):
    if (kind, what, None, None) not in _seen:
        _seen.add((kind, what, None, None))
        _write(kind=kind, what=what)


def note_module(module):
    path = _absolute(getattr(module, "__file__", None) or "")
    if module and path.endswith(".py") and _in_project(path):
        note("load", path)


def _saw(kind, what, is_content=False):
    """Notes an access on behalf of the nearer of the project and the tooling."""
    frame = _getframe(1)
    while frame and not source_of(frame.f_code):
        if TOOLING.search(frame.f_code.co_filename):
            if is_content:
                note("load", what)
            return
        if takes_read and kind == "read" and takes_read(frame.f_code.co_filename, what):
            return
        frame = frame.f_back
    note(kind, what, frame and source_of(frame.f_code), _test if kind == "child" else None)


def _saw_path(kind, given, suffix="", is_content=False):
    path = _absolute(given)
    if _in_project(path) and not _is_over:
        _saw(kind, join(path, suffix) if suffix else path, is_content)


def _saw_database(name):
    name = fsdecode(name)
    if name.startswith("file:"):
        from urllib.parse import unquote, urlsplit

        name = re.sub(r"^/(?=[A-Za-z]:)", "", unquote(urlsplit(name).path))
    if name not in ("", ":memory:"):
        _saw_path("read", name)


def _saw_command(arguments, folder):
    """A file that a command names may be a built one, which must not be stale."""
    with contextlib.suppress(TypeError, ValueError):
        for argument in arguments if isinstance(arguments, (list, tuple)) else [arguments]:
            for word in {fsdecode(argument), *fsdecode(argument).split()}:
                path = _absolute(join(fsdecode(folder or ""), word))
                with contextlib.suppress(OSError):
                    if _in_project(path) and S_ISREG(lstat(path).st_mode):
                        _saw("named", path)


def _lose_sight():
    """A test may take away what the watcher itself needs. That must fail no test, and what it used is then unknown."""
    _write(kind="unobserved", what="replaces a part of Python that troth watches it with", during=_current)


def _audit(event, args):
    if event in EVENTS:
        try:
            _saw_event(event, args)
        except Exception:
            _lose_sight()


def _saw_event(event, args):
    if event == "open":
        writes = args[2] & (os.O_TRUNC | os.O_EXCL)
        _saw_path("write" if writes else "read", args[0], is_content=not writes)
    elif event == "exec" and hasattr(args[0], "co_filename"):
        if source_of(args[0]):
            note("load", source_of(args[0]))
            calls.watch(args[0])
    elif event == "code.__new__" and isinstance(args[1], str) and _in_project(_absolute(args[1])):
        # A copy of a function's code tells of no call.
        note("text", _absolute(args[1]))
    elif event == "import" and args[1]:
        _saw_extension(args[0], args[1])
    elif event in LISTINGS:
        _saw_path("read", args[0] or ".", "*")
    elif event == "os.mkdir":
        _saw_path("write", args[0])
    elif event == "sqlite3.connect":
        with contextlib.suppress(TypeError, ValueError):
            _saw_database(args[0])
    elif event == "ctypes.dlopen" and args[0]:
        _saw("unobserved", "loads a C library")
    elif event in SPAWNS and not children.is_known():
        _saw("unobserved", "starts a child process")
        if event == "subprocess.Popen":
            _saw_command(args[1], args[2])


def _watch_question(name):
    """Asking whether a file exists raises no audit event."""
    real = getattr(os, name)

    class Stat:
        # Not a function, which would turn into a method where pathlib stores it on a class.
        __name__ = name

        def __call__(self, path, *more, **options):
            try:
                if options.get("dir_fd") is None:
                    _saw_path("read", path)
            except Exception:
                _lose_sight()
            return real(path, *more, **options)

    setattr(os, name, Stat())
    for abilities in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks, os.supports_effective_ids):
        if real in abilities:
            abilities.add(getattr(os, name))


def _called(path, number, module):
    if _test is not None:
        _ran.setdefault(path, set()).add(number)
    if module or _test is None:
        _write(kind="ran", what="", during=_current, by=module, functions={path: [number]})


def _watch_source_readers():
    """Once a traceback has read a file, `inspect` takes it from a cache."""
    import inspect

    find = inspect.findsource

    def findsource(subject):
        frame = _getframe(1)
        while frame and frame.f_globals.get("__name__") == "inspect":
            frame = frame.f_back
        is_for_a_stack = inspect.isframe(subject) or inspect.istraceback(subject)
        if not is_for_a_stack and not (frame and TOOLING.search(frame.f_code.co_filename)):
            with contextlib.suppress(TypeError):
                note("text", _absolute(inspect.getfile(subject)))
        return find(subject)

    inspect.findsource = findsource


def _open(name):
    global _trace
    _trace = os.open(os.path.join(SCRATCH, name), os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    _watch_question("stat")
    _watch_question("access")
    _watch_source_readers()
    children.follow(SCRATCH, PROBES, _saw, _saw_path)
    for module_name, module in list(sys.modules.items()):
        # A lazy module would load itself if it were asked in the usual way.
        path = object.__getattribute__(module, "__dict__").get("__file__") if isinstance(module, type(sys)) else None
        if isinstance(path, str) and path.endswith(tuple(EXTENSION_SUFFIXES)):
            _saw_extension(module_name, path)
    sys.addaudithook(_audit)
    calls.start(source_of, _called, _lose_sight)


def _hide():
    """The project may have modules of the same names as these."""
    for name in (__name__, calls.__name__, children.__name__, native.__name__):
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
    global _current, _test, _since
    note("test-file", file)
    _current, _test, _since = file, key, monotonic()
    _ran.clear()
    calls.forget()
    calls.await_check(file, key)
    for token in children.alive():
        note("child", token)


def end():
    global _current, _test
    functions = {path: sorted(numbers) for path, numbers in list(_ran.items())}
    seconds, checked = monotonic() - _since, calls.has_checked or None
    _write(kind="ran", what=_test, during=_current, functions=functions, seconds=seconds, hasChecked=checked)
    _current = _test = None
    calls.forget()


def work_for(file):
    """What happens between tests from now on, such as the set-up of a class, counts for this file. None is every file."""
    global _current
    if file != _current:
        _current = file
        calls.forget()


def has_run(path, number):
    """In the test that is running, or the last one."""
    return number in _ran.get(path, ())


untraced = calls.paused


@contextlib.contextmanager
def shared():
    """For work whose result later test files get too, so that what it reads counts for them as well."""
    global _current, _test
    before, (_current, _test) = (_current, _test), (None, None)
    calls.forget()
    try:
        yield
    finally:
        _current, _test = before
        calls.forget()


def failed_to_load(error):
    """The report for code that every test file needs and that raised. There is none if a package is not installed."""
    if isinstance(error, ModuleNotFoundError) and "." not in (error.name or ""):
        return []
    message = "".join(traceback.format_exception_only(type(error), error))
    return [{"file": file, "titles": [], "outcome": "failed", "message": message} for file in PLAN["files"]]


def _saw_extension(name, path):
    """A module is loaded once, so it counts for every test file."""
    if _in_project(path):
        _write(kind="load", what=path)
    if native.COMPILING.match(name):
        _write(kind="text", what="")
    if native.may_open_files(name, path):
        _write(kind="unobserved", what="loads a C extension")


def finish():
    global _is_over
    _is_over = True
    if IS_TRIAL:
        return
    for why in native.hidden_opens({what for kind, what, _, _ in list(_seen) if kind in ("load", "read")}):
        note("unobserved", why)
    for folder in sys.path:
        if str(folder).endswith(("site-packages", "dist-packages")):
            note("packages", os.path.realpath(folder))
