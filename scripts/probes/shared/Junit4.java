package trothswitch;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs some methods of a class for Series, where the build uses JUnit 4 by itself. */
final class Junit {
  private static String nameOf(Description test) {
    return test.getMethodName() == null ? "" : test.getMethodName();
  }

  private static String methodOf(Description test) {
    return nameOf(test).replaceAll("(?s)[\\[( ].*", "");
  }

  static void run(Class<?> suite, List<String> methods) {
    Runner runner = Request.aClass(suite).getRunner();
    try {
      new Filter() {
        public boolean shouldRun(Description test) {
          return test.isTest() ? methods.contains(methodOf(test)) : test.getChildren().stream().anyMatch(this::shouldRun);
        }

        public String describe() {
          return "the tests of a trial";
        }
      }.apply(runner);
    } catch (NoTestsRemainException none) {
      return;
    }
    // What is no class of tests gets a runner that only says so.
    if (runner.getClass().getSimpleName().equals("ErrorReportingRunner")) return;
    Set<Description> ended = new HashSet<>();
    JUnitCore core = new JUnitCore();
    core.addListener(new RunListener() {
      private void end(Description test, String outcome, Throwable error) {
        if (ended.add(test)) Series.end(suite, test.getClassName(), nameOf(test), outcome, error);
      }

      public void testStarted(Description test) {
        ended.remove(test);
        Series.start(test.getClassName(), methodOf(test));
      }

      public void testFailure(Failure failure) {
        end(failure.getDescription(), "failed", failure.getException());
      }

      public void testAssumptionFailure(Failure failure) {
        end(failure.getDescription(), "skipped", null);
      }

      public void testIgnored(Description test) {
        end(test, "skipped", null);
      }

      public void testFinished(Description test) {
        end(test, "passed", null);
      }
    });
    core.run(runner);
  }
}
