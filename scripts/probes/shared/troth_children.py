"""Gives each Python process that a test starts a probe of its own. Of other programs, only a few are known to read no
more than they are told to."""

import itertools
import json
import os
import re
import shlex
import subprocess
import sys
import threading

READS_NOTHING = re.compile(r"((/usr)?/bin/)?(echo|printf|true|false|sleep|uname|whoami|hostname|pwd|id|kill|nproc)")
READS_ARGUMENTS = re.compile(r"((/usr)?/bin/)?(cat|head|tail|cmp|cut|tr|base64)")
# A line that a shell would only split into words.
IS_PLAIN = re.compile(r"""("[^"$`]*"|'[^']*'|[^"'$`|&;<>(){}\[\]*?~#\n])*""")

# It leaves the variables as the test meant them, and lets the interpreter's own sitecustomize run first.
SITECUSTOMIZE = """import importlib.machinery, importlib.util, json, os, sys

token, probes, variables = json.loads(os.environ.pop("TROTH_CHILD"))
sys.path.remove(os.path.dirname(__file__))
own = importlib.machinery.PathFinder.find_spec("sitecustomize", sys.path)
if own and own.loader:
    own.loader.exec_module(importlib.util.module_from_spec(own))
sys.path.insert(0, probes)
sys.dont_write_bytecode, before = True, sys.dont_write_bytecode
import watcher

sys.dont_write_bytecode = before
sys.path.remove(probes)
for name, value in variables.items():
    os.environ.pop(name, None) if value is None else os.environ.update({name: value})
watcher.start_child(token)
"""

_starting = threading.local()
_numbers = itertools.count()
_children = {}


def is_known():
    """Whether the program that this thread is starting has been accounted for."""
    return getattr(_starting, "is_known", False)


def alive():
    """The tokens of the watched children that nobody has seen end."""
    for token in [token for token, child in list(_children.items()) if child.returncode is not None]:
        del _children[token]
    return list(_children)


def _words(args, is_line):
    given = [os.fsdecode(each) for each in (args if isinstance(args, (list, tuple)) else [args])]
    return given if not is_line else shlex.split(given[0]) if IS_PLAIN.fullmatch(given[0]) else []


def follow(scratch, probes, saw, saw_path):
    execute = subprocess.Popen._execute_child
    names = execute.__code__.co_varnames[1 : execute.__code__.co_argcount]
    folder = os.path.join(scratch, f"child-{os.getpid()}")

    def prepare(child, given):
        """Gives whether the program's reads are known, having changed `given` if it is to be watched."""
        command, *rest = _words(given["args"], given["shell"]) or [""]
        env = {os.fsdecode(key): os.fsdecode(value) for key, value in (os.environ if given["env"] is None else given["env"]).items()}
        is_python = command == sys.executable or re.fullmatch(r"python[\d.]*", command)
        # Another troth watches the runners that it starts.
        if is_python and not given["executable"] and "TROTH_RUN" not in env:
            if not os.path.isdir(folder):
                os.mkdir(folder)
                with open(os.path.join(folder, "sitecustomize.py"), "w", encoding="utf-8") as file:
                    file.write(SITECUSTOMIZE)
            token, path = f"{os.getpid()}-{next(_numbers)}", env.get("PYTHONPATH")
            handover = json.dumps([token, probes, {"PYTHONPATH": path}])
            added = {"PYTHONPATH": os.pathsep.join(filter(None, [folder, path])), "TROTH_RUN": scratch}
            given["env"] = {**env, **added, "TROTH_CHILD": handover}
            _children[token] = child
            saw("child", token)
            return True
        if READS_ARGUMENTS.fullmatch(command):
            for word in rest:
                if not word.startswith("-"):
                    saw_path("read", os.path.join(os.fsdecode(given["cwd"] or ""), word))
            return True
        return bool(READS_NOTHING.fullmatch(command)) or [command, *rest] == ["git", "--version"]

    def _execute_child(child, *args, **named):
        given = {**dict(zip(names, args)), **named}
        try:
            _starting.is_known = prepare(child, given)
        except (TypeError, ValueError, IndexError, OSError):
            pass  # An argument that makes no sense is for the real function to refuse.
        try:
            return execute(child, **given)
        finally:
            _starting.is_known = False

    subprocess.Popen._execute_child = _execute_child
