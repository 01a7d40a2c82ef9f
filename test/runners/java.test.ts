import assert from 'node:assert/strict';
import { test } from 'node:test';
import { GRADLE_FILES, gradleScript, JAVA_ENV, LIBRARIES, MAVEN_FILES, pom } from '../support/faulty-java.ts';
import { chosenFor, runnerRepo, UNRELATED } from '../support/runners.ts';
import { needs } from '../support/tools.ts';

/** A build takes seconds, so some tests run only with TROTH_SLOW. */
const slow = (program) => (process.env.TROTH_SLOW ? [needs(program)] : []);

const CART = 'src/main/java/shop/Cart.java';
const TESTS = 'src/test/java/shop';
const CART_TEST = `${TESTS}/CartTest.java`;
const FIVE = 'package shop;\nimport static org.junit.jupiter.api.Assertions.*;\nimport org.junit.jupiter.api.*;\n';
const SMALL = {
  [CART]: 'package shop;\npublic class Cart {\n  public static int total() { return 30; }\n}\n',
  [CART_TEST]: `${FIVE}class CartTest {\n  @Test void adds() { assertEquals(30, Cart.total()); }\n}\n`,
};
const KINDS = {
  ...SMALL,
  [CART_TEST]: `${FIVE}import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.*;
@DisplayName("A cart") class CartTest extends Contract {
  @Test @DisplayName("adds up") void adds() { org.assertj.core.api.Assertions.assertThat(Cart.total()).isEqualTo(30); }
  @Test @Disabled void off() {}
  @Test void assumes() { Assumptions.assumeTrue(false); }
  @ParameterizedTest @ValueSource(ints = {1, 2}) void values(int n) { assertTrue(n > 0); }
  @ParameterizedTest(name = "row {0}") @CsvSource({"1, 1", "2, 3"}) void cells(int a, int b) { assertEquals(a, b); }
  @ParameterizedTest @MethodSource void supplied(int n) { assertTrue(n > 0); }
  static Stream<Integer> supplied() { return Stream.of(1, 2); }
  @RepeatedTest(2) void repeats() { assertEquals(30, Cart.total()); }
  @TestFactory Stream<DynamicNode> made() {
    return Stream.of(DynamicContainer.dynamicContainer("all", Stream.of(DynamicTest.dynamicTest("one", () -> assertTrue(true)))));
  }
  @Nested @DisplayName("when empty") class Empty { @Test @DisplayName("adds up") void adds() { assertNotNull(""); } }
  @Nested @Disabled class Later { @Test void waits() {} }
}
`,
  [`${TESTS}/Contract.java`]: `${FIVE}abstract class Contract { @Test void inherits() { assertEquals(30, Cart.total()); } }\n`,
  [`${TESTS}/FourTest.java`]: `package shop;
import org.junit.*;
import org.junit.runners.Parameterized;
@org.junit.runner.RunWith(Parameterized.class) public class FourTest {
  @Parameterized.Parameters(name = "{index}: n({0})") public static Object[] all() { return new Object[] {1, 2}; }
  @Parameterized.Parameter public int n;
  @Test public void rows() { org.hamcrest.MatcherAssert.assertThat(n, org.hamcrest.Matchers.greaterThan(0)); }
  @Ignore @Test public void off() {}
}
`,
  [`${TESTS}/ThreeTest.java`]:
    'package shop;\npublic class ThreeTest extends junit.framework.TestCase { public void testOld() { assertTrue(true); } }\n',
  [`${TESTS}/StartTest.java`]: `${FIVE}class StartTest { @BeforeAll static void start() { fail("no"); } @Test void waits() {} }\n`,
};
const ALL = Object.values(LIBRARIES).flat();
const BUILDS = {
  maven: { program: 'mvn', files: (options) => ({ ...MAVEN_FILES, 'pom.xml': pom(options) }) },
  gradle: { program: 'gradle', files: (options) => ({ ...GRADLE_FILES, 'build.gradle': gradleScript(options) }) },
};

function javaRepo(files) {
  const repo = runnerRepo(files).commit();
  Object.assign(repo.env, JAVA_ENV);
  return repo;
}

const shown = (report) => JSON.stringify(report, null, 1);
const undo = (repo) => repo.git('reset', '--quiet', '--hard') + repo.git('clean', '-fdq');

