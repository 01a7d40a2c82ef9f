"""Runs unittest for troth."""

import importlib
import linecache
import os
import re
import sys
import unittest

import run_examples as examples
import run_journal as journal
import run_trials as trials
import watcher


def import_file(file):
    """Imports a file as discovery would: by its name within the outermost package around it."""
    folder, names = os.path.dirname(file), [os.path.splitext(os.path.basename(file))[0]]
    while os.path.exists(os.path.join(folder, "__init__.py")):
        folder, package = os.path.split(folder)
        names.insert(0, package)
    if names[-1] == "__init__":
        names.pop()
    if folder not in sys.path:
        sys.path.insert(0, folder)
    # Two folders that are not packages may each hold a test file of this name.
    if getattr(sys.modules.get(".".join(names)), "__file__", file) != file:
        del sys.modules[".".join(names)]
    return importlib.import_module(".".join(names))


def suite_in(file):
    return unittest.defaultTestLoader.loadTestsFromModule(import_file(file))


def doctest_of(test):
    return getattr(test, "_dt_test", None)


def load(file):
    """The doctests that a file hands over by name run as tests of their own files, under the doctest adapter."""
    suite = suite_in(file)
    has_doctests = any(map(doctest_of, cases_in(suite)))
    if not has_doctests or not re.search(r"Doc(Test|File)Suite\(", "".join(linecache.getlines(file))):
        return suite
    kept = (test for test in cases_in(suite) if not doctest_of(test) or doctest_of(test).filename == file)
    return unittest.TestSuite(kept)


def cases_in(suite):
    for test in suite:
        yield from cases_in(test) if isinstance(test, unittest.BaseTestSuite) else [test]


def titles_of(test):
    if doctest_of(test):
        return examples.titles_of(doctest_of(test))
    return [type(test).__name__, getattr(test, "_testMethodName", test.id())]


class Result(unittest.TestResult):
    def __init__(self, file, suite):
        super().__init__()
        self.file, self.entry, self.subtest_passed = file, None, False
        by_id = {test.id(): test for test in cases_in(suite)}
        self.waiting = {key: self.new_entry(test) for key, test in by_id.items()}

    def new_entry(self, test):
        return journal.Entry(file=self.file, titles=titles_of(test), key=test.id(), outcome="not-run")

    def startTest(self, test):
        super().startTest(test)
        self.entry, self.subtest_passed = self.waiting.pop(test.id(), None) or self.new_entry(test), False
        self.entry.update(running=True)
        if doctest_of(test):
            examples.watch()
        watcher.begin(self.file, test.id())

    def stopTest(self, test):
        if not self.entry:
            return
        watcher.end()
        # unittest reports no success for a test that skipped one subtest and passed the others.
        if self.entry.outcome == "not-run" and self.subtest_passed:
            self.entry.update(outcome="passed")
        self.entry.update(running=None, outcome="skipped" if self.entry.outcome == "not-run" else self.entry.outcome)
        self.entry = None

    def settle(self, outcome, message=None):
        if self.entry.outcome != "failed":
            self.entry.update(outcome=outcome, message=message)
        if outcome == "failed" and trials.switch.plan.get("bail"):
            self.stop()

    def addSuccess(self, test):
        self.settle("passed")

    def addExpectedFailure(self, test, err):
        self.settle("expected-failure")

    def addUnexpectedSuccess(self, test):
        self.settle("failed", "It is marked as an expected failure, and it passed.")

    def addSkip(self, test, reason):
        if not self.entry:
            # The setup of a class or of the module skips all that it holds. Python 3.12.1 starts no skipped test.
            titles = hook_of(test)[1]
            for key, entry in self.waiting.items():
                is_held = entry.fields["titles"][: len(titles)] == titles
                if key == test.id() if isinstance(test, unittest.TestCase) else is_held:
                    entry.update(outcome="skipped")
        elif test.id() == self.entry.fields["key"]:
            self.settle("skipped")
        else:
            self.add_row(test, "skipped")

    def add_row(self, subtest, outcome):
        self.entry.add_subtest(subtest.id()[len(self.entry.fields["key"]) :].strip(), outcome)

    def addError(self, test, err):
        if trials.IS_TRIAL:
            trials.switch.failed(err[1].with_traceback(err[2]))
        if self.entry:
            self.settle("failed", examples.last_failure() or journal.describe(err[1]))
        else:
            hook, titles = hook_of(test)
            journal.failed_around(hook, journal.describe(err[1]), self.file, titles)

    addFailure = addError

    def addSubTest(self, test, subtest, err):
        if err:
            self.addError(test, err)
        else:
            self.subtest_passed = True
            self.add_row(subtest, "passed")


def hook_of(holder):
    """The name and the suites of a hook, which unittest describes as `tearDownClass (module.Class)`."""
    hook, _, owner = holder.id().partition(" (")
    return hook, [owner.rstrip(")").split(".")[-1]] if hook.endswith("Class") else []


def run(file, suite):
    if "tests" in trials.switch.plan:
        suite = unittest.TestSuite(test for test in cases_in(suite) if trials.switch.wants(titles_of(test)))
    suite.run(Result(file, suite))
    return journal.report(file)


def main(load):
    journal.start()
    if trials.ORDER:
        suites = {file: load(file) for file in journal.FILES}
        trials.run_series(lambda trial: run(trial["file"], suites[trial["file"]]))
    for file in journal.FILES:
        watcher.note("test-file", file)
        whole = journal.Entry(file=file, titles=[], running=True)
        try:
            run(file, load(file))
        except unittest.SkipTest:
            pass
        except (Exception, SystemExit) as error:
            whole.update(outcome="failed", message=journal.describe(error))
        whole.update(running=None)
    journal.finish(journal.has_failures())


if __name__ == "__main__":
    main(load)
