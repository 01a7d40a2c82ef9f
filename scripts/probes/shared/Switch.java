package trothswitch;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import java.util.Scanner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What rewritten Java calls. troth adds it to the sources of the copy in which mutants run, so it keeps to the language
 * of Java 6. lib/runners/shared/trial.ts describes what it reads and writes.
 */
@SuppressWarnings("all")
public final class Switch {
  private static volatile int mutant = -1;
  private static long limit = Long.MAX_VALUE;
  private static long steps;
  private static String plan = "";
  private static String mark = "";
  private static String lastCheck;
  private static OutputStream events;
  private static BitSet reached = new BitSet();
  private static final Map<String, Integer> checks = new LinkedHashMap<String, Integer>();
  /** Set where a listener tells when each test starts, which is before its set-up. */
  static boolean isTold;

  static {
    String path = System.getenv("TROTH_TRIAL");
    if (path != null) open(path);
    Runtime.getRuntime().addShutdownHook(new Thread() {
      public void run() {
        moveTo("");
      }
    });
  }

  private Switch() {}

  static synchronized void open(String path) {
    try {
      if (events != null) events.close();
      Scanner text = new Scanner(new FileInputStream(path), "UTF-8").useDelimiter("\\A");
      plan = text.next();
      text.close();
      events = textOf("events").length() == 0 ? null : new FileOutputStream(textOf("events"), true);
      limit = numberOf("limit");
      mutant = events == null ? -1 : (int) numberOf("mutant");
      reached = new BitSet();
      if (events == null && !Boolean.getBoolean("troth.series")) describeJvm(new File(path).getParentFile());
    } catch (IOException error) {
      throw new IllegalStateException(error);
    }
  }

  private static String found(String pattern) {
    Matcher matcher = Pattern.compile(pattern).matcher(plan);
    return matcher.find() ? matcher.group(1) : "";
  }

  private static long numberOf(String key) {
    return Long.parseLong(found("\"" + key + "\":(\\d+)"));
  }

  private static String textOf(String key) {
    return found("\"" + key + "\":\"((?:\\\\.|[^\"\\\\])*+)\"").replaceAll("\\\\(.)", "$1");
  }

  /** Leaves what it takes to start another JVM like the one that the build has started. */
  private static void describeJvm(File folder) throws IOException {
    StringBuilder path = new StringBuilder();
    for (String key : new String[] {"surefire.test.class.path", "java.class.path", "jdk.module.path"})
      path.append(System.getProperty(key, "")).append(File.pathSeparator);
    // A build tool may bring these along in a loader of its own.
    for (String name : "platform.launcher.Launcher platform.engine.TestEngine platform.commons.JUnitException jupiter.engine.JupiterTestEngine vintage.engine.VintageTestEngine".split(" ")) {
      try {
        Class<?> type = Class.forName("org.junit." + name, false, Thread.currentThread().getContextClassLoader());
        path.append(new File(type.getProtectionDomain().getCodeSource().getLocation().toURI())).append(File.pathSeparator);
      } catch (Throwable absent) {
        // The project does without it.
      }
    }
    StringBuilder flags = new StringBuilder();
    try {
      Object bean = Class.forName("java.lang.management.ManagementFactory").getMethod("getRuntimeMXBean").invoke(null);
      Object all = Class.forName("java.lang.management.RuntimeMXBean").getMethod("getInputArguments").invoke(bean);
      for (Object flag : (Iterable<?>) all) flags.append(flags.length() > 0 ? "," : "").append(quoted((String) flag));
    } catch (Throwable absent) {
      // By reflection, since a module that does not require java.management could not compile the call.
    }
    File file = File.createTempFile("jvm-", ".json", folder);
    OutputStream out = new FileOutputStream(file);
    out.write(("{\"home\":" + quoted(System.getProperty("java.home")) + ",\"cwd\":" + quoted(System.getProperty("user.dir"))
        + ",\"path\":" + quoted(path.toString()) + ",\"flags\":[" + flags + "]}\n").getBytes("UTF-8"));
    out.close();
    Properties own = new Properties();
    for (String key : System.getProperties().stringPropertyNames()) own.setProperty(key, System.getProperty(key));
    out = new FileOutputStream(file + ".properties");
    own.store(out, null);
    out.close();
  }

