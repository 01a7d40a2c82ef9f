"""Runs Django's tests for troth, through the script or the command that the project runs them with.

lib/runners/django/run.ts writes its order, and reads what kept it from the tests.
"""

import functools
import gc
import importlib.util
import json
import os
import re
import runpy
import sys
import traceback

import run_journal as journal
import run_trials as trials
import troth_django_databases as databases
import troth_django_reads as reads
import troth_django_suite as suite
import watcher

with open(os.path.join(watcher.SCRATCH, "django-run.json"), encoding="utf-8") as _order:
    ORDER = json.load(_order)

# How Django, django-environ and python-decouple say that a variable is not set.
LACKS_VARIABLE = re.compile(r"environment variable|Declare it as envvar|SECRET_KEY setting must not be empty")
# The steps of Django's runner, in words that "failed" can follow.
STEPS = {"setup_databases": "the migration of the test database", "run_checks": "the system check"}
# The workers of `--parallel` could not be watched, and each test needs a verdict.
OPTIONS = {"interactive": False, "parallel": 1, "keepdb": False, "failfast": False, "pdb": False}
# Django makes many objects and little garbage as it starts, so Python looks for cycles less often until the tests do.
SET_UP_THRESHOLD = 100_000

_error = None


def _chain(error):
    seen = []
    while error and error not in seen:
        seen.append(error)
        error = error.__cause__ or error.__context__
    return seen


def _describe(error):
    """Django's last error often hides the first, as when a failed migration leaves its transaction broken."""
    return "".join(dict.fromkeys(map(journal.describe, (_chain(error)[-1], error))))


def _obstacle_in(error):
    """The kind of an error that says nothing of the code, if it is one."""
    causes = _chain(error)
    missing = [each.name for each in causes if isinstance(each, ModuleNotFoundError) and "." not in (each.name or ".")]
    if missing:
        return "django" if "django" in missing else "package"
    if databases.unreachable or (databases.was_diverted and "django.db.utils" in [type(each).__module__ for each in causes]):
        return "database"
    is_of_environ = isinstance(error, KeyError) and traceback.extract_tb(error.__traceback__)[-1].filename.endswith(("os.py", "os>"))
    return "settings" if is_of_environ or LACKS_VARIABLE.search(str(error)) else None


def _give_up(kind, words):
    with open(os.path.join(watcher.SCRATCH, "django-obstacle.jsonl"), "w", encoding="utf-8") as file:
        file.write(json.dumps({"kind": kind, "words": words}) + "\n")
    sys.exit(2)


def _step_of(error):
    names = [frame.name for frame in traceback.extract_tb(error.__traceback__)]
    usual = "the end of Django's run" if suite.has_run else "the set-up of Django"
    return next((STEPS[name] for name in names if name in STEPS), usual)


def _watch_runners():
    from django.test.runner import DiscoverRunner

    initialise = DiscoverRunner.__init__

    @functools.wraps(initialise)
    def watched(runner, *args, **named):
        initialise(runner, *args, **named)
        if not suite.has_run:
            runner.run_tests = functools.partial(_run_tests, runner, runner.run_tests)

    DiscoverRunner.__init__ = watched


def _run_tests(runner, run_tests, *args, **named):
    """A management command would print an error such as that of a system check, and leave only an exit code."""
    global _error
    vars(runner).update(OPTIONS)
    try:
        failures = run_tests(*args, **named)
    except BaseException as error:
        _error = error
        raise
    if not failures and not trials.IS_TRIAL:
        suite.excuse_failures()
    return failures


def _unlink_uploads():
    """A copy of the project only links to a large folder of uploads, and tests would write through that."""
    from django.conf import settings

    path, copy = os.path.abspath(settings.MEDIA_ROOT or os.curdir), watcher.ROOTS[0]
    while len(watcher.ROOTS) > 1 and path.startswith(copy):
        if os.path.islink(path) and os.path.realpath(path).startswith(watcher.ROOTS[1]):
            os.unlink(path)
            os.mkdir(path)
        path = os.path.dirname(path)


def _before_tests(thresholds):
    _unlink_uploads()
    # What Django has loaded stays for the whole run, so no later search for cycles need walk it.
    gc.freeze()
    if gc.get_threshold()[0] == SET_UP_THRESHOLD:
        gc.set_threshold(*thresholds)


def _launch():
    script = ORDER["script"]
    sys.path[:1] = [os.path.dirname(script) or os.getcwd(), *filter(None, ORDER["path"].split(os.pathsep))]
    sys.path += [folder for folder in dict.fromkeys(ORDER["fallbacks"]) if folder not in sys.path]
    sys.argv = [script or "django-admin", *ORDER["args"], *sys.argv[1:]]
    thresholds = gc.get_threshold()
    gc.set_threshold(SET_UP_THRESHOLD)
    # Where Django is missing, the project's script has its own words for that.
    if importlib.util.find_spec("django"):
        reads.watch()
        databases.isolate()
        databases.guard()
        _watch_runners()
        suite.start(lambda: _before_tests(thresholds))
    if script:
        runpy.run_path(script, run_name="__main__")
    else:
        importlib.import_module("django.core.management").execute_from_command_line(sys.argv)


def main():
    os.chdir(ORDER["folder"])
    os.environ.update(ORDER["env"], PWD=ORDER["folder"])
    journal.start()
    for file in journal.FILES:
        watcher.note("test-file", file)
    whole = journal.Entry(file="", titles=[], around="Django's run", running=True)
    status, error = 0, None
    try:
        _launch()
    except SystemExit as ending:
        status = int(bool(ending.code))
    except Exception as raised:
        status, error = 1, raised
    whole.update(running=None)
    error = databases.unreachable if databases.unreachable and not suite.has_run else error or _error
    if isinstance(error, Exception):
        kind = not suite.has_run and _obstacle_in(error)
        if kind:
            _give_up(kind, _describe(error))
        journal.failed_around(_step_of(error), _describe(error))
    elif status == 0 and not suite.has_run:
        _give_up("runner", "")
    journal.finish(status)


if __name__ == "__main__":
    main()
