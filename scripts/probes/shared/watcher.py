"""Watches a Python test run for troth: what each test runs, and what the process loads and reads.

The files that it writes are described in lib/runners/shared/trace.ts.
"""

import contextlib
import json
import os
import re
import sys
import threading
import traceback
from importlib.machinery import EXTENSION_SUFFIXES

# Bound now, since a test may put mocks in their place.
from os import fsdecode, getcwd, lstat, sep
from os.path import isabs, join, normpath
from stat import S_ISREG

SCRATCH = os.environ.pop("TROTH_RUN")
with open(os.path.join(SCRATCH, "plan.json"), encoding="utf-8") as _plan:
    PLAN = json.load(_plan)

ROOTS = tuple(root + os.sep for root in PLAN["roots"])
PROBES = os.path.dirname(os.path.abspath(__file__)) + os.sep
# An interpreter may be installed inside the project.
FOREIGN = (PROBES, *(path + sep for path in (sys.prefix, sys.base_prefix) if not ROOTS[0].startswith(path + sep)))
INSTALLED = re.compile(r"[\\/](site-packages|dist-packages|__pycache__|\.git)([\\/]|$)")
# Importers and runners look for many files that no test cares about.
TOOLING = re.compile(
    r"^<frozen (importlib|zipimport)|[\\/](importlib[\\/]metadata|_pytest|pytest_bdd|behave)[\\/]"
    r"|[\\/](linecache|inspect)\.py$"
)
SPAWNS = {"subprocess.Popen", "os.system", "os.exec", "os.spawn", "os.posix_spawn", "os.fork", "os.forkpty"}
LISTINGS = {"os.listdir", "os.scandir"}
# Extension modules that open no file by themselves. Of the standard library's, only these others do.
SEALED = re.compile(
    r"(markupsafe|pydantic|pydantic_core|yaml|greenlet|coverage|charset_normalizer|chardet|tomli|wrapt|simplejson|orjson"
    r"|ujson|msgpack|regex|rpds|sqlalchemy|multidict|yarl|frozenlist|propcache|aiohttp|numpy|\w+__mypyc)(\.|$)"
)
OPENING = ("_dbm", "_gdbm", "_tkinter")
# Calls by which a standard module opens a file in C. They show only in the text that makes them.
HIDDEN_OPENS = (
    ("_sqlite3", rb"(?i)\battach\s+(database\b|[\\'\"?:{%])", "attaches a database to SQLite"),
    ("_ssl", rb"\bload_(cert_chain|verify_locations)\(|\bcafile\s*=", "has OpenSSL read a certificate"),
)
# Rewritten code tells for itself what it ran.
IS_TRIAL = bool(os.environ.get("TROTH_TRIAL"))
MONITORING = getattr(sys, "monitoring", None)
MONITORING_TOOL = 4

_sightings = {}
_ran = set()
_entered_modules = set()
_current = None
_is_over = False
_paths = {}


def _in_project(path):
    return (path + sep).startswith(ROOTS) and not path.startswith(FOREIGN) and not INSTALLED.search(path)


def _absolute(path):
    try:
        path = fsdecode(path)
        return normpath(path if isabs(path) else join(getcwd(), path))
    except (TypeError, OSError):
        return ""  # A file descriptor, or a working folder that is gone.


def _source_of(code):
    """The project file that holds some code, or an empty text."""
    name = code.co_filename
    if name not in _paths:
        path = "" if name.startswith("<") else _absolute(name)
        _paths[name] = path if _in_project(path) else ""
    return _paths[name]


def note(kind, what, by=None):
    _sightings[(kind, what, _current, by)] = None


def _saw(kind, what, is_content=False):
    """Notes an access on behalf of the nearer of the project and the tooling."""
    frame = sys._getframe(1)
    while frame and not _source_of(frame.f_code):
        if TOOLING.search(frame.f_code.co_filename):
            if is_content:
                note("load", what)
            return
        frame = frame.f_back
    note(kind, what, frame and _source_of(frame.f_code))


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


def _audit(event, args):
    if event == "open":
        writes = args[2] & (os.O_TRUNC | os.O_EXCL)
        _saw_path("write" if writes else "read", args[0], is_content=not writes)
    elif event == "exec" and hasattr(args[0], "co_filename"):
        _entered(args[0])
    elif event in LISTINGS:
        _saw_path("read", args[0] or ".", "*")
    elif event == "os.mkdir":
        _saw_path("write", args[0])
    elif event == "sqlite3.connect":
        with contextlib.suppress(TypeError, ValueError):
            _saw_database(args[0])
    elif event == "ctypes.dlopen" and args[0]:
        _saw("unobserved", "loads a C library")
    elif event in SPAWNS:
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
            if options.get("dir_fd") is None:
                _saw_path("read", path)
            return real(path, *more, **options)

    setattr(os, name, Stat())
    for abilities in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks, os.supports_effective_ids):
        if real in abilities:
            abilities.add(getattr(os, name))


