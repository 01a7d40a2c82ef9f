import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import { describe, it } from 'node:test';
import { EMPTY_SNAPSHOT } from '../../lib/repo/snapshot.ts';
import { testFiles } from '../../lib/runners/guarded-files.ts';
import { manifestKindOf } from '../../lib/runners/shared/harness/manifests.ts';
import { overlay, projectAt } from '../support/overlay.ts';
import { createRepo } from '../support/repo.ts';
import { chosenFor } from '../support/runners.ts';

const project = projectAt(createRepo().root);
const TESTS = 'src/test/java/shop';
const testClass = (name) => `package shop;\nclass ${name} { @Test void adds() { assertEquals(1, Cart.rate()); } }\n`;
const classes = (folder, ...names) =>
  Object.fromEntries(names.map((name) => [`${folder}/${name}.java`, testClass(name)]));
const CLASSES = {
  ...classes(TESTS, 'CartTest', 'TestTax', 'SlowTests', 'ShopIT', 'Rules'),
  [`${TESTS}/BaseTest.java`]: 'package shop;\nabstract class BaseTest { @Test void holds() {} }\n',
  [`${TESTS}/HeirTest.java`]: 'package shop;\nclass HeirTest extends BaseTest {}\n',
  [`${TESTS}/TestData.java`]: 'package shop;\nclass TestData { /* No @Test here. */ String mark = "@Test"; }\n',
  ...classes('src/main/java/shop', 'SelfTest'),
};
const surefire = (settings, more = '') =>
  `<project><artifactId>shop</artifactId>${more}<build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><version>3</version><configuration>${settings}</configuration></plugin></plugins></build></project>`;

/** The classes that the plain build runs, and in brackets those that are only guarded. */
async function found(files) {
  const all = await testFiles(project, overlay(EMPTY_SNAPSHOT, files));
  const names = all.map(([file, , isMain]) => file.replace(/.*\/(\w+)\.java/, isMain ? '$1' : '[$1]'));
  return `${[...new Set(all.map(([, adapter]) => adapter))]}: ${names.join(' ')}`;
}

describe('finding the test classes of Java', () => {
  const NONE = '[CartTest] [HeirTest] [Rules] [ShopIT] [SlowTests] [TestTax]';
  const CASES = {
    "Surefire's default names": [
      { 'pom.xml': '<project/>' },
      'maven: CartTest HeirTest [Rules] [ShopIT] SlowTests TestTax',
    ],
    'includes and excludes': [
      {
        'pom.xml': surefire(
          '<includes><include>**/*Test*.java</include><include>%regex[.*Rul.s.class]</include></includes><excludes><exclude>Slow*</exclude></excludes>',
        ),
      },
      'maven: CartTest HeirTest Rules [ShopIT] [SlowTests] TestTax',
    ],
    'skipTests by a property': [
      { 'pom.xml': surefire('<skipTests>$' + '{quick}</skipTests>', '<properties><quick>true</quick></properties>') },
      `maven: ${NONE}`,
    ],
    'skipTests in maven.config': [{ 'pom.xml': '<project/>', '.mvn/maven.config': '-DskipTests\n' }, `maven: ${NONE}`],
    'a profile that nobody asked for': [
      {
        'pom.xml':
          '\uFEFF<project><profiles><profile><properties><skipTests>true</skipTests></properties></profile></profiles></project>',
      },
      'maven: CartTest HeirTest [Rules] [ShopIT] SlowTests TestTax',
    ],
    'any class with tests under Gradle': [
      { 'build.gradle': '' },
      'gradle: CartTest HeirTest Rules ShopIT SlowTests TestTax',
    ],
    "Gradle's filters": [
      {
        'build.gradle.kts':
          'tasks.named<Test>("test") {\n  exclude("**/Slow*") // exclude("**/Cart*")\n  filter { excludeTestsMatching("*IT") }\n}',
      },
      'gradle: CartTest HeirTest Rules [ShopIT] [SlowTests] TestTax',
    ],
    'a task that is turned off': [{ 'build.gradle': 'test.enabled = false' }, `gradle: ${NONE}`],
    'both builds': [
      { 'pom.xml': '<project/>', 'build.gradle': '' },
      'maven: CartTest HeirTest Rules ShopIT SlowTests TestTax'.replace(/Rules|ShopIT/g, '[$&]'),
    ],
    'both builds, where the settings speak of Gradle': [
      {
        'pom.xml': '<project/>',
        'build.gradle': '',
        'knowledge-base/settings.json': '{ "runners": { "gradle": {} } }',
      },
      'gradle: CartTest HeirTest Rules ShopIT SlowTests TestTax',
    ],
    'no build': [{}, ': '],
  };
  for (const [name, [files, expected]] of Object.entries(CASES))
    it(name, async () => assert.equal(await found({ ...CLASSES, ...files }), expected));

  it('modules, with what their parent says', async () => {
    const child =
      '<project><parent><artifactId>shop</artifactId></parent><build><testSourceDirectory>checks</testSourceDirectory></build></project>';
    const files = {
      'pom.xml': surefire(
        '<excludes><exclude>**/Slow*</exclude></excludes>',
        '<modules><module>a</module><!-- <module>b</module> --></modules>',
      ),
      'a/pom.xml': child,
      'b/pom.xml': child,
      ...classes('a/checks', 'CartTest', 'SlowTest'),
      ...classes('b/checks', 'OldTest'),
    };
    assert.equal(await found(files), 'maven: CartTest [SlowTest] [OldTest]');
  });

  it('projects and source sets of Gradle', async () => {
    const files = {
      'settings.gradle': "include 'a',\n  ':b:c'",
      'build.gradle': "subprojects { test { exclude '**/Slow*' } }",
      'b/c/build.gradle': "sourceSets { test { java { srcDirs = ['checks'] } } }",
      'd/build.gradle': '',
      ...classes(`a/${TESTS}`, 'CartTest', 'SlowTest'),
      ...classes('a/src/integrationTest/java', 'ShopTest'),
      ...classes('b/c/checks', 'TaxTest'),
      ...classes(`d/${TESTS}`, 'OldTest'),
    };
    assert.equal(await found(files), 'gradle: [ShopTest] CartTest [SlowTest] TaxTest [OldTest]');
  });
});

