"""Narrows unittest's discovery to the files that troth asked for, and listens to the suite that Django then runs.

It works below Django's runner, so that a project's own TEST_RUNNER builds, orders and reports as it always does.
"""

import functools
import os
import sys
import unittest
from fnmatch import fnmatch

import run_journal as journal
import run_trials as trials
import troth_django_databases as databases
import troth_django_reads as reads
import watcher
from run_unittest import Result, cases_in, doctest_of, titles_of

FILES = set(journal.FILES)
EVENTS = "startTest stopTest addSuccess addError addFailure addSkip addExpectedFailure addUnexpectedSuccess addSubTest"
Loader, Suite = unittest.TestLoader, unittest.TestSuite

has_run = False
# By id, each test that was loaded, with its file.
_loaded = {}
_results = {}
# The file whose tests are running, and the result of the run.
_file = _top = None
_originals = []


def _replace(owner, name):
    def replace(wrapper):
        original = getattr(owner, name)
        _originals.append((owner, name, original))
        setattr(owner, name, functools.wraps(original)(lambda *args, **named: wrapper(original, *args, **named)))

    return replace


_real_path = functools.lru_cache(maxsize=None)(os.path.realpath)


def _source_of(module):
    return _real_path(getattr(module, "__file__", None) or os.devnull)


def _is_stand_in(test):
    """What the loader puts in the place of a module that raised."""
    return type(test).__module__ == "unittest.loader"


def _file_of(test):
    return _loaded.get(test.id(), (None, _source_of(sys.modules.get(type(test).__module__))))[1]


def _narrow_discovery():
    patterns = {"test*.py"}

    @_replace(Loader, "_match_path")
    def match(original, loader, name, path, pattern):
        patterns.add(pattern)
        return original(loader, name, path, pattern) and os.path.realpath(path) in FILES

    @_replace(Loader, "_find_test_path")
    def find(original, loader, path, *rest):
        real = os.path.realpath(path)
        files = [file for file in journal.FILES if (file + os.sep).startswith(real + os.sep)]
        if not files:
            return None, False
        loading = real in FILES and journal.Entry(file=real, titles=[], running=True)
        found, should_recurse = original(loader, path, *rest)
        if loading:
            loading.update(running=None)
        for test in cases_in(found or ()):
            if _is_stand_in(test) and hasattr(test, "_exception") and test.id() not in _loaded:
                _loaded[test.id()] = test, None
                for file in files:
                    journal.Entry(file=file, titles=[], outcome="failed", message=_cause_of(test._exception))
        return found, should_recurse

    @_replace(Loader, "loadTestsFromModule")
    def load(original, loader, module, *rest, **named):
        suite = original(loader, module, *rest, **named)
        for test in cases_in(suite if isinstance(suite, unittest.BaseTestSuite) else ()):
            if test.id() not in _loaded and not _is_stand_in(test):
                # Django runs a class once, however many modules import it.
                home = _source_of(sys.modules.get(type(test).__module__))
                has_home = home in FILES or any(fnmatch(os.path.basename(home), each) for each in patterns)
                _loaded[test.id()] = test, home if has_home and not doctest_of(test) else _source_of(module)
        return suite


def _cause_of(error):
    """The loader's message holds a whole traceback, which ends with the cause."""
    lines = str(error).strip().splitlines()
    last_frame = max((at for at, line in enumerate(lines) if line.startswith(" ")), default=-1)
    return "\n".join(lines[last_frame + 1 :])


class FileResult(Result):
    def __init__(self, file, tests):
        super().__init__(file, tests)
        self.entries = {}

    def startTest(self, test):
        earlier = self.entries.get(test.id())
        # A runner may try a test again.
        if earlier and earlier.outcome == "failed":
            self.waiting[test.id()] = earlier
            earlier.update(outcome="not-run", message=None, retried=True)
        super().startTest(test)
        self.entries[test.id()] = self.entry

    def stopTest(self, test):
        reads.end_test()
        if self.entry and self.entry.outcome != "passed":
            self.entry.update(retried=None)
        super().stopTest(test)
        watcher.work_for(self.file)

    def addError(self, test, err):
        if self.entry or not isinstance(test, unittest.TestCase):
            return super().addError(test, err)
        # Django loads fixtures before a test starts, and empties the database after it has stopped.
        entry = self.entries.get(test.id()) or self.waiting.pop(test.id())
        entry.update(outcome="failed", message=journal.describe(err[1]))

    addFailure = addError


