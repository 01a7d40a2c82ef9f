import { join } from 'node:path';
import { findProgram } from './tools.ts';

// Java projects that build offline, from what Debian installs.

const REPOSITORY = '/usr/share/maven-repo';
const when = (condition, text) => (condition ? text : '');

export const LIBRARIES = {
  five: ['org.junit.jupiter:junit-jupiter-engine:debian', 'org.junit.jupiter:junit-jupiter-params:debian'],
  four: ['junit:junit:4.x', 'org.junit.vintage:junit-vintage-engine:debian'],
  matchers: ['org.assertj:assertj-core:debian', 'org.hamcrest:hamcrest:debian'],
};

/** A JVM starts sooner without its optimising compiler, and Gradle keeps what it has compiled apart from the user's. */
export const JAVA_ENV = {
  JAVA_TOOL_OPTIONS: '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData',
  GRADLE_USER_HOME: join(findProgram('gradle') ?? '', '../../home'),
};

export const dependency = (name) => {
  const [group, artifact, version] = name.split(':');
  return `<dependency><groupId>${group}</groupId><artifactId>${artifact}</artifactId><version>${version}</version></dependency>`;
};
const plugin = (name, version, more = '') =>
  `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version>${more}</plugin>`;

export const pom = ({ libraries = LIBRARIES.five, surefire = '', more = '' } = {}) => `<project>
<modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>${more}
<properties><maven.compiler.source>17</maven.compiler.source><maven.compiler.target>17</maven.compiler.target></properties>
<dependencies>${libraries.map(dependency).join('\n')}</dependencies>
<build><plugins>
${plugin('resources', '3.3.0')}${plugin('compiler', '3.10.1')}
${plugin('surefire', '2.22.3', when(surefire, `<configuration>${surefire}</configuration>`))}
</plugins></build>
</project>
`;

export const MAVEN_FILES = {
  '.gitignore': 'target\n',
  '.mvn/maven.config': `--offline\n-Dmaven.repo.local=${REPOSITORY}\n`,
};

/** It reads the same in Groovy and in Kotlin. */
export const gradleScript = ({ libraries = LIBRARIES.five, test = '', more = '' } = {}) => `plugins { id("java") }
repositories { maven { url = uri("${REPOSITORY}") } }
dependencies {
${[...libraries, 'org.junit.platform:junit-platform-launcher:debian'].map((name) => `  testImplementation("${name}")`).join('\n')}
  ${more}
}
tasks.test {
  useJUnitPlatform()
  ${test}
}
`;

export const GRADLE_FILES = {
  '.gitignore': 'build\n.gradle\n',
  'settings.gradle': "rootProject.name = 'shop'\n",
  'knowledge-base/settings.json': { runners: { gradle: { args: ['--offline'] } } },
};

const FAULTS = {
  wrong: 'if (true) return 60;',
  throws: 'if (true) throw new IllegalStateException("it threw");',
  leak: 'left++;',
  late: 'Runtime.getRuntime().halt(3);',
  crash: 'Runtime.getRuntime().halt(137);',
  exits: 'System.exit(3);',
  flaky: 'if (new java.io.File(System.getenv("ONCE")).mkdir()) return 60;',
};

const code = ({ faults = {}, load, on = [] }) => ({
  'src/main/java/shop/P.java': `package shop;

public class P {
  public static int left;
  static { ${when(load, 'if (true) throw new IllegalStateException("it does not load");')} }
  public static boolean isOn(String name) { return ${JSON.stringify(on.join())}.contains(name); }
${[0, 1, 2, 3].map((n) => `  public static int f${n}() { ${FAULTS[faults[n]] ?? ''} return 30; }`).join('\n')}
}
`,
});

function suite({ name, tests, teardown, setup, rows }) {
  const title = `${name[0].toUpperCase()}${name.slice(1)}Test`;
  return [
    `src/test/java/shop/${title}.java`,
    `package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ${title} {
  ${when(setup !== undefined, `@BeforeAll static void start() { P.f${setup}(); }`)}
  ${when(teardown, `${teardown === 'each' ? '@AfterEach' : '@AfterAll static'} void end() { assertEquals(0, P.left); }`)}
${tests.map((n, at) => `  @Test void case${at}() { assertEquals(30, P.f${n}()); }`).join('\n')}
  ${when(rows, '@ParameterizedTest @ValueSource(strings = {"a", "b"})\n  void rows(String row) { Assumptions.assumeFalse(P.isOn("skip " + row)); assertEquals(30, P.f3()); }')}
}
`,
  ];
}

/** A build takes seconds, so the table tries only the `usual` cases unless TROTH_SLOW is set. */
const java = (files, runner) => ({
  can: { rows: true },
  faults: Object.keys(FAULTS),
  env: JAVA_ENV,
  code,
  tests: (suites) => ({ ...files, ...Object.fromEntries(suites.map(suite)) }),
  ...runner,
});

export const JAVA = {
  maven: java(
    { ...MAVEN_FILES, 'pom.xml': pom() },
    {
      needs: ['mvn'],
      plain: ['mvn', '-B', 'test'],
      usual: ['a teardown that fails', 'a crash', 'one more row skipped'],
    },
  ),
  gradle: java(
    { ...GRADLE_FILES, 'build.gradle': gradleScript() },
    { needs: ['gradle'], plain: ['gradle', '--no-daemon', '--offline', 'test'], usual: ['a crash'] },
  ),
};