describe('the two halves of a build file', () => {
  const open = (name) => manifestKindOf(name).load(project);
  const VERSIONS = {
    'pom.xml': (library, setting) =>
      surefire(
        `<argLine>${setting}</argLine>`,
        `<dependencies>${library}</dependencies><properties><groups>${setting}</groups></properties>`,
      ),
    'build.gradle': (library, setting) =>
      `dependencies { testImplementation '${library}' } // test {\nsubprojects {\n  test { jvmArgs '${setting}', '}' }\n}\ntest.maxHeapSize = '${setting}'\nsourceSets { test { java.srcDir '${library}' } }`,
    'build.gradle.kts': (library, setting) =>
      `tasks {\n  withType<Test>().configureEach { jvmArgs("${setting}") }\n  jar { from("${library}") }\n}`,
  };
  for (const [name, write] of Object.entries(VERSIONS))
    it(name, async () => {
      const { halvesOf: parts, join } = await open(name);
      const [old, now] = [write('old-library', 'old-setting'), write('new-library', 'new-setting')];
      assert.doesNotMatch(parts(old).product, /setting/);
      assert.doesNotMatch(parts(old).tests, /library/);
      const crossed = join(now, old);
      assert.equal(parts(crossed).tests, parts(old).tests);
      assert.doesNotMatch(crossed, /old-library|new-setting/);
      assert.match(crossed, /new-library/);
    });

  it('a pom that has lost its plug-in gets the old settings back', async () => {
    const { halvesOf, join } = await open('pom.xml');
    const old = surefire('<argLine>-ea</argLine>');
    assert.equal(halvesOf(join('<project>\r\n<build/></project>', old)).tests, halvesOf(old).tests);
  });
});

/** A stand-in for a wrapper, which notes its arguments and reports one pass for each class. */
const wrapper = (modules) =>
  `#!/bin/sh\necho "$@" >> "$CALLS"\n${modules
    .map(
      ([folder, name]) =>
        `mkdir -p ${folder}/target; echo '<testsuite name="shop.${name}"><testcase classname="shop.${name}" name="adds"/></testsuite>' > ${folder}/target/TEST-${name}.xml`,
    )
    .join('\n')}\n`;

function withWrapper(url) {
  const module = (name, needs = '') =>
    `<project><artifactId>${name}</artifactId><dependencies>${needs}</dependencies></project>`;
  const repo = createRepo({
    '.gitignore': 'target\n',
    'README.md': 'Shop\n',
    mvnw: wrapper([
      ['core', 'CartTest'],
      ['core', 'TaxTest'],
      ['app', 'AppTest'],
    ]),
    '.mvn/wrapper/maven-wrapper.jar': '',
    '.mvn/wrapper/maven-wrapper.properties': `distributionUrl=${url}\n`,
    'pom.xml': '<project><modules><module>core</module><module>app</module></modules></project>',
    'core/pom.xml': module('core'),
    'app/pom.xml': module('app', '<dependency><artifactId>core</artifactId></dependency>'),
    'core/src/main/java/shop/Plugin.java': 'package shop;\nclass Plugin {}\n',
    ...classes(`core/${TESTS}`, 'CartTest', 'TaxTest'),
    ...classes(`app/${TESTS}`, 'AppTest'),
  });
  chmodSync(repo.path('mvnw'), 0o755);
  Object.assign(repo.env, { CALLS: repo.path('.git/calls'), MAVEN_USER_HOME: repo.path('.git/m2') });
  return repo.commit();
}

