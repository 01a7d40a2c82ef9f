"""Runs pytest for troth, for test modules and for the features that pytest-bdd binds."""

import importlib.util
import os
import re
import sys
import traceback
import types

import pytest
import run_bytecode as bytecode
import run_examples as examples
import run_journal as journal
import run_trials as trials
import troth_django_databases as django_databases
import troth_django_reads as django_reads
import watcher
from _pytest.assertion import rewrite
from troth_pytest_doctests import Doctests, doctest_failure, is_doctest, path_of

FILES = set(journal.FILES)
HAS_FEATURES = any(file.endswith(".feature") for file in FILES)
# What pytest-rerunfailures and pytest-retry call an attempt that failed.
RETRIES = ("rerun", "retried")


def scenario_of(item):
    """pytest-bdd keeps it on the test function until version 8, and in a registry after that."""
    if "pytest_bdd" not in sys.modules:
        return None
    function = getattr(item, "obj", None)
    registry = getattr(sys.modules.get("pytest_bdd.scenario"), "scenario_wrapper_template_registry", None)
    is_function = isinstance(function, types.FunctionType)
    return getattr(function, "__scenario__", None) or (registry and is_function and registry.get(function))


def suites_of(node):
    """The classes around a node, and the blocks of pytest-describe."""
    is_suite = lambda each: isinstance(each, pytest.Class) or type(each).__name__ == "DescribeBlock"
    return [each.name for each in node.listchain() if is_suite(each)]


def identify(item):
    scenario = scenario_of(item)
    feature = scenario and os.path.realpath(scenario.feature.filename)
    if feature in FILES:
        return {"file": feature, "titles": [scenario.name]}
    name = getattr(item, "originalname", None) or item.name
    module = path_of(item)
    if is_doctest(item):
        return {"file": module, "titles": examples.titles_of(item.dtest)}
    row = item.name[len(name) + 1 : -1] or None
    return {"file": module, "titles": suites_of(item) + [name], "row": row, "feature": feature or None}


def is_wanted(item, files):
    test = identify(item)
    return test["file"] in files and trials.switch.wants(test["titles"])


def turn_in_test_paths(config):
    """A plain run takes `testpaths` in their order, and the tests of one may need what those before have set up."""
    root = str(getattr(config, "rootpath", None) or config.rootdir)
    folders = [os.path.join(os.path.normpath(os.path.join(root, path)), "") for path in config.getini("testpaths")]
    return lambda item: next((at for at, each in enumerate(folders) if (path_of(item) + os.sep).startswith(each)), 0)


def run_trial(session, trial):
    items = [item for item in session.items if is_wanted(item, [trial["file"]])]
    session.testsfailed = 0
    for item, following in zip(items, items[1:] + [None]):
        item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
        if trial["bail"] and session.testsfailed:
            session._setupstate.teardown_exact(None)
            break
    return journal.report(trial["file"])


def message_of(report):
    crash = getattr(report.longrepr, "reprcrash", None)
    return getattr(report, "doctest_failure", None) or (crash.message if crash else str(report.longrepr))


def failed_teardowns(error, owner=None):
    """Each error in a teardown, with the fixture that raised it and the node that the fixture served."""
    name = None
    for frame, _ in traceback.walk_tb(error.__traceback__):
        fixture, request = frame.f_locals.get("self"), frame.f_locals.get("request")
        if type(fixture).__name__ == "FixtureDef" and request:
            owner = fixture, request.node
        elif re.fullmatch("tear_?down_?(class|module)", frame.f_code.co_name, re.I):
            name = frame.f_code.co_name
    if "ExceptionGroup" in type(error).__name__:
        for inner in error.exceptions:
            yield from failed_teardowns(inner, owner)
    elif owner:
        yield error, name or "the teardown of the fixture " + owner[0].argname, owner[1]
    else:
        yield error, None, None


def report_shared_teardowns(item, error):
    """pytest files the teardown of a class, module or session under its last test. Gives whether all were such."""
    found = list(failed_teardowns(error))
    shared = [each for each in found if each[2] not in (None, item)]
    for error, words, node in shared:
        is_in_file = isinstance(node, (pytest.Class, pytest.Module)) and not isinstance(node, pytest.Package)
        file = identify(item)["file"] if is_in_file and not HAS_FEATURES else ""
        journal.failed_around(words, journal.describe(error), file, suites_of(node))
    return len(shared) == len(found)


