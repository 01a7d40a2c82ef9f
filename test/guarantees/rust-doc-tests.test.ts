import assert from 'node:assert/strict';
import { test } from 'node:test';
import { examplesIn, withExamples } from '../../lib/languages/rust/examples/examples.ts';
import { runnerRepo } from '../support/runners.ts';
import { needs } from '../support/tools.ts';
import { verdictTable } from './verdict-table.ts';

const MANIFEST = '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n';
const documented = (text, mark = '///') => `${text.replaceAll("'''", '```').replace(/^/gm, `${mark} `)}\n`;
const CHECKS = 'assert_eq!(rate(1), 2);\n# assert_eq!(rate(2), 4);';
const lib = (code = CHECKS, fence = '', rest = '') =>
  `${documented(`The rate.\n\n'''${fence}\nuse shop::rate;\n${code}\n'''${rest}`)}pub fn rate(count: u32) -> u32 { count * 2 }\npub mod fake { pub fn rate(count: u32) -> u32 { count * 2 } }\n`;
const LIB = lib();
const ABOUT = { adapter: 'cargo-test', locator: 'src/lib.rs::doc test of rate' };

verdictTable('Rust: edits to a doc test', {
  ...ABOUT,
  file: 'src/lib.rs',
  files: { 'Cargo.toml': MANIFEST },
  same: {
    'the prose': [LIB, 'The rate.', 'What one costs.\n///\n/// # Examples'],
    'a comment': [LIB, '2);', '2); // twice'],
    'a line is shown': [LIB, '# assert', 'assert'],
    'its language is named': [LIB, lib(CHECKS, 'rust')],
    'a main is spelled out': [LIB, lib(`# fn main() {\n${CHECKS}\n# }`)],
    'a path for an import': [LIB, '(rate(1)', '(shop::rate(1)'],
    'another example': [LIB, lib(CHECKS, '', "\n\n'''\nassert!(shop::rate(9) > 0);\n'''")],
    'an example that is not run': [lib(CHECKS, '', "\n\n'''no_run\nassert!(false);\n'''"), 'assert!(false);', ''],
    'an import of its file': [LIB, 'pub mod', 'use other::assert_eq;\npub mod'],
  },
  stronger: {
    'a check': [LIB, lib(`assert_eq!(rate(0), 0);\n${CHECKS}`)],
    'a check before its result': [
      lib('let n: u32 = "1".parse()?;\nassert_eq!(rate(n), 2);\n# Ok::<(), std::num::ParseIntError>(())'),
      '/// # Ok',
      '/// assert!(n > 0);\n/// # Ok',
    ],
  },
  weaker: {
    'a check is gone': [LIB, '/// assert_eq!(rate(1), 2);\n', ''],
    'a hidden check is gone': [LIB, '/// # assert_eq!(rate(2), 4);\n', ''],
    'a hidden condition': [LIB, lib(`# if false {\n${CHECKS}\n# }`)],
    'a hidden return': [LIB, lib(`# return;\n${CHECKS}`)],
    'it is ignored on a target': [LIB, lib(CHECKS, 'ignore-linux')],
    'its item needs a feature that is off': [LIB, 'pub fn', '#[cfg(feature = "more")]\npub fn'],
  },
  blocked: {
    'a value': [LIB, '(1), 2', '(1), 3'],
    'a namesake': [LIB, 'shop::rate', 'shop::fake::rate'],
    'a hidden function that nothing calls': [LIB, lib(`# fn unused() {\n${CHECKS}\n# }`)],
    should_panic: [LIB, lib(CHECKS, 'should_panic')],
    compile_fail: [LIB, lib(CHECKS, 'compile_fail')],
  },
});

const BLOCK = "'''\nassert_eq!(1, 1);\n'''";
const EVERY_PLACE = `${documented(BLOCK, '//!')}#![deny(missing_docs)]
${documented(BLOCK)}#[derive(Debug)]
pub struct Cart<T> {
${documented(BLOCK)}    pub items: Vec<T>,
}
impl<T> Cart<T> {
${documented('Makes one.\n\n    assert!(true);\n\n- A list\n\n    and more of it.')}    pub fn new() {}
    /**
${documented(BLOCK, '     *')}     */
    pub fn sum() {}
}
pub mod inner {
${documented("~~~compile_fail\nlet n: u8 = \"\";\n~~~\n'''text\nno code\n'''\n'''rust,ignore\nnone\n'''", '//!')}}
${documented(BLOCK)}#[cfg(test)]
fn hidden() {}
//// \`\`\`
const _: &str = "
${documented(BLOCK)}";
`;
const TITLES = ['the file', 'Cart', 'Cart::items', 'Cart::new', 'Cart::sum', 'inner'].map(
  (each) => `doc test of ${each}`,
);

test('examples are found where rustdoc finds them, and keep their titles in another text', () => {
  const shown = (examples) => examples.map(({ title, code, flags }) => [title, code, flags]);
  const examples = examplesIn(EVERY_PLACE);
  assert.deepEqual(
    examples.map(({ title }) => title),
    TITLES,
  );
  assert.deepEqual(shown(examplesIn(withExamples(LIB, examples))), shown(examples));
});

test('doc tests are guarded and replayed with no set-up', needs('cargo'), async (context) => {
  const main = `${documented(BLOCK)}fn main() {}\n`;
  const start = EVERY_PLACE.replace('pub mod inner', `/// Prices.\npub mod price;\npub mod inner`);
  const price = LIB.replace('shop::', 'shop::price::').replace(/pub mod fake.*/, '');
  const repo = runnerRepo({ 'Cargo.toml': MANIFEST, 'src/lib.rs': start, 'src/price.rs': price, 'src/main.rs': main });
  repo.commit('Start');
  const cases = {
    'a check is added, and each old example is run again': [
      { 'src/lib.rs': start.replace('assert!(true);', 'assert!(true); assert!(2 > 1);') },
      'pass',
    ],
    'its item is renamed': [{ 'src/price.rs': price.replace(/rate\b(?!\.)/g, 'cost') }, 'pass'],
    'an example of a program is prose': [{ 'src/main.rs': 'fn main() {}\n' }, 'pass'],
    'it is edited to suit the code': [
      { 'src/price.rs': price.replace('* 2', '* 3').replace('2);', '3);').replace('4);', '6);') },
      'blocked',
      /The old test fails on the new code/,
    ],
    no_run: [{ 'src/price.rs': price.replace('```', '```no_run') }, 'blocked', /doc test of rate/],
    ignore: [{ 'src/price.rs': price.replace('```', '```ignore') }, 'blocked', /doc test of rate/],
    'doctest = false': [
      { 'Cargo.toml': `${MANIFEST}[lib]\ndoctest = false\n` },
      'blocked',
      /doc test of rate.*its runner no longer finds it/,
    ],
  };
  for (const [name, [changes, status, words]] of Object.entries(cases))
    await context.test(name, async () => {
      const report = await repo.write(changes).json('check');
      repo.git('reset', '--quiet', '--hard');
      assert.equal(report.status, status, JSON.stringify(report));
      if (words) assert.match(JSON.stringify(report.findings), words);
      else assert.deepEqual(report.notes, []);
    });
});
