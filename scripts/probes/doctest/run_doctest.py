"""Runs doctests for troth: as a unittest suite of the project's hands them over, or else as `python -m doctest` would."""

import argparse
import doctest
import functools
import os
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


def load(file):
    cases = [case for case in handed_over() if examples.file_of(plain.doctest_of(case)) == os.path.realpath(file)]
    if cases:
        return unittest.TestSuite(cases)
    if file.endswith(".py"):
        return doctest.DocTestSuite(plain.import_file(file), optionflags=option_flags())
    return doctest.DocFileSuite(file, module_relative=False, optionflags=option_flags(), globs={"__name__": "__main__"})


if __name__ == "__main__":
    plain.main(load)