class Attempts:
    """What pytest has said so far of the test that is running."""

    def __init__(self, entry):
        self.entry, self.subtests, self.has_failed, self.is_teardown_shared = entry, set(), False, False

    def take(self, report):
        if report.outcome in RETRIES:
            self.has_failed = True
            self.subtests.clear()
            self.entry.update(outcome="not-run", message=None)
        elif self.entry.outcome == "failed" or (report.when == "teardown" and self.is_teardown_shared):
            pass
        elif report.failed:
            self.entry.update(outcome="failed", message=message_of(report))
        else:
            outcome = "expected-failure" if hasattr(report, "wasxfail") else report.outcome
            if type(report).__name__.lower() == "subtestreport":
                self.subtests.add(outcome)
                self.entry.add_subtest(report.head_line[len(report.location[2]) :].strip(), outcome)
            elif report.when == "call" or (report.when == "setup" and report.skipped):
                if outcome == "passed" and self.subtests and "passed" not in self.subtests:
                    outcome = min(self.subtests)
                self.entry.update(outcome=outcome, retried=(outcome == "passed" and self.has_failed) or None)


class Plugin:
    def __init__(self):
        self.waiting = {}
        self.current = None

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self, early_config):
        # pytest-cov would write into the project.
        early_config.known_args_namespace.no_cov = True
        _, error, _ = (yield).excinfo or (None, None, None)
        if type(error).__name__ == "ConftestImportFailure":
            journal.failed_to_load(error.__cause__)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config):
        # The workers of pytest-xdist could not be watched.
        vars(config.option).update(numprocesses=0, dist="no", no_cov=True)
        if "PYTEST_XDIST_WORKER" in os.environ:
            name, count = os.environ["PYTEST_XDIST_WORKER"], int(os.environ["PYTEST_XDIST_WORKER_COUNT"])
            config.workerinput = {"workerid": name, "workercount": count, "testrunuid": str(os.getppid())}
        yield

    def pytest_configure(self, config):
        self.doctests = Doctests(config, FILES)

    @pytest.hookimpl(trylast=True)
    def pytest_sessionstart(self):
        if "django.conf" in sys.modules:
            django_reads.watch()
            # The forks and lanes of mutants would otherwise share one test database.
            if trials.IS_TRIAL:
                django_databases.isolate()

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector):
        path = path_of(collector)
        loading = path in FILES and journal.Entry(file=path, titles=[], running=True)
        report = (yield).get_result()
        if loading:
            loading.update(running=None)
        if isinstance(collector, pytest.Module):
            watcher.note("test-file", path)
        if report.failed:
            for file in [path] if path in FILES else journal.FILES:
                journal.Entry(file=file, titles=[], outcome="failed", message=str(report.longrepr))

    def pytest_collection_modifyitems(self, config, items):
        items[:] = [item for item in self.doctests.sift(items) if is_wanted(item, FILES)]
        items.sort(key=turn_in_test_paths(config))

    def pytest_collection_finish(self, session):
        # Only a failure's message is kept, and for any other style pytest parses the whole test file each time.
        session.config.option.tbstyle = "native"
        if not trials.ORDER:
            self.waiting = {item: self.new_entry(item) for item in session.items}

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session):
        if trials.ORDER:
            trials.run_series(lambda trial: run_trial(session, trial))

    def new_entry(self, item):
        return journal.Entry(**identify(item), key=item.nodeid, outcome="not-run")

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef):
        if fixturedef.scope in ("session", "package"):
            with watcher.shared():
                yield
        else:
            yield

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item):
        entry = self.waiting.pop(item, None) or self.new_entry(item)
        self.current = Attempts(entry)
        entry.update(running=True)
        if is_doctest(item):
            examples.watch()
        watcher.begin(entry.fields["file"], item.nodeid)
        result = yield
        django_reads.end_test()
        watcher.end()
        if not result.excinfo:
            entry.update(running=None)
        self.current = None

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_teardown(self, item):
        # A crash here may come from a fixture that other tests shared.
        ending = journal.Entry(file=identify(item)["file"], titles=[], around="a teardown", running=True)
        yield
        ending.update(running=None)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item, call):
        with watcher.untraced():
            result = yield
            if result.excinfo or not self.current or not result.get_result().failed:
                return
            # A plugin that retries may keep this report from the log.
            self.current.has_failed = True
            if trials.IS_TRIAL and call.excinfo:
                trials.switch.failed(call.excinfo.value)
            if is_doctest(item) and call.excinfo:
                result.get_result().doctest_failure = doctest_failure(call.excinfo.value)
            if call.when == "teardown" and call.excinfo:
                self.current.is_teardown_shared = report_shared_teardowns(item, call.excinfo.value)

    def pytest_runtest_logreport(self, report):
        if self.current:
            self.current.take(report)