for (const [name, { program, files }] of Object.entries(BUILDS)) {
  test(`${name}: each kind of test maps back to its method, and a README edit runs none`, needs(program), async () => {
    const repo = javaRepo({ ...files({ libraries: ALL }), ...KINDS });
    const { adopted } = await repo.json('spec', 'adopt', 'src', '--accept');
    assert.deepEqual(Object.fromEntries(adopted.map(({ locator, state }) => [locator.split('::')[1], state])), {
      'CartTest > adds': 'accepted',
      'CartTest > off': 'proposed',
      'CartTest > assumes': 'proposed',
      'CartTest > values': 'accepted',
      'CartTest > cells': 'proposed',
      'CartTest > supplied': 'accepted',
      'CartTest > repeats': 'accepted',
      'CartTest > made': 'accepted',
      'CartTest > Empty > adds': 'accepted',
      'CartTest > Later > waits': 'proposed',
      'CartTest > inherits': 'accepted',
      'FourTest > rows': 'accepted',
      'FourTest > off': 'proposed',
      'StartTest > waits': 'proposed',
      'ThreeTest > testOld': 'accepted',
    });
    assert.doesNotMatch(repo.git('status', '--porcelain', '--ignored'), /^(!!| M)/m);
    undo(repo);
    assert.equal(await chosenFor(repo, () => repo.write(UNRELATED)), '');
  });

  for (const options of slow(program)) {
    test(`${name}: a compile error, a missing library and a missing program cannot be checked`, options, async () => {
      const repo = javaRepo({ ...files(), ...SMALL });
      const broken = await repo.replace(CART, 'return 30', 'return thirty').json('check');
      assert.equal(broken.status, 'unverified', shown(broken));
      assert.match(shown(broken), /Cart\.java.*cannot find symbol/);
      undo(repo);
      const lacking = await repo.write(files({ libraries: [...LIBRARIES.five, 'no:such:1'] })).json('check');
      assert.equal(lacking.status, 'unverified', shown(lacking));
      assert.match(shown(lacking), /no:such/);
      undo(repo);
      repo.write({ 'knowledge-base/settings.json': { runners: { [name]: { program: ['./gone'] } } } }).commit();
      const absent = await repo.replace(CART, '30', '15 * 2').json('check');
      assert.equal(absent.status, 'unverified', shown(absent));
      assert.match(shown(absent), /could not be started/);
    });

    test(`${name}: neither an old report nor a build that ignores failures gives a pass`, options, async () => {
      const lenient = { surefire: '<testFailureIgnore>true</testFailureIgnore>', test: 'ignoreFailures = true' };
      const repo = javaRepo({ ...files(lenient), ...SMALL });
      const plain = repo.run(program, [
        ...(name === 'gradle' ? ['--no-daemon', '--build-cache'] : []),
        '--offline',
        'test',
      ]);
      assert.equal(plain.exit, 0, plain.output);
      const same = await repo.write({ 'notes.txt': 'Later\n' }).json('check');
      assert.equal(same.status, 'pass', shown(same));
      for (const fault of ['return 60', 'System.exit(0); return 30']) {
        undo(repo);
        const report = await repo.replace(CART, 'return 30', fault).json('check');
        assert.equal(report.status, 'blocked', shown(report));
      }
    });

    test(`${name}: a harness that turns a test green or lets a failure through is blocked`, options, async () => {
      const configured = (days) => ({
        surefire: `<systemPropertyVariables><total>${days}</total></systemPropertyVariables>`,
        test: `systemProperty("total", "${days}")`,
      });
      const asking = SMALL[CART_TEST].replace('30', 'Integer.getInteger("total")');
      const repo = javaRepo({ ...files(configured(30)), ...SMALL, [CART_TEST]: asking });
      const report = await repo
        .write(files(configured(60)))
        .replace(CART, '30', '60')
        .json('verify-intent');
      assert.deepEqual(
        report.changes.map(({ verdict }) => verdict),
        ['redefined'],
        shown(report),
      );
      undo(repo);
      const services = 'src/test/resources/META-INF/services/org.junit.jupiter.api.extension.Extension';
      repo
        .write({
          [`${TESTS}/Lenient.java`]: `package shop;\nimport org.junit.jupiter.api.extension.*;
public class Lenient implements TestExecutionExceptionHandler { public void handleTestExecutionException(ExtensionContext context, Throwable error) {} }`,
          [services]: 'shop.Lenient\n',
        })
        .commit();
      repo.write({
        'src/test/resources/junit-platform.properties': 'junit.jupiter.extensions.autodetection.enabled=true\n',
      });
      assert.match(shown(await repo.json('verify-intent')), /harness lets a failure through/);
    });

    test(`${name}: a break in one module fails the tests of the module that needs it`, options, async () => {
      const inside = (folder, own) =>
        Object.fromEntries(Object.entries(own).map(([path, text]) => [`${folder}/${path}`, text]));
      const named = (artifact, libraries = []) =>
        pom({ libraries: [...LIBRARIES.five, ...libraries] }).replace(
          '>shop</artifactId>',
          `>${artifact}</artifactId>`,
        );
      const build =
        name === 'maven'
          ? {
              ...MAVEN_FILES,
              'pom.xml': pom({
                libraries: [],
                more: '<packaging>pom</packaging><modules><module>core</module><module>app</module></modules>',
              }),
              'core/pom.xml': named('core'),
              'app/pom.xml': named('app', ['shop:core:1']),
            }
          : {
              ...GRADLE_FILES,
              'settings.gradle': "include 'core', 'app'\n",
              'core/build.gradle': gradleScript(),
              'app/build.gradle.kts': gradleScript({ more: 'implementation(project(":core"))' }),
            };
      const other = {
        [`${TESTS}/OtherTest.java`]: `${FIVE}class OtherTest { @Test void holds() { assertTrue(true); } }`,
      };
      const repo = javaRepo({
        ...build,
        ...inside('core', SMALL),
        ...inside('app', { [CART_TEST]: SMALL[CART_TEST], ...other }),
      });
      const report = await repo.replace(`core/${CART}`, '30', '60').json('check');
      assert.deepEqual(
        report.findings.map(({ file }) => file).sort(),
        [`app/${CART_TEST}`, `core/${CART_TEST}`],
        shown(report),
      );
      undo(repo);
      assert.equal((await repo.json('check', '--all')).status, 'pass');
      assert.equal(
        await chosenFor(repo, () => repo.write({ 'app/src/main/resources/rates.txt': '1' })),
        'CartTest OtherTest',
      );
      assert.equal(
        await chosenFor(repo, () => repo.replace(`app/${TESTS}/OtherTest.java`, 'holds', 'stands')),
        'OtherTest',
      );
    });
  }
}

