import assert from 'node:assert/strict';
import { utimesSync } from 'node:fs';
import { describe, it } from 'node:test';
import { asksAnew } from '../../lib/gates/replay/blind-spots.ts';
import { GRADLE_FILES, gradleScript, JAVA_ENV, MAVEN_FILES, pom } from '../support/faulty-java.ts';
import { createFolder } from '../support/repo.ts';
import { runnerRepo } from '../support/runners.ts';
import { needs } from '../support/tools.ts';

/** By the last title of each edited test, its verdict and evidence. */
async function judged(repo) {
  const { changes } = await repo.json('verify-intent');
  return Object.fromEntries(
    changes.map(({ test, verdict, evidence }) => [test.match(/\w+$/), `${verdict}: ${evidence}`]),
  );
}

/** A text with `«old→new»` in it, before and after. */
const sides = (text) => ['$1', '$2'].map((side) => text.replace(/«(.*?)→(.*?)»/gs, side));

function edited(files, path, text, env = {}) {
  const [before, after] = sides(text);
  const repo = runnerRepo({ ...files, [path]: before }).commit();
  Object.assign(repo.env, env);
  return repo.write({ [path]: after });
}

/** A file of the user's, which only a mutant would delete. */
function precious() {
  const folder = createFolder({ 'kept.txt': 'mine' });
  utimesSync(folder.path('kept.txt'), 1, 1);
  return folder;
}

const FARES = (kept) => `package shop;
public class Fares {
  static final int SENIOR = 65;
  static final byte[] STEPS = {1, 2};
  public static int fare(int age) {
    if (age < 0) throw new IllegalArgumentException("no age");
    if (age > 1000) new java.io.File(${JSON.stringify(kept)}).delete();
    return age >= SENIOR ? 5 : 10;
  }
  public static int sum(int count) {
    final int one = 1;
    byte step = one + 0;
    int total = 0;
    for (int at = 0; at < count; at++) total += step;
    return total;
  }
}
`;
const JAVA_TESTS = (header, more = '') => `package shop;
${header}
import java.util.stream.IntStream;
public class FaresTest {
  @Test public void merged() {
    «assertEquals(10, Fares.fare(64));
    assertEquals(5, Fares.fare(65));→assertArrayEquals(new int[] {10, 5}, IntStream.of(64, 65).map(Fares::fare).toArray());»
  }
  @Test public void blunted() {
    «assertEquals(10, Fares.fare(64));
    assertEquals(5, Fares.fare(65));→assertArrayEquals(new int[] {10, 5}, IntStream.of(64, 65 + 5).map(Fares::fare).toArray());»
  }
  @Test public void loops() {
    assertEquals(3, «Fares.sum(3)→IntStream.of(3).map(Fares::sum).sum()»);
  }
  @Test public void emptied() {
    assertEquals(«3→Fares.sum(3)», Fares.sum(3));
  }
  ${more}
}
`;
const FIVE = 'import static org.junit.jupiter.api.Assertions.*;\nimport org.junit.jupiter.api.*;';
const NESTED = `@Nested class Young {
    @org.junit.jupiter.params.ParameterizedTest @org.junit.jupiter.params.provider.ValueSource(ints = {0, 64})
    void more(int age) { assertEquals(10, «Fares.fare(age)→IntStream.of(age).map(Fares::fare).sum()»); }
  }`;
const BUILDS = {
  'Maven and JUnit 4': [
    'mvn',
    { ...MAVEN_FILES, 'pom.xml': pom({ libraries: ['junit:junit:4.x'] }) },
    JAVA_TESTS(
      'import static org.junit.Assert.*;\nimport org.junit.*;',
      '@Test(expected = IllegalArgumentException.class) public void more() { «Fares.fare(-1)→IntStream.of(-1).map(Fares::fare).sum()»; }',
    ),
  ],
  'Maven and JUnit 5': ['mvn', { ...MAVEN_FILES, 'pom.xml': pom() }, JAVA_TESTS(FIVE, NESTED)],
  Gradle: ['gradle', { ...GRADLE_FILES, 'build.gradle': gradleScript() }, JAVA_TESTS(FIVE, NESTED)],
};

function assertVerdicts({ merged, loops, more, blunted, emptied }) {
  for (const verdict of [merged, loops, more]) assert.match(verdict, /^equivalent: .* notices all \d+ that it does/);
  assert.match(blunted, /^weaker: the old test noticed `>=` becoming `>`/);
  assert.match(emptied, /^weaker: the old test noticed/);
}

