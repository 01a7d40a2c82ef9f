"""Keeps the project's compiled code by its content.

Python trusts bytecode whose source has the same size and the same second, which a quick edit keeps.
"""

import contextlib
import marshal
import os
import sys
import warnings
from hashlib import sha1
from importlib.machinery import SourceFileLoader

import watcher

_ROOTS = tuple(os.path.join(root, "") for root in watcher.PLAN["roots"])
# Bound now, since a test may put mocks in their place.
_open, _replace, _getpid = open, os.replace, os.getpid
_folder = None


def is_own_source(path):
    path = os.path.abspath(path)
    return path.startswith(_ROOTS) and "site-packages" not in path.split(os.sep)


def compiled(path, source, manner, compile_it):
    """`manner` names all else that the code depends on. Code that warns is never kept, since a warning may be an error."""
    name = sha1(repr((os.fspath(path), manner, sys.version, sys.flags.optimize, watcher.IS_TRIAL)).encode()).hexdigest()
    stored, stamp = os.path.join(_folder, name), sha1(source).digest()
    with contextlib.suppress(OSError), _open(stored, "rb") as file:
        checksum, code = file.read(len(stamp)), file.read()
        if checksum == sha1(stamp + code).digest():
            return marshal.loads(code)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        result = compile_it()
    if caught:
        return compile_it()
    code, draft = marshal.dumps(result), f"{stored}.{_getpid()}"
    with contextlib.suppress(OSError):
        with _open(draft, "wb") as file:
            file.write(sha1(stamp + code).digest() + code)
        _replace(draft, stored)
    return result


def start(folder):
    global _folder
    _folder = folder
    path_stats, to_code = SourceFileLoader.path_stats, SourceFileLoader.source_to_code

    def unless_own(loader, path):
        if is_own_source(path):
            raise OSError("compile it from its source")
        return path_stats(loader, path)

    def remembered(loader, data, path, *rest, **options):
        def compile_it():
            return to_code(loader, data, path, *rest, **options)

        is_plain = isinstance(data, bytes) and not options and is_own_source(path)
        return compiled(path, data, rest, compile_it) if is_plain else compile_it()

    SourceFileLoader.path_stats, SourceFileLoader.source_to_code = unless_own, remembered
    # For the processes that tests start. In this one it would have every installed package compiled again.
    os.environ["PYTHONPYCACHEPREFIX"] = os.path.join(watcher.SCRATCH, "bytecode")
