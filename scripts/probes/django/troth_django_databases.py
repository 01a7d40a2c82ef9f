"""Gives each run test databases of its own, and keeps it away from the real ones."""

import functools
import os
import tempfile

import watcher

# The longest name that PostgreSQL takes is 63, and a clone adds to it.
MAX_STEM = 40
CLONE = "fork"

# By alias, the name of the real database.
_real = {}
_is_on_purpose = False
_made_late = []
# Set while tests run. A test that declared no database may still use the one that a run of all tests would have made.
is_testing = False
# The error that shows a database to be out of reach, and whether code asked for a real one.
unreachable = None
was_diverted = False


def _is_sqlite(connection):
    return connection.vendor == "sqlite"


def _is_in_memory(connection):
    return _is_sqlite(connection) and connection.is_in_memory_db()


def _scratch_file(alias):
    return os.path.join(tempfile.mkdtemp(dir=watcher.SCRATCH), f"{alias}.sqlite3")


def _own_name(connection):
    """Another run may be using the usual name, and a developer may be keeping that database."""
    creation = connection.creation
    name = creation._get_test_db_name()
    if _is_sqlite(connection):
        return None if creation.is_in_memory_db(name) else _scratch_file(connection.alias)
    return None if connection.vendor == "oracle" else f"{name[:MAX_STEM]}_troth{os.getpid()}"


def _on_purpose(method):
    """Django reaches the server through another database as it makes or drops one."""

    @functools.wraps(method)
    def wrapped(*args, **named):
        global _is_on_purpose, unreachable
        _is_on_purpose, before = True, _is_on_purpose
        try:
            return method(*args, **named)
        except (Exception, SystemExit) as error:
            # Django prints the server's words, and exits.
            unreachable = unreachable or (error.__context__ if isinstance(error, SystemExit) else error)
            raise
        finally:
            _is_on_purpose = before

    return wrapped


def isolate():
    from django.db.backends.base.creation import BaseDatabaseCreation

    create = BaseDatabaseCreation.create_test_db

    @functools.wraps(create)
    def create_own(creation, verbosity=1, autoclobber=False, *rest, **named):
        connection = creation.connection
        settings = connection.settings_dict
        _real.setdefault(connection.alias, settings["NAME"])
        settings["TEST"]["NAME"] = _own_name(connection) or settings["TEST"]["NAME"]
        for name in ("_create_test_db", "_clone_test_db", "_destroy_test_db"):
            setattr(creation, name, _on_purpose(getattr(creation, name)))
        if "keepdb" in named:
            named["keepdb"] = False
        return create(creation, verbosity, True, *rest, **named)

    BaseDatabaseCreation.create_test_db = create_own


def _is_real(connection):
    from django.db import connections

    declared = connections.settings if hasattr(connections, "settings") else connections.databases
    if _is_on_purpose or connection.alias not in declared or connection.vendor in ("oracle", "unknown"):
        return False
    name = _real.setdefault(connection.alias, declared[connection.alias]["NAME"])
    is_made = connection.settings_dict["NAME"] != name
    return not is_made and (is_testing or not _is_in_memory(connection))


def guard():
    """Code that asks for a real database gets a test database, or an empty one before the tests have started."""
    from django.db.backends.base.base import BaseDatabaseWrapper

    connect = BaseDatabaseWrapper.connect

    @functools.wraps(connect)
    def connect_safely(connection):
        global was_diverted
        if not _is_real(connection):
            return connect(connection)
        if is_testing:
            return _make_late(connection)
        was_diverted = True
        settings = connection.settings_dict
        empty = _scratch_file(connection.alias) if _is_sqlite(connection) else None
        connection.settings_dict = {**settings, "NAME": empty}
        try:
            return _on_purpose(connect)(connection)
        finally:
            connection.settings_dict = settings

    BaseDatabaseWrapper.connect = connect_safely


def _make_late(connection):
    name = connection.settings_dict["NAME"]
    with watcher.shared():
        connection.creation.create_test_db(verbosity=0, autoclobber=True)
    _made_late.append((connection, name))


def begin_tests():
    """A connection that was diverted must not serve the tests."""
    global is_testing
    from django.db import connections

    for connection in connections.all() if was_diverted else ():
        if _is_real(connection):
            connection.close()
    is_testing = True


def end_tests():
    global is_testing
    is_testing = False
    while _made_late:
        connection, name = _made_late.pop()
        connection.creation.destroy_test_db(name, verbosity=0)


def _shared_by_forks():
    """A fork has its own copy of a database in memory, but not of one in a file or on a server."""
    from django.db import connections

    made = [each for each in connections.all() if each.settings_dict["NAME"] != _real.get(each.alias, each.settings_dict["NAME"])]
    return [each for each in made if not _is_in_memory(each)]


def before_forks():
    for connection in _shared_by_forks():
        connection.close()
        getattr(connection, "close_pool", lambda: None)()


def in_fork():
    """Each trial starts from a clone, as a worker of `--parallel` does: one that is stopped leaves rows behind."""
    from django.db import connections

    for name, sharers in _by_name(connections).items():
        sharers[0].creation.clone_test_db(CLONE, verbosity=0, autoclobber=True)
        clone = sharers[0].creation.get_test_db_clone_settings(CLONE)["NAME"]
        for connection in sharers:
            connection.close()
            connection.settings_dict["NAME"] = clone


def _by_name(connections):
    """Each shared database with the connections to it, its maker first. The others are mirrors."""
    makers = [each for each in _shared_by_forks() if "_clone_test_db" in vars(each.creation)]
    name_of = lambda connection: connection.settings_dict["NAME"]
    return {
        name_of(maker): [maker, *(each for each in connections.all() if each is not maker and name_of(each) == name_of(maker))]
        for maker in makers
    }


def after_forks():
    """The process ends without Django's own teardown."""
    from django.db import connections

    for name, (maker, *_) in _by_name(connections).items():
        for each in (maker.creation.get_test_db_clone_settings(CLONE)["NAME"], name):
            try:
                maker.creation._destroy_test_db(each, 0)
            except Exception:
                pass  # No trial got as far as its clone.