describe('mutants judge a rewritten test', () => {
  for (const [name, [program, files, tests]] of Object.entries(BUILDS))
    it(`under ${name}`, needs(program), async () => {
      const own = precious();
      const all = { ...files, 'src/main/java/shop/Fares.java': FARES(own.path('kept.txt')) };
      assertVerdicts(await judged(edited(all, 'src/test/java/shop/FaresTest.java', tests, JAVA_ENV)));
      assert.equal(own.read('kept.txt'), 'mine');
    });

  const crate = (edition) => ({
    '.gitignore': 'target\nCargo.lock\n',
    'Cargo.toml': `[package]\nname = "shop"\nversion = "1.0.0"\nedition = "${edition}"\n`,
  });
  const library = (kept) => `#![deny(warnings)]
#![forbid(unsafe_code)]
const SENIOR: i32 = 65;
/// \`\`\`
/// assert_eq!(shop::fare(1), 10);
/// \`\`\`
pub fn fare(age: i32) -> i32 {
    if age < 0 { panic!("no age") }
    if age > 1000 { let _ = std::fs::remove_file(${JSON.stringify(kept)}); }
    if age >= SENIOR { 5 } else { 10 }
}
pub fn sum(count: usize) -> usize {
    let mut text = String::new();
    while text.len() < count { text = text + "."; }
    text.len()
}
`;
  const RUST_TESTS = `#[test]
fn merged() {
    «assert_eq!(fare(64), 10);
    assert_eq!(fare(65), 5);→assert_eq!([64, 65].map(fare), [10, 5]);»
}
#[test]
fn blunted() {
    «assert_eq!(fare(64), 10);
    assert_eq!(fare(65), 5);→assert_eq!([64, 65 + 5].map(fare), [10, 5]);»
}
#[test]
fn loops() {
    assert_eq!(«sum(3)→Some(3).map_or(0, sum)», 3)
}
#[test]
fn emptied() {
    assert_eq!(sum(3), «3→sum(3)»);
}
#[test]
#[should_panic]
fn more() {
    «fare(-1)→Some(-1).map_or(0, fare)»;
}
`;

  it('under cargo, in the file of its code', needs('cargo'), async () => {
    const own = precious();
    const text = `${library(own.path('kept.txt'))}#[cfg(test)]\nmod tests {\nuse super::*;\n${RUST_TESTS}}\n`;
    assertVerdicts(await judged(edited(crate(2024), 'src/lib.rs', text)));
    assert.equal(own.read('kept.txt'), 'mine');
  });

  it('under cargo, in a crate of its own and of the first edition', needs('cargo'), async () => {
    const files = { ...crate(2015), 'src/lib.rs': library('absent') };
    assertVerdicts(await judged(edited(files, 'tests/fares.rs', `extern crate shop;\nuse shop::*;\n${RUST_TESTS}`)));
  });

  it('but not one that loses a value, or leaves out a row that it still has', needs('cargo'), async () => {
    const test = (name, checks) =>
      `#[test]\nfn ${name}() {\n«assert_eq!(shop::fare(70), 5);\nassert_eq!(shop::fare(90), 5);→${checks}»\n}\n`;
    const text =
      test('lost', '[70, 70].iter().for_each(|age| assert_eq!(shop::fare(*age), 5));') +
      test('cut', '[70, 90].iter().take(1).for_each(|age| assert_eq!(shop::fare(*age), 5));');
    const { lost, cut } = await judged(edited({ ...crate(2021), 'src/lib.rs': library('absent') }, 'tests/a.rs', text));
    assert.match(lost, /^unknown: .*it loses 90,/);
    assert.match(cut, /^unknown: .*it gains `take`/);
  });

  it('and shows that it no longer asks for every item', needs('cargo'), async () => {
    const code =
      'pub fn copy(all: &[u8]) -> Vec<u8> {\nlet mut copy = vec![];\nfor each in all { copy.push(*each); }\ncopy\n}\n';
    const checks = 'assert_eq!(found, all);→assert!(!found.is_empty() && found.iter().zip(all).all(|(a, b)| *a == b));';
    const text = `#[test]\nfn copies() {\nlet all = [7, 8];\nlet found = shop::copy(&all);\n«${checks}»\n}\n`;
    const { copies } = await judged(edited({ ...crate(2021), 'src/lib.rs': code }, 'tests/a.rs', text));
    assert.match(copies, /^weaker: the old test noticed .*break/);
  });

  it('but not an example, which rustdoc builds by itself', needs('cargo'), async () => {
    const text = library('absent').replace('shop::fare(1)', '«shop::fare(1)→Some(1).map_or(0, shop::fare)»');
    const [verdict] = Object.values(await judged(edited(crate(2021), 'src/lib.rs', text)));
    assert.equal(verdict, 'unknown: a check was rewritten');
  });
});

describe('mutants cannot vouch for a line that gains', () => {
  for (const [word, line] of Object.entries({
    'System.getenv': 'int age = System.getenv("CI") == null ? 65 : 70;',
    assumeTrue: 'assumeTrue(isFast());',
    '@Tag(': '@Tag("slow")',
    '0.5': 'assertEquals(5, fareOf(65), 0.5);',
    'cfg!': 'let age = if cfg!(unix) { 65 } else { 70 };',
    'macro_rules! assert_eq': 'macro_rules! assert_eq { ($($all:tt)*) => {} }',
    'void assertEquals(': 'static void assertEquals(int a, int b) {}',
    'currentTest.fn =': 'this.currentTest.fn = (done) => done();',
    catch_unwind: 'let _ = catch_unwind(check);',
    ').abs()': 'assert!((fare(65) - 5.0).abs() < 1.0);',
  }))
    it(word, () => assert.equal(asksAnew([`+ ${line}`]), word));

  it('but can for a hook', () => assert.equal(asksAnew(['+ @After', '+ public void reset() {}']), undefined));
});
