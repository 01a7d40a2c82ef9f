"""Has pytest collect the doctests that troth asks for, and words their failures."""

import glob
import os
from pathlib import PurePath

import run_examples as examples


def path_of(node):
    return str(getattr(node, "path", None) or node.fspath)


def is_doctest(item):
    return getattr(item, "dtest", None) is not None


def doctest_failure(error):
    first = getattr(error, "failures", [error])[0]
    if hasattr(first, "got"):
        return examples.describe(first.example, first.got)
    return examples.describe_error(first.example, first.exc_info[1]) if hasattr(first, "exc_info") else None


class Doctests:
    """A file may be here for its doctests, though only the project's CI passes the flag that collects them."""

    def __init__(self, config, files):
        patterns = config.getini("python_files")
        self.others = {file for file in files if not any(PurePath(file).match(each) for each in patterns)}
        options = vars(config.option)
        self.takes_all = options.get("doctestmodules")
        if any(file.endswith(".py") for file in self.others):
            options["doctestmodules"] = True
        documents = [os.path.basename(file) for file in self.others if file.endswith(".md")]
        options["doctestglob"] = (options.get("doctestglob") or ["test*.txt"]) + list(map(glob.escape, documents))

    def sift(self, items):
        """pytest takes a module that it is given by name for a test file, whatever its functions are for."""
        modules = {path_of(item) for item in items if is_doctest(item)} & self.others
        return [
            item
            for item in items
            if (is_doctest(item) == (path_of(item) in modules)) or (is_doctest(item) and self.takes_all)
        ]
