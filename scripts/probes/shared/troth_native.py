"""Knows which C code opens files, since that raises no audit event."""

import contextlib
import re
import sys

# Extension modules that open no file by themselves. Of the standard library's, only these others do.
SEALED = re.compile(
    r"(markupsafe|pydantic|pydantic_core|yaml|greenlet|coverage|charset_normalizer|chardet|tomli|wrapt|simplejson|orjson"
    r"|ujson|msgpack|regex|rpds|sqlalchemy|multidict|yarl|frozenlist|propcache|aiohttp|numpy|psycopg\w*|MySQLdb"
    r"|hypothesis|psutil|_time_machine|zope\.interface|lazy_object_proxy|bcrypt|msgspec|httptools|websockets|\w+__mypyc)(\.|$)"
)
OPENING = ("_dbm", "_gdbm", "_tkinter")
# These compile a function and never call it.
COMPILING = re.compile(r"(numba|cython|Cython)(\.|$)")
# Calls by which a standard module opens a file in C. They show only in the text that makes them.
HIDDEN_OPENS = (
    ("_sqlite3", rb"(?i)\battach\s+(database\b|[\\'\"?:{%])", "attaches a database to SQLite"),
    ("_ssl", rb"\bload_(cert_chain|verify_locations)\(|\bcafile\s*=", "has OpenSSL read a certificate"),
)


def may_open_files(name, path):
    is_standard = name in getattr(sys, "stdlib_module_names", ()) or "lib-dynload" in path
    return name in OPENING or not (is_standard or SEALED.match(name))


def hidden_opens(used):
    """What the code in some files has a standard module open."""
    possible = [(call, why) for module, call, why in HIDDEN_OPENS if module in sys.modules]
    for path in sorted(used) if possible else ():
        if path.endswith((".py", ".sql")):
            with contextlib.suppress(OSError), open(path, "rb") as source:
                text = source.read()
                yield from (why for call, why in possible if re.search(call, text))
