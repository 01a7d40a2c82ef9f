package trothswitch;

import java.util.List;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs some methods of a class for Series, where the build uses the JUnit Platform. */
final class Junit {
  private static MethodSource methodIn(TestSource source) {
    return source instanceof MethodSource ? (MethodSource) source : null;
  }

  static void run(Class<?> suite, List<String> methods) {
    PostDiscoveryFilter wanted = test -> {
      MethodSource method = methodIn(test.getSource().orElse(null));
      return FilterResult.includedIf(method == null || methods.contains(method.getMethodName()));
    };
    TestExecutionListener listener = new TestExecutionListener() {
      public void executionStarted(TestIdentifier test) {
        MethodSource method = methodIn(test.getSource().orElse(null));
        if (method != null) Series.start(method.getClassName(), method.getMethodName());
      }

      private void end(TestIdentifier test, String outcome, Throwable error) {
        TestSource source = test.getSource().orElse(null);
        MethodSource method = methodIn(source);
        String row = test.getUniqueId().matches("(?s).*:#\\d+\\]") ? test.getUniqueId().replaceAll("(?s).*:#", "[") : "";
        if (method != null) Series.end(suite, method.getClassName(), method.getMethodName() + row, outcome, error);
        else Series.end(suite, source instanceof ClassSource ? ((ClassSource) source).getClassName() : suite.getName(), "", outcome, error);
      }

      public void executionSkipped(TestIdentifier test, String reason) {
        end(test, "skipped", null);
      }

      public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (result.getStatus() == TestExecutionResult.Status.FAILED) end(test, "failed", result.getThrowable().orElse(null));
        else if (result.getStatus() == TestExecutionResult.Status.ABORTED) end(test, "skipped", null);
        else if (test.isTest()) end(test, "passed", null);
      }
    };
    LauncherFactory.create().execute(
        LauncherDiscoveryRequestBuilder.request()
            .selectors(DiscoverySelectors.selectClass(suite))
            .filters(wanted)
            .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
            .build(),
        listener);
  }
}
