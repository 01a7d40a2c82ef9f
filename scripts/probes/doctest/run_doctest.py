"""Runs doctests for troth: as a unittest suite of the project's hands them over, or else as `python -m doctest` would."""

import argparse
import doctest
import functools
import linecache
import os
import re
import unittest

import run_examples as examples
import run_journal as journal
import run_unittest as plain


def option_flags():
    parser = argparse.ArgumentParser()
    parser.add_argument("-o", "--option", action="append", default=[], choices=doctest.OPTIONFLAGS_BY_NAME)
    return sum({doctest.OPTIONFLAGS_BY_NAME[name] for name in parser.parse_known_args()[0].option})


@functools.lru_cache(None)
def handed_over():
    """The doctests of the project's suites, which carry the suite's own flags, names and set-up."""
    cases = (case for loader in journal.MODULES for case in plain.cases_in(plain.suite_in(loader)))
    return [case for case in cases if plain.doctest_of(case)]


def is_held_back(file):
    """Whether a `load_tests` names a file, and yet its suite has none of that file's examples."""
    name = os.path.basename(re.sub(r"([/\\]__init__)?\.py$", "", file))
    names_it = re.compile(r"Doc(Test|File)Suite\([^)]*\b%s['\",)]" % re.escape(name))
    texts = ("".join(linecache.getlines(loader)) for loader in journal.MODULES)
    return any("def load_tests" in text and names_it.search(text) for text in texts)


def load(file):
    cases = [case for case in handed_over() if examples.file_of(plain.doctest_of(case)) == os.path.realpath(file)]
    if cases or is_held_back(file):
        return unittest.TestSuite(cases)
    if file.endswith(".py"):
        return doctest.DocTestSuite(plain.import_file(file), optionflags=option_flags())
    return doctest.DocFileSuite(file, module_relative=False, optionflags=option_flags(), globs={"__name__": "__main__"})


if __name__ == "__main__":
    plain.main(load)
