"""Tells the watcher whose a read of Django's is. Django keeps most of what it reads, so a later test opens no file.

Templates and fixtures count for the tests that use them. All else, such as translations, counts for every test.
"""

import functools
import linecache
import os
import re
import sys
import threading
import unittest.loader
from sys import _getframe

import watcher

KEEPS = re.compile(r"cache|memo", re.I)

_loading = threading.local()
# The templates of the test that is running, and by function of the project those that it has ever asked for.
_own = set()
_asked_by = {}
_is_watching = False


@functools.lru_cache(maxsize=None)
def _may_keep(path):
    return bool(KEEPS.search("".join(linecache.getlines(path))))


def _callers(until=None):
    """The project's functions on the stack, the nearest first, each as its file and its number."""
    frame = _getframe(1)
    while frame and frame is not watcher.calls.floor and frame.f_code.co_filename != until:
        source = watcher.source_of(frame.f_code)
        if source:
            yield source, watcher.calls.number_of(frame.f_code)
        frame = frame.f_back


def _used(path):
    """Code of the project may keep a template, or what it rendered, and never ask Django again."""
    for each in getattr(_loading, "lists", ()):
        each.append(path)
    if path in _own:
        return
    _own.add(path)
    watcher.note("read", path)
    # Middleware only stands around the view that asked.
    handler = getattr(sys.modules.get("django.core.handlers.base"), "__file__", None)
    asker = next(_callers(until=handler), None)
    if asker:
        _asked_by.setdefault(asker, set()).add(path)
    for source, number in _callers():
        if number == 0 or _may_keep(source):
            watcher.note("read", path, by=source)


def end_test():
    if not _is_watching:
        return
    for (source, number), paths in list(_asked_by.items()):
        for path in paths - _own if watcher.has_run(source, number) else ():
            watcher.note("read", path)
    caches = getattr(sys.modules.get("django.core.cache.backends.locmem"), "_caches", {})
    for path in list(_own) if any(caches.values()) else ():
        watcher.note_for_all("read", path)
    forget()


def forget():
    _own.clear()


def _watch_cached_loader():
    """It answers from memory, so each answer is kept with all the paths that were tried for it."""
    from django.template.loaders.cached import Loader

    get_template = Loader.get_template

    @functools.wraps(get_template)
    def watched(loader, template_name, skip=None):
        key, tried = loader.cache_key(template_name, skip), vars(loader).setdefault("_troth_tried", {})
        if loader.get_template_cache.get(key):
            for path in tried.get(key, ()):
                _used(path)
            return get_template(loader, template_name, skip)
        lists = vars(_loading).setdefault("lists", [])
        lists.append(tried.setdefault(key, []))
        try:
            return get_template(loader, template_name, skip)
        finally:
            lists.pop()

    Loader.get_template = watched


def watch():
    global _is_watching
    import django

    if watcher.IS_TRIAL or _is_watching:
        return
    _is_watching = True
    home = os.path.dirname(django.__file__) + os.sep
    loader = os.path.join(home, "template", "loaders", "filesystem.py")
    loaddata = os.path.join(home, "core", "management", "commands", "loaddata.py")

    def takes_read(caller, path):
        if caller == unittest.loader.__file__:
            return True
        if caller == loader:
            _used(path)
        elif caller == loaddata:
            watcher.note("read", path)
        elif caller.startswith(home):
            watcher.note_for_all("read", path)
        return caller.startswith(home)

    watcher.reads.takes_read = takes_read
    _watch_cached_loader()
