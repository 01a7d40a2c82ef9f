"""Runs unittest for troth."""

import importlib
import os
import sys
import traceback
import unittest

import watcher


def load(file):
    """Imports a test file as discovery would: by its name within the outermost package around it."""
    folder, names = os.path.dirname(file), [os.path.splitext(os.path.basename(file))[0]]
    while os.path.exists(os.path.join(folder, "__init__.py")):
        folder, package = os.path.split(folder)
        names.insert(0, package)
    if folder not in sys.path:
        sys.path.insert(0, folder)
    # Two folders that are not packages may each hold a test file of this name.
    if getattr(sys.modules.get(".".join(names)), "__file__", file) != file:
        del sys.modules[".".join(names)]
    return unittest.defaultTestLoader.loadTestsFromModule(importlib.import_module(".".join(names)))


class Result(unittest.TestResult):
    def __init__(self, file, tests):
        super().__init__()
        self.file, self.tests, self.test = file, tests, None

    def startTest(self, test):
        super().startTest(test)
        titles = [type(test).__name__, getattr(test, "_testMethodName", test.id())]
        self.test = {"file": self.file, "titles": titles, "key": test.id(), "outcome": "skipped"}
        self.tests.append(self.test)
        watcher.begin(self.file)

    def stopTest(self, test):
        watcher.end(test.id())
        self.test = None

    def addSuccess(self, test):
        self.test["outcome"] = "passed"

    def addError(self, test, err):
        failure = {"outcome": "failed", "message": "".join(traceback.format_exception_only(err[0], err[1]))}
        if self.test:
            self.test.update(failure)
        else:
            # The setup of a class or of the module, which stands for the tests that it kept from running.
            self.tests.append(dict(failure, file=self.file, titles=[]))

    addFailure = addError

    def addSubTest(self, test, subtest, err):
        if err:
            self.addError(test, err)


def main():
    tests = []
    files = watcher.PLAN["files"]
    watcher.start()
    for file in files:
        watcher.note("test-file", file)
        try:
            load(file).run(Result(file, tests))
        except unittest.SkipTest:
            pass
        except (Exception, SystemExit):
            message = "".join(traceback.format_exception_only(*sys.exc_info()[:2]))
            tests.append({"file": file, "titles": [], "outcome": "failed", "message": message})
    watcher.finish(tests)


if __name__ == "__main__":
    main()