class OnlyModules:
    """Keeps a folder that stands in for a module from bringing its other tests along."""

    def __init__(self):
        self.wanted = set()
        for path in journal.MODULES:
            while path not in self.wanted:
                self.wanted.add(path)
                path = os.path.dirname(path)

    def pytest_ignore_collect(self, collection_path):
        return (str(collection_path) not in self.wanted and collection_path.name != "__init__.py") or None


def argument_for(module):
    """pytest takes `[` and `::` in a path for part of a test's name, so a folder above stands in for such a path."""
    path = os.path.relpath(module)
    while "[" in path or "::" in path:
        path = os.path.dirname(path)
    return os.path.join(os.curdir, path)


def keep_bytecode_by_content():
    """pytest keeps bytecode of its own for the modules whose assertions it rewrites."""
    read, make = rewrite._read_pyc, rewrite._rewrite_test

    def unless_own(source, *rest):
        return None if bytecode.is_own_source(source) else read(source, *rest)

    def remembered(path, config):
        with open(path, "rb") as file:
            source = file.read()
        # A plugin may rewrite in its own way.
        rewriters = [each.__code__.co_filename for each in (make, rewrite.rewrite_asserts, rewrite.AssertionRewriter.run)]
        manner = pytest.__version__, config.getini("enable_assertion_pass_hook"), rewriters
        return os.stat(path), bytecode.compiled(path, source, manner, lambda: make(path, config)[1])

    rewrite._read_pyc, rewrite._rewrite_test = unless_own, remembered


def collect_each_folder_once():
    """For each file among its arguments, pytest 8 would collect the whole folder again."""
    collect = getattr(pytest.Session, "_collect_one_node", None)
    if collect:
        pytest.Session._collect_one_node = lambda session, node, handle_dupes=True: collect(session, node, True)


def main():
    if HAS_FEATURES and not importlib.util.find_spec("pytest_bdd"):
        sys.exit("No module named 'pytest_bdd'")
    paths = list(dict.fromkeys(map(argument_for, journal.MODULES)))
    plugins = [Plugin()] + ([OnlyModules()] if any(map(os.path.isdir, paths)) else [])
    cache = os.path.join(watcher.SCRATCH, "pytest-cache")
    flags = ["--maxfail=0", "--continue-on-collection-errors", "--tb=short", "-o", "cache_dir=" + cache]
    if trials.IS_TRIAL:
        stop = "--maxfail=1" if trials.switch.plan["bail"] else "--maxfail=0"
        flags += [stop, "--tb=native", "--basetemp=" + os.path.join(watcher.SCRATCH, "pytest-tmp")]
    keep_bytecode_by_content()
    collect_each_folder_once()
    journal.start()
    try:
        status = pytest.main(flags + sys.argv[1:] + paths, plugins=plugins)
    except Exception as error:
        # As it ends, pytest raises what a hook raised, or a warning that a test left behind.
        if not journal.has_entries():
            raise
        errors = getattr(error, "exceptions", [error])
        journal.failed_around("the end of the run", "".join(map(journal.describe, errors)))
        status = pytest.ExitCode.TESTS_FAILED
    # A run of the whole suite would have found tests in other files.
    if status == pytest.ExitCode.NO_TESTS_COLLECTED:
        journal.finish(0)
    if status == pytest.ExitCode.OK or journal.has_entries():
        journal.finish(status)
    sys.exit(status)


if __name__ == "__main__":
    main()