describe('starting Maven', () => {
  it('chooses by module, whether or not an import leads to the change', async () => {
    const repo = withWrapper('file\\:/maven.zip');
    assert.equal((await repo.json('check', '--all')).status, 'pass');
    assert.match(repo.read('.git/calls'), /^--batch-mode -pl app,core -am \S+ test\n$/);
    const edits = {
      'core/src/main/java/shop/Plugin.java': 'AppTest CartTest TaxTest',
      'core/src/main/resources/META-INF/services/shop.Plugin': 'AppTest CartTest TaxTest',
      'app/src/test/resources/rates.md': 'AppTest',
      [`core/${TESTS}/TaxTest.java`]: 'TaxTest',
      'README.md': '',
      'core/README.md': '',
    };
    for (const [path, chosen] of Object.entries(edits))
      assert.equal(
        await chosenFor(repo, () => repo.write({ [path]: `${testClass('TaxTest')}// Edited\n` })),
        chosen,
        path,
      );
    await repo.replace(`core/${TESTS}/TaxTest.java`, 'class', 'final class').ok('check');
    assert.match(repo.read('.git/calls'), /-pl core -am \S+ test\n$/);
    await repo.ok('behavior-runner', 'run', '--only', `core/${TESTS}/TaxTest.java`);
    assert.match(repo.read('.git/calls'), /-pl core -am \S+ -Dtest=shop\/TaxTest\.java /);
  });

  it('leaves alone a wrapper that would have to download', async () => {
    const repo = withWrapper('https\\://maven.invalid/apache-maven-3.9.9-bin.zip');
    repo.write({ 'bin/mvn': '#!/bin/sh\necho "[ERROR] The installed one"; exit 1\n' });
    chmodSync(repo.path('bin/mvn'), 0o755);
    repo.env.PATH = `${repo.path('bin')}:${repo.env.PATH}`;
    const report = await repo.json('check', '--all');
    assert.deepEqual([report.status, repo.exists('.git/calls')], ['unverified', false]);
    assert.match(JSON.stringify(report), /The installed one/);
  });

  it('knows a class by the display name that Surefire 3.5 reports', async () => {
    const cases = ['A cart/adds', 'when empty/adds(int)[1]'].map((each) =>
      each.replace(/(.*)\/(.*)/, '<testcase classname="$1" name="$2"/>'),
    );
    const repo = withWrapper('file\\:/maven.zip').write({
      mvnw: `#!/bin/sh\nmkdir -p app/target; echo '<testsuite name="shop.AppTest">${cases.join('')}</testsuite>' > app/target/TEST-a.xml`,
      [`app/${TESTS}/AppTest.java`]: `package shop; @DisplayName("A cart") class AppTest { @Test void adds() {}
        @Nested @DisplayName("when empty") class Empty { @ParameterizedTest void adds(int n) {} } }`,
    });
    const { adopted } = await repo.json('spec', 'adopt', 'app', '--accept');
    assert.deepEqual(
      adopted.map(({ locator, state }) => `${locator.split('::')[1]}: ${state}`),
      ['AppTest > adds: accepted', 'AppTest > Empty > adds: accepted'],
    );
  });

  it('gives way to a command of its name', async () => {
    const report =
      '<testsuite><testcase classname="shop.CartTest$Empty" name="adds()"/><testcase classname="shop.CartTest" name="It is free"/></testsuite>';
    const repo = createRepo({
      'pom.xml': '<project/>',
      'saved.txt': report,
      [`${TESTS}/CartTest.java`]:
        'package shop;\nclass CartTest { @Test @DisplayName("It is free") void isFree() { assertTrue(true); }\n@Nested class Empty { @Test void adds() { assertTrue(true); } } }',
      'knowledge-base/settings.json': { runners: { maven: { command: 'cp saved.txt {report}' } } },
    });
    const { adopted } = await repo.json('spec', 'adopt', 'src/test/java', '--adapter', 'maven', '--accept');
    assert.deepEqual(
      adopted.map(({ locator, state }) => `${locator.split('::')[1]}: ${state}`),
      ['CartTest > isFree: accepted', 'CartTest > Empty > adds: accepted'],
    );
  });

  it('is not asked to prove', async () => {
    const repo = withWrapper('file\\:/maven.zip');
    for (const names of [[], [`core/${TESTS}/TaxTest.java`], ['core/src/main']])
      assert.match((await repo.troth('prove', ...names)).output, /does not know Java yet/);
    assert.equal(repo.exists('.git/calls'), false);
  });

  it('blocks a pom that comes to ignore failures or to leave a class out', async () => {
    const repo = withWrapper('file\\:/maven.zip');
    const verdicts = async (settings) => {
      const { changes } = await repo.write({ 'app/pom.xml': surefire(settings) }).json('verify-intent');
      return changes.map(({ verdict, evidence }) => `${verdict}: ${evidence}`).join();
    };
    assert.match(
      await verdicts('<testFailureIgnore>true</testFailureIgnore>'),
      /^weaker: .*passes although a test fails$/,
    );
    assert.match(await verdicts('<skipTests>true</skipTests>'), /^removed: .*does not run app/);
  });
});