def _listen(result, tests):
    """Each event goes to troth as well as to the runner's own result."""
    by_file = {}
    for test in tests:
        by_file.setdefault(_file_of(test), []).append(test)
    _results.update({file: FileResult(file, own) for file, own in by_file.items() if file in FILES})

    def tell(name, own, test, *rest):
        mine = _results.get(_file)
        if mine and not _is_stand_in(test):
            getattr(mine, name)(test, *rest)
            result.shouldStop = result.shouldStop or mine.shouldStop
        with watcher.untraced():
            return own(test, *rest)

    for name in filter(lambda name: hasattr(result, name), EVENTS.split()):
        setattr(result, name, functools.partial(tell, name, getattr(result, name)))


def _work_for(test):
    global _file
    if _file != _file_of(test):
        _file = _file_of(test)
        reads.forget()
    watcher.work_for(_file if _file in FILES else None)


def _watch_classes():
    """`setUpTestData` and the fixtures of a class serve its own file. They run before its first test starts."""
    handle_module, handle_class = Suite._handleModuleFixture, Suite._handleClassSetUp

    def before_module(suite, test, result):
        # The module before it is torn down in the same call.
        if result is _top and type(test).__module__ != suite._get_previous_module(result):
            suite._handleModuleTearDown(result)
            _work_for(test)
            suite._handleModuleTearDown = lambda result: None
            try:
                return handle_module(suite, test, result)
            finally:
                del suite._handleModuleTearDown
        return handle_module(suite, test, result)

    def before_class(suite, test, result):
        if result is _top and type(test) is not getattr(result, "_previousTestClass", None):
            _work_for(test)
            if trials.IS_TRIAL:
                trials.switch.enter([type(test).__name__, ""])
        return handle_class(suite, test, result)

    Suite._handleModuleFixture, Suite._handleClassSetUp = before_module, before_class


def _run(suite, result, tests):
    global _top
    _top, suite._tests = result, tests
    _listen(result, tests)
    try:
        return suite.run(result)
    finally:
        watcher.work_for(None)


def _run_trial(tests, trial):
    databases.in_fork()
    own = [test for test in tests if _file_of(test) == trial["file"] and trials.switch.wants(titles_of(test))]
    _run(Suite(), unittest.TestResult(), own)
    databases.end_tests()
    return journal.report(trial["file"])


def start(before_tests):
    _narrow_discovery()

    @_replace(Suite, "run")
    def run(_, suite, result, *rest):
        global has_run
        has_run = True
        # A test may load and run tests of its own.
        for owner, name, original in _originals:
            setattr(owner, name, original)
        _watch_classes()
        before_tests()
        # The project's code that has led here stays on the stack, and is not loading anything.
        watcher.calls.floor = sys._getframe()
        databases.begin_tests()
        kept = list(cases_in(suite))
        tests = [
            test
            for test in kept
            if _is_stand_in(test) or (_file_of(test) in FILES and trials.switch.wants(titles_of(test)))
        ]
        if trials.ORDER:
            databases.before_forks()
            trials.run_series(lambda trial: _run_trial(tests, trial), databases.after_forks)
        _report_left_out({test.id() for test in kept})
        try:
            return _run(suite, result, tests)
        finally:
            databases.end_tests()


def _report_left_out(kept):
    """By a tag, a pattern or the project's runner."""
    for key, (test, file) in _loaded.items():
        if key not in kept and file in FILES and not trials.IS_TRIAL:
            journal.Entry(file=file, titles=titles_of(test), key=key, outcome="skipped")


def excuse_failures():
    """For a runner that counts none of the failures. Such a test has not passed, and can no longer fail."""
    for result in _results.values():
        for entry in result.entries.values():
            if entry.outcome == "failed":
                words = "It failed, and the project's test runner let that through: "
                entry.update(outcome="expected-failure", message=words + (entry.fields.get("message") or ""))
