"""Sees what a Python process loads, reads and starts."""

import contextlib
import os
import re
import sys
from importlib.machinery import EXTENSION_SUFFIXES

# Bound now, since a test may put mocks in their place.
from os import fsdecode, lstat
from os.path import join
from stat import S_ISREG
from sys import _getframe

import troth_calls as calls
import troth_children as children
import troth_native as native
import troth_trace as trace
from troth_trace import absolute, in_project, lose_sight, note, record, source_of

# Importers and runners look for many files that no test cares about.
TOOLING = re.compile(
    r"^<frozen (importlib|zipimport)|[\\/](importlib[\\/]metadata|_pytest|pytest_bdd|behave)[\\/]"
    r"|[\\/](linecache|inspect|doctest)\.py$"
)
SPAWNS = {"subprocess.Popen", "os.system", "os.exec", "os.spawn", "os.posix_spawn", "os.fork", "os.forkpty"}
LISTINGS = {"os.listdir", "os.scandir"}
EVENTS = {"open", "exec", "code.__new__", "import", "os.mkdir", "sqlite3.connect", "ctypes.dlopen", *LISTINGS, *SPAWNS}

_is_over = False
# For a library that keeps what it reads: it gets the file of a caller and the path, and says whether it has noted the read.
takes_read = None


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
    note(kind, what, frame and source_of(frame.f_code), trace.test if kind == "child" else None)


def _saw_path(kind, given, suffix="", is_content=False):
    path = absolute(given)
    if in_project(path) and not _is_over:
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
                path = absolute(join(fsdecode(folder or ""), word))
                with contextlib.suppress(OSError):
                    if in_project(path) and S_ISREG(lstat(path).st_mode):
                        _saw("named", path)


def _saw_extension(name, path):
    """A module is loaded once, so it counts for every test file."""
    if in_project(path):
        record(kind="load", what=path)
    if native.COMPILING.match(name):
        record(kind="text", what="")
    if native.may_open_files(name, path):
        record(kind="unobserved", what="loads a C extension")


def _audit(event, args):
    if event in EVENTS:
        try:
            _saw_event(event, args)
        except Exception:
            lose_sight()


def _saw_event(event, args):
    if event == "open":
        writes = args[2] & (os.O_TRUNC | os.O_EXCL)
        _saw_path("write" if writes else "read", args[0], is_content=not writes)
    elif event == "exec" and hasattr(args[0], "co_filename"):
        if source_of(args[0]):
            note("load", source_of(args[0]))
            calls.watch(args[0])
    elif event == "code.__new__" and isinstance(args[1], str) and in_project(absolute(args[1])):
        # A copy of a function's code tells of no call.
        note("text", absolute(args[1]))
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
                lose_sight()
            return real(path, *more, **options)

    setattr(os, name, Stat())
    for abilities in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks, os.supports_effective_ids):
        if real in abilities:
            abilities.add(getattr(os, name))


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
                note("text", absolute(inspect.getfile(subject)))
        return find(subject)

    inspect.findsource = findsource


def start():
    _watch_question("stat")
    _watch_question("access")
    _watch_source_readers()
    children.follow(trace.SCRATCH, trace.PROBES, _saw, _saw_path)
    for module_name, module in list(sys.modules.items()):
        # A lazy module would load itself if it were asked in the usual way.
        path = object.__getattribute__(module, "__dict__").get("__file__") if isinstance(module, type(sys)) else None
        if isinstance(path, str) and path.endswith(tuple(EXTENSION_SUFFIXES)):
            _saw_extension(module_name, path)
    sys.addaudithook(_audit)


def finish():
    global _is_over
    _is_over = True
    for why in native.hidden_opens({what for kind, what, _, _ in list(trace.seen) if kind in ("load", "read")}):
        note("unobserved", why)
    for folder in sys.path:
        if str(folder).endswith(("site-packages", "dist-packages")):
            note("packages", os.path.realpath(folder))
