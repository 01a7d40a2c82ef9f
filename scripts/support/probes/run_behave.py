"""Runs behave for troth."""

import os
import sys
import traceback

import watcher
from behave.__main__ import main as run_behave
from behave.model import Scenario, ScenarioOutline

OUTCOMES = {"passed": "passed", "skipped": "skipped", "untested": "skipped"}


def message_of(scenario):
    problems = [
        step.error_message or "the step '%s' is %s" % (step.name, step.status.name)
        for step in scenario.all_steps
        if step.status.name not in OUTCOMES
    ]
    return "\n".join(problems) or getattr(scenario, "error_message", None)


def main():
    tests = []
    run_scenario = Scenario.run

    def run_watched(scenario, runner):
        # A row of a scenario outline goes by the outline's name as it is written.
        parent = getattr(scenario, "parent", None)
        name = parent.name if isinstance(parent, ScenarioOutline) else scenario.name.split(" -- @")[0]
        file, key = os.path.join(start, scenario.filename), str(len(tests))
        watcher.begin(os.path.normpath(file))
        try:
            return run_scenario(scenario, runner)
        finally:
            watcher.end(key)
            outcome = OUTCOMES.get(scenario.status.name, "failed")
            message = message_of(scenario) if outcome == "failed" else None
            tests.append(
                {"file": os.path.normpath(file), "titles": [name], "key": key, "outcome": outcome, "message": message}
            )

    start = os.getcwd()
    Scenario.run = run_watched
    watcher.start()
    try:
        has_report = run_behave(["--no-junit"] + sys.argv[1:]) == 0 or tests
    except Exception as error:
        traceback.print_exc()
        has_report = tests = watcher.failed_to_load(error)
    if has_report:
        watcher.finish(tests)


if __name__ == "__main__":
    main()
