"""What the probes know of doctests, whichever runner runs them."""

import ast
import functools
import os
import sys

import run_trials as trials
import watcher

_failures = []
# A doctest's names are cleared once it has run.
_modules = {}


def file_of(test):
    return os.path.realpath(test.filename or "")


def titles_of(test):
    """As lib/languages/doctest names it."""
    if not (test.filename or "").endswith(".py"):
        return ["examples"]
    module = _modules.setdefault(test.name, test.globs.get("__name__", ""))
    return [test.name[len(module) + 1 :].replace(".", " > ") or "__doc__"]


def _cut(text):
    return " ".join(text.split())[:200] or "nothing"


def describe(example, got):
    return f"Expected {_cut(example.want)}, got {_cut(got)}\n>>> {example.source}"


def describe_error(example, error):
    """Where another error was expected, that is the failure of a check."""
    words = f"{type(error).__name__}: {error}"
    return describe(example, words) if example.exc_msg else f"{words}\n>>> {example.source}"


def last_failure():
    first, _failures[:] = _failures[:1], []
    return first[0] if first else None


def _note_imports(example):
    """A module that another test has loaded is not loaded again, and no import scan reads an example."""
    for node in ast.walk(ast.parse(example.source)):
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            package = getattr(node, "module", None)
            for alias in node.names:
                steps = f"{package}.{alias.name}".split(".") if package else alias.name.split(".")
                for end in range(len(steps)):
                    watcher.note_module(sys.modules.get(".".join(steps[: end + 1])))


def _around(name, before):
    owner = sys.modules["doctest"].DocTestRunner
    real = getattr(owner, name)

    def method(runner, out, test, example, *rest):
        before(test, example, *rest)
        return real(runner, out, test, example, *rest)

    setattr(owner, name, method)


def _starts(test, example):
    if trials.IS_TRIAL and example.want:
        line = (test.lineno or 0) + example.lineno + 1
        last = line + example.source.count("\n") + example.want.count("\n") - 1
        trials.switch.check(f"{os.path.basename(test.filename)}:{line}-{last}")


def _passes(_test, example, _got):
    if "import" in example.source and not example.exc_msg:
        _note_imports(example)


@functools.lru_cache(None)
def watch():
    """Call this before a doctest runs."""
    _around("report_start", _starts)
    _around("report_success", _passes)
    _around("report_failure", lambda _test, example, got: _failures.append(describe(example, got)))
    _around("report_unexpected_exception", lambda _, example, info: _failures.append(describe_error(example, info[1])))