  static String quoted(String text) {
    StringBuilder json = new StringBuilder("\"");
    for (char each : text.toCharArray())
      json.append(each < ' ' || each > '~' || each == '"' || each == '\\' ? "\\u" + Integer.toHexString(0x10000 + each).substring(1) : String.valueOf(each));
    return json + "\"";
  }

  private static synchronized void write(String of, String fields) {
    try {
      if (events != null) events.write(("{\"mark\":" + quoted(of) + fields + "}\n").getBytes("UTF-8"));
    } catch (IOException error) {
      throw new IllegalStateException(error);
    }
  }

  /** Tells what was gathered under the present mark, and goes on under another. */
  static synchronized void moveTo(String next) {
    if (mutant == 0) {
      write(mark, ",\"steps\":" + steps + ",\"reached\":" + reached.toString().replace('{', '[').replace('}', ']'));
      for (Map.Entry<String, Integer> each : checks.entrySet())
        write(mark, ",\"checks\":" + each.getValue() + ",\"at\":" + quoted(each.getKey()));
    }
    reached = new BitSet();
    checks.clear();
    lastCheck = null;
    steps = 0;
    mark = next;
  }

  /** Starts the body of every test. */
  public static void enter(String test) {
    if (!isTold) moveTo(test);
  }

  /** Fails a test in which a mutant loops. Code may catch that and go on, and then the JVM ends. */
  public static void step() {
    if (++steps <= limit) return;
    if (steps == limit + 1) write(mark, ",\"looped\":true");
    if (steps > limit + 1000) Runtime.getRuntime().halt(3);
    throw new Error("troth: this mutant loops");
  }

  /** Whether a mutant is on. The number is negative in code that runs as its class loads. */
  public static boolean on(int signed) {
    step();
    int number = Math.abs(signed);
    if ((mutant == 0 || mutant == number) && !reached.get(number)) note(number, signed < 0);
    return mutant == number;
  }

  private static synchronized void note(int number, boolean isLoading) {
    reached.set(number);
    if (mutant != 0 || isLoading) write(isLoading ? "" : mark, ",\"reached\":[" + number + "]");
  }

  /** Stands before each check. */
  public static synchronized void check(String at) {
    lastCheck = at;
    if (mutant == 0) checks.put(at, checks.containsKey(at) ? checks.get(at) + 1 : 1);
  }

  /** Told of a check that has failed. Gives whether that is to end its test. */
  public static synchronized boolean fails(String at) {
    boolean isWaived = found("\"waived\":(\\[[^\\]]*\\])").contains("\"" + at + "\"");
    write(mark, isWaived ? ",\"waivedAt\":" + quoted(at) : ",\"checkFailed\":true,\"failedAt\":" + quoted(at));
    lastCheck = null;
    return !isWaived;
  }

  /** Told of a test that an assertion has failed. Some checks stand where no `catch` can. */
  static synchronized void blameLastCheck() {
    if (lastCheck != null) fails(lastCheck);
  }

  /** Stands around a file that is to be deleted or overwritten, and keeps a mutant from destroying the user's. */
  public static <T> T own(T place) {
    if (mutant <= 0 || !(place instanceof File || place instanceof Path || place instanceof String)) return place;
    try {
      File file = new File(place.toString()).getCanonicalFile();
      if (!file.getPath().startsWith(textOf("own") + File.separator) && isOlder(file, numberOf("since")))
        throw new Error("troth does not let a mutant destroy " + file);
    } catch (IOException noPath) {
      // The call itself will say so.
    }
    return place;
  }

  private static boolean isOlder(File file, long since) {
    File[] inside = file.listFiles();
    if (inside != null) for (File each : inside) if (isOlder(each, since)) return true;
    return file.isFile() && file.lastModified() < since;
  }
}
