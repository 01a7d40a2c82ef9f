"""Runs behave for troth."""

import os
import sys
import traceback

import run_journal as journal
import watcher
from behave import parser
from behave.__main__ import main as run_behave
from behave.model import Scenario, ScenarioOutline
from behave.runner import Context, ModelRunner

OUTCOMES = {"passed": "passed", "skipped": "skipped", "untested": "not-run"}
START = os.getcwd()


def message_of(scenario):
    problems = [
        step.error_message or "the step '%s' is %s" % (step.name, step.status.name)
        for step in scenario.all_steps
        if step.status.name not in OUTCOMES
    ]
    return "\n".join(problems) or getattr(scenario, "error_message", None)


def outcome_of(scenario):
    outcome = OUTCOMES.get(scenario.status.name, "failed")
    # Under @wip, a scenario passes with steps that are not written yet.
    is_partial = outcome == "passed" and any(step.status.name != "passed" for step in scenario.all_steps)
    return "skipped" if is_partial else outcome


def file_of(element):
    return os.path.normpath(os.path.join(START, element.filename))


class Observer:
    def __init__(self):
        self.entries = {}
        self.current = None

    def watch_scenarios(self):
        run = Scenario.run

        def run_watched(scenario, runner):
            runner.config.stop = False
            # A row of a scenario outline goes by the outline's name as it is written.
            parent = getattr(scenario, "parent", None)
            name = parent.name if isinstance(parent, ScenarioOutline) else scenario.name.split(" -- @")[0]
            file, key = file_of(scenario), "%s:%s" % (scenario.filename, scenario.line)
            entry = self.current = self.entries.get(key) or journal.Entry(file=file, titles=[name], key=key)
            self.entries[key], has_failed = entry, entry.outcome == "failed"
            entry.update(running=True, message=None)
            watcher.begin(file, key)
            failed = run(scenario, runner)
            watcher.end()
            outcome = "failed" if failed or entry.fields["message"] else outcome_of(scenario)
            message = (entry.fields["message"] or message_of(scenario)) if outcome == "failed" else None
            entry.update(running=None, outcome=outcome, message=message, retried=has_failed and outcome == "passed")
            self.current = None
            return failed

        Scenario.run = run_watched

    def reporting(self, words, function):
        """A hook or a cleanup, whose error behave only prints. It takes the context first."""

        def call(context, *args):
            try:
                return function(context, *args)
            except (Exception, SystemExit) as error:
                feature = getattr(context, "feature", None)
                if self.current:
                    self.current.update(message="%s failed: %s" % (words, journal.describe(error)))
                else:
                    journal.failed_around(words, journal.describe(error), file_of(feature) if feature else "")
                raise

        return call

    def watch_hooks(self):
        run_model = ModelRunner.run_model

        def run_watched(runner, *args, **options):
            for name, hook in list(runner.hooks.items()):
                if name.startswith(("before_", "after_")) and callable(hook):
                    runner.hooks[name] = self.reporting("the %s hook" % name, hook)
            return run_model(runner, *args, **options)

        ModelRunner.run_model = run_watched
        if hasattr(Context, "_do_cleanups"):
            Context._do_cleanups = self.reporting("a cleanup", Context._do_cleanups)


def watch_parsing():
    """behave gives up at a feature that it cannot parse, which leaves that file as the one that was running."""
    parse_file = parser.parse_file

    def parse_watched(filename, *args, **options):
        loading = journal.Entry(file=os.path.normpath(os.path.join(START, filename)), titles=[], running=True)
        feature = parse_file(filename, *args, **options)
        loading.update(running=None)
        return feature

    parser.parse_file = parse_watched


def main():
    watch_parsing()
    observer = Observer()
    observer.watch_scenarios()
    observer.watch_hooks()
    journal.start()
    try:
        status = run_behave(["--no-junit"] + sys.argv[1:] + journal.MODULES)
    except Exception as error:
        traceback.print_exc()
        journal.failed_to_load(error)
        status = 1
    if status == 0 or journal.has_entries():
        journal.finish(status)
    sys.exit(status)


if __name__ == "__main__":
    main()
