"""What rewritten Python calls. lib/runners/shared/trial.ts describes what it reads and writes."""

import os
import sys

# Bound now, since a test may put mocks in their place.
from json import dumps, load
from os import write

VARIABLE = "TROTH_TRIAL"

plan = {}
# The mutants whose place was reached since the last mark.
known = set()
_mutant, _limit, _events, _mark, _steps = -1, float("inf"), None, os.environ.get("TROTH_MARK", ""), 0


class Looped(BaseException):
    """It is no Exception, so that the code under test does not catch it and go on."""


def _write(**event):
    if _events is not None:
        write(_events, (dumps({"mark": _mark, **event}) + "\n").encode())


def start(trial):
    """A process that was forked for a trial calls this again. What it reached before then counts for every test."""
    global plan, _mutant, _limit, _events
    plan, _mutant, _limit = trial, trial["mutant"], trial["limit"]
    _events = os.open(trial["events"], os.O_WRONLY | os.O_APPEND | os.O_CREAT) if trial["events"] else None
    if "path" in trial:
        os.environ[VARIABLE] = trial["path"]
    if _mutant == 0:
        _write(reached=sorted(known), steps=_steps)
    known.discard(_mutant)


def enter(titles):
    global _mark, _steps, _limit
    _mark, _steps = " > ".join(titles), 0
    _limit = plan.get("limits", {}).get(_mark) or plan.get("limit", _limit)
    os.environ["TROTH_MARK"] = _mark
    known.clear()
    _write()


def wants(titles):
    return "tests" not in plan or " > ".join(titles) in plan["tests"]


def step():
    global _steps
    _steps += 1
    if _steps > _limit:
        _write(looped=True)
        raise Looped("troth stopped a mutant that loops")
    if _mutant == 0 and _steps & (_steps - 1) == 0:
        _write(steps=_steps)


def on(number):
    step()
    if (_mutant == 0 or _mutant == number) and number not in known:
        known.add(number)
        _write(reached=[number])
    return _mutant == number


# By function, the place of the last check that it began.
_last_checks = {}


def check(at):
    frame = sys._getframe(1)
    _last_checks[frame.f_code] = at
    caller = frame.f_back
    around = caller and _last_checks.get(caller.f_code)
    _write(checks=1, at=at, within=around if around and _holds(around, caller.f_lineno) else None)


def waives(at):
    """Whether a check that has failed is let pass."""
    is_waived = at in plan.get("waived", ())
    if is_waived:
        _write(waivedAt=at)
    return is_waived


def waiving(at, function):
    """The function that makes a check, in a form that can be let pass where the plan asks for that."""

    def call(*args, **keywords):
        try:
            return function(*args, **keywords)
        except AssertionError:
            waives(at)

    return call if at in plan.get("waived", ()) else function


def failed(error):
    """Names the checks that an error came out of, since those of a clean-up may yet follow them."""
    trace = error.__traceback__ if isinstance(error, AssertionError) or type(error).__name__ == "Failed" else None
    while trace:
        at = _last_checks.get(trace.tb_frame.f_code)
        if at and _holds(at, trace.tb_lineno or 0):
            _write(failedAt=at)
        trace = trace.tb_next


def _holds(place, line):
    first, last = place.rpartition(":")[2].split("-")
    return int(first) <= line <= int(last)


class _Settled:
    def __init__(self, value):
        self.value = value


def settled(number, stops_if, left):
    """The left side of `and` or `or` in a box, if it settles the matter."""
    return _Settled(left) if bool(left) == (stops_if != on(number)) else None


def opened(value):
    return value.value if type(value) is _Settled else value


def _holds_older(path):
    if os.path.isdir(path) and not os.path.islink(path):
        return any(_holds_older(os.path.join(path, name)) for name in os.listdir(path))
    return os.path.isfile(path) and not os.path.islink(path) and os.stat(path).st_ctime * 1000 < plan["since"]


# By audit event, how many of its first arguments name what it destroys.
_DESTROYS = {"os.remove": 1, "shutil.rmtree": 1, "os.rename": 2, "os.truncate": 1, "open": 1}


def _fence(event, args):
    """Keeps code that runs under a mutant from destroying the user's files."""
    if _mutant <= 0 or event not in _DESTROYS or (event == "open" and not args[2] & os.O_TRUNC):
        return
    for given in args[: _DESTROYS[event]]:
        if isinstance(given, (str, bytes, os.PathLike)):
            folder, name = os.path.split(os.path.abspath(os.fsdecode(given)))
            path = os.path.join(os.path.realpath(folder), name)
            path = os.path.realpath(path) if event in ("open", "os.truncate") else path
            # A folder is opened only to make a file with no name in it.
            if event == "open" and os.path.isdir(path):
                continue
            if not path.startswith(plan["own"] + os.sep) and _holds_older(path):
                raise RuntimeError("troth does not let a mutant destroy " + path)


def _give_way(event, args):
    """A server in a thread can fail to get its port without a word, while its test waits for it for ever."""
    if event != "socket.bind" or not plan["events"] or plan.get("isAlone") or args[0] in _trying:
        return
    own, address = args
    if not isinstance(address, tuple) or len(address) < 2 or not address[1]:
        return
    import socket

    with socket.socket(own.family, own.type) as other:
        _trying.append(other)
        other.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            other.bind(address)
        except OSError:
            os.close(os.open(os.path.join(os.path.dirname(plan["events"]), "port-taken"), os.O_CREAT))
            os._exit(1)
        finally:
            _trying.remove(other)


_trying = []

if os.environ.get(VARIABLE):
    sys.addaudithook(_give_way)
    sys.addaudithook(_fence)
    with open(os.environ[VARIABLE], encoding="utf-8") as _file:
        start(load(_file))
