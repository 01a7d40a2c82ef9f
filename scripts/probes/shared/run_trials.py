"""Runs rewritten code for the Python probes: one trial, or a series with a fork for each.

lib/runners/shared/series.ts writes the order of a series and reads its results.
"""

import os
import select
import shutil
import signal
import sys
from json import dumps, load, loads
from time import monotonic

import troth_switch as switch

IS_TRIAL = bool(switch.plan)
ORDER = os.environ.pop("TROTH_SERIES", None)
# It lasts for as long as the rewritten files do.
FOLDER = IS_TRIAL and os.path.dirname(os.environ[switch.VARIABLE])


def prepare():
    # The processes that tests start need the switch too, and none of the other probes.
    for_children = os.path.join(FOLDER, "python")
    os.makedirs(for_children, exist_ok=True)
    shutil.copy(switch.__file__, for_children)
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), for_children]))


def _tell(number, state, **rest):
    with open(ORDER + "l", "a", encoding="utf-8") as file:
        file.write(dumps({"trial": number, "state": state, **rest}) + "\n")


def _wait(child, pipe, seconds):
    """What a child wrote before it ended, or None if it had to be stopped."""
    deadline, text = monotonic() + seconds, b""
    while not text.endswith(b"\n"):
        if not select.select([pipe], [], [], max(0, deadline - monotonic()))[0]:
            text = None
            break
        chunk = os.read(pipe, 1 << 20)
        if not chunk:
            break
        text += chunk
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    os.close(pipe)
    return text


def run_series(run, close=None):
    """`run` gives the report of one trial. The tests are loaded by now, so a mutant that loading reaches comes too late."""
    with open(ORDER, encoding="utf-8") as file:
        trials = load(file)
    for number, trial in enumerate(trials):
        if (trial["mutant"] in switch.known and not trial.get("isLate")) or not hasattr(os, "fork"):
            _tell(number, "doubted")
            continue
        _tell(number, "began")
        (pipe, answer), since = os.pipe(), monotonic()
        child = os.fork()
        if child == 0:
            try:
                switch.start(trial)
                tests = [test for test in run(trial) if trial["mutant"] == 0 or test["outcome"] == "failed"]
                with os.fdopen(answer, "w", encoding="utf-8") as out:
                    out.write(dumps(tests) + "\n")
            finally:
                os._exit(0)
        os.close(answer)
        text = _wait(child, pipe, trial["seconds"])
        if text is None:
            _tell(number, "hung")
        elif text.endswith(b"\n"):
            _tell(number, "ended", tests=loads(text), seconds=monotonic() - since)
    if close:
        close()
    sys.stdout.flush()
    os._exit(0)