def _entered(code):
    path = _source_of(code)
    if path:
        _ran.add(path)
        if code.co_name == "<module>":
            note("load", path)


def _traced(frame, _event, _arg):
    # This runs for every call, and reading `f_code` would run the audit hook too.
    module = frame.f_globals.get("__file__")
    if module not in _entered_modules:
        _entered(frame.f_code)
        if module == frame.f_code.co_filename:
            _entered_modules.add(module)


def _trace(is_on):
    """Before Python 3.12, watching calls halves the speed of all code, so it is on only while a test runs."""
    if IS_TRIAL:
        return
    if not MONITORING:
        sys.settrace(_traced if is_on else None)


def _watch_calls():
    if not MONITORING:
        threading.settrace(_traced)
        return

    def started(code, _offset):
        _entered(code)
        return MONITORING.DISABLE

    MONITORING.use_tool_id(MONITORING_TOOL, "troth")
    MONITORING.register_callback(MONITORING_TOOL, MONITORING.events.PY_START, started)
    MONITORING.set_events(MONITORING_TOOL, MONITORING.events.PY_START)


def start():
    """Call this once the runner is imported, and before any code of the project is."""
    sys.path[0] = os.getcwd()
    # The project may have a module of the same name as this one.
    del sys.modules[__name__]
    if IS_TRIAL:
        return
    _watch_question("stat")
    _watch_question("access")
    sys.addaudithook(_audit)
    _watch_calls()


def begin(file):
    global _current
    note("test-file", file)
    _current = file
    _ran.clear()
    _entered_modules.clear()
    if MONITORING:
        MONITORING.restart_events()
    _trace(True)


def end(key):
    global _current
    _trace(False)
    _sightings[("ran", key, _current, None)] = sorted(_ran)
    _current = None


@contextlib.contextmanager
def untraced():
    """For the runner's own work in the middle of a test."""
    _trace(False)
    try:
        yield
    finally:
        _trace(_current is not None)


@contextlib.contextmanager
def shared():
    """For work whose result later test files get too, so that what it reads counts for them as well."""
    global _current
    file, _current = _current, None
    try:
        yield
    finally:
        _current = file


def failed_to_load(error):
    """The report for code that every test file needs and that raised. There is none if a package is not installed."""
    if isinstance(error, ModuleNotFoundError) and "." not in (error.name or ""):
        return []
    message = "".join(traceback.format_exception_only(type(error), error))
    return [{"file": file, "titles": [], "outcome": "failed", "message": message} for file in PLAN["files"]]


def _write_lines(name, records):
    with open(os.path.join(SCRATCH, name), "w", encoding="utf-8") as out:
        for record in records:
            out.write(json.dumps({key: value for key, value in record.items() if value is not None}) + "\n")


def _note_native_code():
    """What C code opens raises no audit event."""
    standard = getattr(sys, "stdlib_module_names", ())
    for name, module in list(sys.modules.items()):
        # A lazy module would load itself if it were asked in the usual way.
        path = object.__getattribute__(module, "__dict__").get("__file__") if isinstance(module, type(sys)) else None
        is_extension = isinstance(path, str) and path.endswith(tuple(EXTENSION_SUFFIXES))
        if is_extension and _in_project(path):
            note("load", path)
        is_foreign = is_extension and name not in standard and "lib-dynload" not in path and not SEALED.match(name)
        if is_foreign or name in OPENING:
            note("unobserved", "loads a C extension")
    used = {what for kind, what, _, _ in list(_sightings) if kind in ("load", "read") and what.endswith((".py", ".sql"))}
    possible = [(call, why) for module, call, why in HIDDEN_OPENS if module in sys.modules]
    for path in used if possible else ():
        with contextlib.suppress(OSError), open(path, "rb") as source:
            text = source.read()
            for call, why in possible:
                if re.search(call, text):
                    note("unobserved", why)


def finish():
    global _is_over
    _is_over = True
    if IS_TRIAL:
        return
    _note_native_code()
    for folder in sys.path:
        if str(folder).endswith(("site-packages", "dist-packages")):
            note("packages", os.path.realpath(folder))
    fields = ("kind", "what", "during", "by")
    _write_lines("trace-python.jsonl", [dict(zip(fields, key), files=files) for key, files in list(_sightings.items())])
