"""Runs pytest for troth, for test modules and for the features that pytest-bdd binds."""

import importlib.util
import os
import sys

import pytest
import watcher

FILES = set(watcher.PLAN["files"])
HAS_FEATURES = any(file.endswith(".feature") for file in FILES)
COMPLETE = (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED, pytest.ExitCode.NO_TESTS_COLLECTED)


def scenario_of(item):
    """pytest-bdd keeps it on the test function until version 8, and in a registry after that."""
    function = getattr(item, "obj", None)
    registry = getattr(sys.modules.get("pytest_bdd.scenario"), "scenario_wrapper_template_registry", None)
    return getattr(function, "__scenario__", None) or (registry and function and registry.get(function))


def identify(item):
    scenario = HAS_FEATURES and scenario_of(item)
    feature = scenario and os.path.realpath(scenario.feature.filename)
    if feature in FILES:
        return {"file": feature, "titles": [scenario.name]}
    classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
    name = getattr(item, "originalname", None) or item.name
    module = str(getattr(item, "path", None) or item.fspath)
    return {"file": module, "titles": classes + [name], "row": item.name[len(name) + 1 : -1] or None}


def message_of(report):
    crash = getattr(report.longrepr, "reprcrash", None)
    return crash.message if crash else str(report.longrepr)


class Plugin:
    def __init__(self):
        self.tests = {}

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self, early_config):
        # pytest-cov would write into the project.
        early_config.known_args_namespace.no_cov = True
        _, error, _ = (yield).excinfo or (None, None, None)
        if type(error).__name__ == "ConftestImportFailure":
            self.tests.update(enumerate(watcher.failed_to_load(error.__cause__)))

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config):
        # The workers of pytest-xdist could not be watched.
        vars(config.option).update(numprocesses=0, dist="no", no_cov=True)
        yield

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector):
        report = (yield).get_result()
        path = str(getattr(collector, "path", None) or collector.fspath)
        if isinstance(collector, pytest.Module):
            watcher.note("test-file", path)
        if report.failed:
            for file in [path] if path in FILES else FILES:
                self.tests[path, file] = {
                    "file": file,
                    "titles": [],
                    "outcome": "failed",
                    "message": str(report.longrepr),
                }

    def pytest_collection_modifyitems(self, items):
        items[:] = [item for item in items if identify(item)["file"] in FILES]

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef):
        if fixturedef.scope in ("session", "package"):
            with watcher.shared():
                yield
        else:
            yield

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item):
        test = self.tests[item.nodeid] = dict(identify(item), key=item.nodeid, outcome="skipped")
        watcher.begin(test["file"])
        yield
        watcher.end(item.nodeid)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self):
        with watcher.untraced():
            yield

    def pytest_runtest_logreport(self, report):
        test = self.tests.get(report.nodeid)
        if not test or test["outcome"] == "failed":
            return
        if report.failed:
            test.update(outcome="failed", message=message_of(report))
        elif report.when == "call":
            test["outcome"] = "passed" if report.passed and not hasattr(report, "wasxfail") else "skipped"


def main():
    if HAS_FEATURES and not importlib.util.find_spec("pytest_bdd"):
        sys.exit("No module named 'pytest_bdd'")
    plugin = Plugin()
    cache = os.path.join(watcher.SCRATCH, "pytest-cache")
    watcher.start()
    flags = ["--maxfail=0", "--continue-on-collection-errors", "--tb=short", "-o", "cache_dir=" + cache]
    status = None
    try:
        status = pytest.main(flags + sys.argv[1:], plugins=[plugin])
    finally:
        # pytest may raise as it ends, over a warning that a test left behind. The verdicts stand.
        if status in COMPLETE or plugin.tests:
            watcher.finish(plugin.tests.values())


if __name__ == "__main__":
    main()
