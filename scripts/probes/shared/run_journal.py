"""What the Python probes share: the files to run, and a record of the tests that outlasts a crash.

lib/runners/shared/python/run.ts writes the first and reads the second.
"""

import gc
import os
import sys
import traceback

# Bound now, since a test may put mocks in their place.
from json import dumps, load
from os import write

import run_bytecode as bytecode
import run_trials as trials
import watcher

with open(os.path.join(watcher.SCRATCH, "python-run.json"), encoding="utf-8") as _order:
    _ORDER = load(_order)

FILES = _ORDER["files"]
MODULES = _ORDER["modules"]

_JOURNAL = os.open(os.path.join(watcher.SCRATCH, "journal.jsonl"), os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
_entries = []


def _append(record):
    write(_JOURNAL, (dumps({key: value for key, value in record.items() if value is not None}) + "\n").encode())


class Entry:
    """One reported test. While it is `running`, the end of the process is its failure."""

    def __init__(self, **fields):
        self.fields = {"id": len(_entries)}
        _entries.append(self)
        self.update(**fields)

    def update(self, **fields):
        self.fields.update(fields)
        if trials.IS_TRIAL and fields.get("running") and self.fields["titles"]:
            trials.switch.enter(self.fields["titles"])
        _append(self.fields)

    def add_subtest(self, name, outcome):
        """A row of its own, so that a subtest which a change turns into a skip shows."""
        own = self.fields
        row = "/".join(filter(None, [own.get("row"), name]))
        Entry(file=own["file"], titles=own["titles"], row=row, outcome=outcome)

    @property
    def outcome(self):
        return self.fields.get("outcome")


def failed_around(words, message, file="", titles=()):
    Entry(file=file, titles=list(titles), outcome="failed", around=words, message=message)


def failed_to_load(error):
    for fields in watcher.failed_to_load(error):
        if fields["file"] in FILES:
            Entry(**fields)


def describe(error):
    return "".join(traceback.format_exception_only(type(error), error))


def has_entries():
    return bool(_entries)


def report(file):
    """Every entry so far that bears on a file and has an outcome."""
    own = [each.fields for each in _entries if each.outcome and each.fields["file"] in (file, "")]
    return [{key: value for key, value in fields.items() if value is not None} for fields in own]


def has_failures():
    return any(entry.outcome == "failed" for entry in _entries)


def start():
    bytecode.start(_ORDER["kept"])
    if trials.IS_TRIAL:
        trials.prepare()
    watcher.start()


def finish(status):
    """Exits as the runner would."""
    watcher.finish()
    _append({"status": int(status)})
    # Python's last search for cycles takes a tenth of a short run. Exit handlers and threads still get their turn.
    getattr(gc, "freeze", lambda: None)()
    sys.exit(int(status))