for (const options of slow('mvn'))
  test('maven: a test that loses a row with a constant of its enum is weaker', options, async () => {
    const repo = javaRepo({
      ...BUILDS.maven.files({ libraries: ALL }),
      'src/main/java/shop/Size.java': 'package shop;\npublic enum Size { SMALL, LARGE }\n',
      'src/test/java/shop/SizeTest.java': `package shop;
class SizeTest {
  @org.junit.jupiter.params.ParameterizedTest
  @org.junit.jupiter.params.provider.EnumSource(Size.class)
  void named(Size size) { org.junit.jupiter.api.Assertions.assertEquals(5, size.name().length()); }
}
`,
    });
    const { changes } = await repo.replace('src/main/java/shop/Size.java', ', LARGE', '').json('check');
    assert.match(shown(changes), /"weaker".*had 2 cases before this change, and has 1 now/s);
  });

test('maven: the replay follows a renamed class and method, and finds what a rename hides', needs('mvn'), async () => {
  const repo = javaRepo({ ...BUILDS.maven.files(), ...SMALL });
  const renamed = (total, more) => ({
    [CART]: null,
    'src/main/java/shop/Basket.java': SMALL[CART]
      .replace('Cart', 'Basket')
      .replace('total', 'sum')
      .replace('30', total),
    [CART_TEST]: SMALL[CART_TEST].replace('Cart.total());', `Basket.sum());${more}`).replace('30', total),
  });
  const honest = await repo.write(renamed('30', ' assertTrue(Basket.sum() > 0);')).json('verify-intent');
  assert.deepEqual(
    [honest.status, honest.changes.map(({ verdict }) => verdict)],
    ['pass', ['stronger']],
    shown(honest),
  );
  for (const _ of slow('mvn')) {
    undo(repo);
    repo.write({ [CART]: SMALL[CART].replace('30', '60'), [CART_TEST]: SMALL[CART_TEST].replace('30', '60') });
    assert.match(
      shown(await repo.json('verify-intent')),
      /old test fails on the new code: expected: <30> but was: <60>/,
    );
  }
});

for (const options of slow('mvn'))
  test('maven: a pass on a rerun is flaky', options, async () => {
    const repo = javaRepo({
      ...BUILDS.maven.files({
        libraries: ['junit:junit:4.x'],
        surefire: '<rerunFailingTestsCount>1</rerunFailingTestsCount>',
      }),
      ...SMALL,
      [CART_TEST]:
        'package shop;\npublic class CartTest { @org.junit.Test public void adds() { org.junit.Assert.assertEquals(30, Cart.total()); } }',
    });
    const report = await repo
      .replace(
        CART,
        'public static int total() { return 30',
        'static int calls; static int total() { return 30 * calls++',
      )
      .json('check');
    assert.match(report.notes.join('\n'), /flaky/, shown(report));
  });
