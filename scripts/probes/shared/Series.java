package trothswitch;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;

/**
 * Runs many trials in one JVM. Each loads the project's own classes afresh, and all share the libraries.
 * The arguments are the file of the orders, that of the report, the build's system properties, and the project's part of
 * the class path. lib/runners/shared/java/series.ts writes and reads them.
 */
public final class Series {
  private static PrintStream report;
  private static String trial;

  static void start(String className, String method) {
    Switch.moveTo(className.replaceAll(".*\\.", "").replaceAll("(?<=.)\\$", " > ") + " > " + method);
  }

  /** An empty name stands for the class as a whole. */
  static synchronized void end(Class<?> suite, String className, String name, String outcome, Throwable error) {
    if (error instanceof AssertionError) Switch.blameLastCheck();
    Switch.moveTo("");
    String message = error == null ? "" : error.getClass().getSimpleName() + ": " + error.getMessage();
    report.println("{\"trial\":" + trial + ",\"suite\":" + Switch.quoted(suite.getName()) + ",\"className\":" + Switch.quoted(className)
        + ",\"name\":" + Switch.quoted(name) + ",\"outcome\":\"" + outcome + "\",\"message\":"
        + Switch.quoted(message.substring(0, Math.min(message.length(), 500))) + "}");
  }

  private static void run(ClassLoader loader, String[] classes, List<String> methods) {
    for (String name : classes) {
      try {
        Class<?> suite = Class.forName(name, false, loader);
        Junit.run(suite, methods);
      } catch (Throwable error) {
        end(Series.class, name, "", "failed", error);
      }
    }
  }

  public static void main(String[] args) throws Exception {
    report = new PrintStream(new FileOutputStream(args[1], true), true, "UTF-8");
    Properties given = new Properties();
    try (InputStream text = new FileInputStream(args[2])) {
      given.load(text);
    }
    given.keySet().removeIf(key -> key.toString().matches("(org\\.gradle|jdk\\.module|sun\\.java)\\..*|java\\.security\\.manager"));
    Properties own = System.getProperties();
    List<URL> path = new ArrayList<>();
    for (String each : args[3].split(File.pathSeparator)) path.add(new File(each).toURI().toURL());
    PrintStream silent = new PrintStream(new OutputStream() {
      public void write(int ignored) {}
    });
    Switch.isTold = true;

    for (String order : Files.readAllLines(Paths.get(args[0]))) {
      // Its number, its plan, the milliseconds after which it has hung, its classes and its methods.
      String[] fields = order.split("\t", -1);
      trial = fields[0];
      Properties fresh = new Properties();
      fresh.putAll(own);
      fresh.putAll(given);
      System.setProperties(fresh);
      System.setOut(silent);
      System.setErr(silent);
      Switch.open(fields[1]);
      long since = System.nanoTime();
      try (URLClassLoader loader = new URLClassLoader(path.toArray(new URL[0]), Series.class.getClassLoader())) {
        Thread thread = new Thread(() -> run(loader, fields[3].split(","), Arrays.asList(fields[4].split(","))), "main");
        thread.setContextClassLoader(loader);
        thread.start();
        thread.join(Long.parseLong(fields[2]));
        boolean hasHung = thread.isAlive();
        Switch.moveTo("");
        report.println("{\"trial\":" + trial + ",\"seconds\":" + (System.nanoTime() - since) / 1e9 + ",\"hasHung\":" + hasHung + "}");
        if (hasHung) break;
      }
    }
    Runtime.getRuntime().halt(0);
  }
}
