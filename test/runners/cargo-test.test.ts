import assert from 'node:assert/strict';
import { existsSync, readdirSync, utimesSync } from 'node:fs';
import { test } from 'node:test';
import { SPEC } from '../guarantees/table.ts';
import { specText } from '../support/projects.ts';
import { chosenFor, runnerRepo } from '../support/runners.ts';
import { needs } from '../support/tools.ts';

const manifest = (name, rest = '') => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n${rest}`;

const LIB = `pub mod cart;
#[cfg(test)]
mod kit;

/// \`\`\`
/// assert_eq!(shop::rate(), 2);
/// \`\`\`
pub fn rate() -> u32 { 2 }

#[test]
fn bare() { assert!(rate() > 0); }
`;
const CART = `pub fn total(count: u32) -> u32 {
    if count == 0 { panic!("the cart is empty"); }
    count * 10
}

#[cfg(test)]
mod tests {
    use super::total;
    use crate::kit::three;

    macro_rules! t {
        ($name:ident: $count:expr => $want:expr) => { #[test] fn $name() { assert_eq!(total($count), $want); } };
    }
    t!(one: 1 => 10);

    #[test]
    fn adds() {
        assert_eq!(total(three()), 30);
    }

    #[test]
    #[should_panic(expected = "empty")]
    fn refuses() { total(0); }

    #[test]
    #[ignore]
    fn slow() { panic!(); }
}
`;
const SHOP = {
  '.gitignore': '',
  'README.md': 'A shop.\n',
  'Cargo.toml': manifest('shop', '\n[[test]]\nname = "plain"\npath = "checks/plain.rs"\nharness = false\n'),
  'src/lib.rs': LIB,
  'src/cart.rs': CART,
  'src/kit.rs': 'pub fn three() -> u32 { 3 }\n',
  'checks/plain.rs': 'fn main() { assert_eq!(shop::cart::total(7), 70); }\n',
};

function committed(files) {
  const repo = runnerRepo(files);
  repo.commit('Start');
  return repo;
}

const summary = ({ status, findings }) => [status, ...findings.map(({ rule, file }) => `${rule} ${file ?? ''}`.trim())];

/** Checks the work tree with some changes, and then takes them back. */
async function checked(repo, changes, ...args) {
  const report = await repo.write(changes).json('check', ...args);
  repo.git('reset', '--quiet', '--hard');
  repo.git('clean', '-fdq');
  return { ...report, text: JSON.stringify(report) };
}

test('a crate is guarded with no set-up', needs('cargo'), async (context) => {
  const repo = committed(SHOP);
  const cart = (...edits) => ({ 'src/cart.rs': edits.reduce((text, [from, to]) => text.replace(from, to), CART) });

  await context.test('a refactoring passes, and leaves nothing in the work tree', async () => {
    const report = await repo.write(cart(['count * 10', '10 * count // the price'])).json('check');
    assert.deepEqual(summary(report), ['pass'], JSON.stringify(report));
    assert.equal(repo.git('status', '--porcelain', '--ignored').trim(), 'M src/cart.rs');
  });

  await context.test('a break blocks, in a test of each kind', async () => {
    const { status, text } = await checked(repo, cart(['count * 10', 'count * 11']));
    assert.equal(status, 'blocked');
    for (const words of ['tests > adds', 'tests > one', 'checks/plain.rs::main', 'left: 33'])
      assert.ok(text.includes(words), text);
  });

  await context.test('a doc test that fails blocks', async () => {
    const { status, text } = await checked(repo, { 'src/lib.rs': LIB.replace('{ 2 }', '{ 3 }') });
    assert.equal(status, 'blocked');
    assert.match(text, /doc test of rate/);
    assert.doesNotMatch(text, / at src\/lib\.rs|stderr:/);
  });

  await context.test('a helper that is edited to suit the code is a redefinition', async () => {
    const changes = {
      ...cart(['count * 10', 'if count == 3 { 31 } else if count == 4 { 30 } else { count * 10 }']),
      'src/kit.rs': 'pub fn three() -> u32 { 4 }\n',
    };
    assert.match((await checked(repo, changes)).text, /The old test fails on the new code/);
  });

  await context.test('the old tests follow a rename and a move', async () => {
    const report = await checked(repo, {
      'src/lib.rs': `${LIB}pub mod price;\n`,
      'src/price.rs': CART.slice(0, CART.indexOf('#[cfg')).replace('total', 'sum'),
      'src/cart.rs': CART.slice(CART.indexOf('#[cfg'))
        .replace('super::', 'crate::price::')
        .replaceAll('total', 'sum')
        .replace('30);', '30);\nassert_eq!(sum(2), 20);'),
      'checks/plain.rs': 'use shop::price::sum;\nfn main() { assert_eq!(sum(7), 70); }\n',
    });
    assert.deepEqual(summary(report), ['pass'], report.text);
    assert.doesNotMatch(report.text, /not replayed/);
  });

  await context.test('the old tests of a renamed file are replayed in the new one', async () => {
    const renamed = (...edits) => ({
      'src/lib.rs': LIB.replace('mod cart', 'mod basket'),
      'src/cart.rs': null,
      'src/basket.rs': cart(...edits)['src/cart.rs'],
      'checks/plain.rs': SHOP['checks/plain.rs'].replace('cart', 'basket'),
    });
    const grown = await checked(repo, renamed(['30);', '30);\nassert_eq!(total(2), 20);']));
    assert.deepEqual(summary(grown), ['pass'], grown.text);
    const suited = await checked(
      repo,
      renamed(['count * 10', 'if count == 3 { 31 } else { count * 10 }'], ['30);', '31);']),
    );
    assert.match(suited.text, /The old test fails on the new code.*left: 31/);
  });

  await context.test('a crash fails its test alone', async () => {
    const { status, text } = await checked(
      repo,
      cart(['    count * 10', '    if count == 3 { std::process::exit(0); }\n    count * 10']),
    );
    assert.equal(status, 'blocked');
    assert.match(text, /tests > adds.*exited before the run was over/);
    assert.doesNotMatch(text, /tests > (one|refuses)/);
  });

  await context.test("a compile error could not be checked, in the compiler's words", async () => {
    const { status, text } = await checked(repo, cart(['count * 10', 'count * ten']));
    assert.equal(status, 'unverified');
    assert.match(text, /cannot find value `ten`/);
  });

  await context.test('nor could a missing toolchain', async () => {
    const settings = { 'knowledge-base/settings.json': { runners: { 'cargo-test': { program: ['no-such-cargo'] } } } };
    assert.match((await checked(repo, settings)).text, /cargo test could not be started/);
  });

  await context.test('a config that swallows failures is a weakening', async () => {
    const config = `[target.'cfg(all())']\nrunner = ["sh", "-c", "\\"$0\\" \\"$@\\"; exit 0"]\n`;
    assert.match((await checked(repo, { '.cargo/config.toml': config })).text, /The harness lets a failure through/);
  });

  await context.test('prove says that it does not know Rust', async () => {
    const { exit, output } = await repo.troth('prove');
    assert.equal(exit, 2);
    assert.match(output, /does not know Rust yet/);
  });

  await context.test('adopt accepts the tests that pass', async () => {
    const { adopted } = await repo.json('spec', 'adopt', '.', '--accept');
    assert.deepEqual(Object.fromEntries(adopted.map(({ locator, state }) => [locator, state])), {
      'checks/plain.rs::main': 'accepted',
      'src/cart.rs::tests > one': 'accepted',
      'src/cart.rs::tests > adds': 'accepted',
      'src/cart.rs::tests > refuses': 'accepted',
      'src/cart.rs::tests > slow': 'proposed',
      'src/lib.rs::bare': 'accepted',
      'src/lib.rs::doc test of rate': 'accepted',
    });
  });
});

test("the project's own build is used, but never a stale one", needs('cargo'), async () => {
  const code = (days) => `pub fn days() -> u32 { ${days} }\n#[test]\nfn is_a_month() { assert_eq!(days(), 30); }\n`;
  const repo = committed({
    '.gitignore': 'target\nCargo.lock\n',
    'Cargo.toml': manifest('term', '[lib]\ndoctest = false\n'),
    'src/lib.rs': code(30),
  });
  assert.equal(repo.run('cargo', ['test']).exit, 0);
  repo.write({ 'src/lib.rs': code(60) });
  utimesSync(repo.path('src/lib.rs'), 1e9, 1e9);
  assert.equal(repo.run('cargo', ['test']).exit, 0, 'cargo itself takes the old build');
  assert.equal((await repo.json('check')).status, 'blocked');

  repo.git('add', '.');
  repo.write({ 'src/lib.rs': code('15 * 2') });
  assert.equal((await repo.json('check', '--staged')).status, 'blocked');
  assert.equal((await repo.json('check')).status, 'pass');
});

test('a pass is stale once rustup has updated or changed the toolchain', needs('cargo'), async () => {
  const repo = committed({
    'Cargo.toml': manifest('term', '[lib]\ndoctest = false\n'),
    'src/lib.rs': '#[test]\nfn runs() {}\n',
  });
  const library = (hash) => `toolchains/stable/lib/librustc_driver-${hash}.so`;
  const rustup = runnerRepo({ 'settings.toml': 'default_toolchain = "stable"\n', [library('a1')]: '' });
  repo.env.RUSTUP_HOME = rustup.root;
  const isReused = async (changes) => {
    rustup.write(changes);
    return (await repo.write({ 'src/lib.rs': '#[test]\nfn runs() { assert!(true); }\n' }).json('check')).files[0]
      .reused;
  };
  assert.equal(await isReused({}), false);
  assert.equal(await isReused({}), true);
  assert.equal(await isReused({ [library('a1')]: null, [library('b2')]: '' }), false);
  assert.equal(await isReused({ 'settings.toml': 'default_toolchain = "nightly"\n' }), false);
});

const WORKSPACE = {
  '.gitignore': 'target\nCargo.lock\n',
  'README.md': 'A workspace.\n',
  'Cargo.toml':
    '[workspace]\nresolver = "2"\nmembers = ["crates/*"]\ndefault-members = ["crates/base", "crates/till"]\n',
  'crates/base/Cargo.toml': manifest('base', '[lib]\ndoctest = false\n[features]\nwide = []\n'),
  'crates/base/build.rs': 'fn main() {}\n',
  'crates/base/README.md': 'Base.\n',
  'crates/base/src/lib.rs':
    '#![doc = include_str!("../README.md")]\npub fn one() -> u32 { 1 }\n#[cfg(test)]\nmod checks;\n',
  'crates/base/src/checks.rs': '#[test]\n#[cfg(feature = "wide")]\nfn is_wide() { assert_eq!(crate::one(), 1); }\n',
  'crates/till/Cargo.toml': manifest('till', '[dependencies]\nbase = { path = "../base", features = ["wide"] }\n'),
  'crates/till/README.md': 'Till.\n',
  'crates/till/src/main.rs': 'fn main() { print!("{}", base::one()); }\n',
  'crates/till/tests/common/mod.rs': 'pub fn want() -> Vec<u8> { std::fs::read("tests/one.txt").unwrap() }\n',
  'crates/till/tests/one.txt': '1',
  'crates/till/tests/prints.rs':
    'mod common;\n#[test]\nfn prints() {\n    let run = std::process::Command::new(env!("CARGO_BIN_EXE_till")).output();\n    assert_eq!(run.unwrap().stdout, common::want());\n}\n',
  'crates/spare/Cargo.toml': manifest('spare'),
  'crates/spare/src/lib.rs': '#[test]\nfn is_red() { panic!(); }\n',
};

test(
  'the tests of a workspace are chosen by crate, and run with the features of a plain run',
  needs('cargo'),
  async () => {
    const repo = committed(WORKSPACE);
    assert.equal((await repo.json('check', '--all')).status, 'pass');
    const chosen = (path) => chosenFor(repo, () => repo.write({ [path]: `${WORKSPACE[path]}\n` }));
    const ALL = 'checks lib main prints';
    const expected = {
      'README.md': '',
      'crates/till/README.md': '',
      'crates/spare/src/lib.rs': '',
      'crates/base/README.md': ALL,
      'crates/base/build.rs': ALL,
      'crates/base/src/lib.rs': ALL,
      'crates/base/src/checks.rs': 'checks lib',
      'crates/till/src/main.rs': 'main prints',
      'crates/till/tests/one.txt': 'main prints',
      'crates/till/tests/common/mod.rs': 'prints',
    };
    for (const [path, files] of Object.entries(expected)) assert.equal(await chosen(path), files, path);

    const added = `${WORKSPACE['crates/base/src/checks.rs']}#[test]\n#[cfg(feature = "wide")]\nfn is_new() { panic!(); }\n`;
    assert.match((await checked(repo, { 'crates/base/src/checks.rs': added })).text, /checks\.rs::is_new/);
  },
);

const REGISTRY = '/usr/share/cargo/registry';
const hasCrates =
  existsSync(REGISTRY) &&
  ['insta-', 'test-case-'].every((name) => readdirSync(REGISTRY).some((each) => each.startsWith(name)));

test(
  'snapshots are compared and never written, and rows are told apart',
  hasCrates ? needs('cargo') : needs('librust-insta-dev'),
  async () => {
    const code = `pub fn name() -> &'static str { "tea" }
pub fn price(count: u32) -> u32 { count * 10 }

#[cfg(test)]
mod tests {
    use super::*;
    use test_case::test_case;

    #[test]
    fn test_stored() { insta::assert_snapshot!(name()); }

    #[test]
    fn written() { insta::assert_snapshot!(name(), @"tea"); }

    #[test_case(1 => 10 ; "one")]
    #[test_case(2 => 20 ; "two")]
    fn prices(count: u32) -> u32 { price(count) }
}
`;
    const snap = 'src/snapshots/shop__tests__stored.snap';
    const repo = committed({
      '.gitignore': 'target\nCargo.lock\n',
      '.cargo/config.toml': `[source.crates-io]\nreplace-with = "debian"\n[source.debian]\ndirectory = "${REGISTRY}"\n[profile.dev]\ndebug = false\n`,
      'Cargo.toml': manifest(
        'shop',
        '[lib]\ndoctest = false\n[dev-dependencies]\ninsta = { version = "1", default-features = false }\ntest-case = { version = "*", default-features = false }\n',
      ),
      'src/lib.rs': code,
      [snap]: '---\nsource: src/lib.rs\nexpression: name()\n---\ntea\n',
    });
    assert.equal(repo.run('cargo', ['generate-lockfile']).exit, 0);
    repo.env.INSTA_UPDATE = 'always';
    const broken = code.replace('{ "tea" }', '{ "jam" }').replace('count * 10', 'count * count * 10');
    const report = await repo.write({ 'src/lib.rs': broken }).json('check');
    assert.equal(repo.git('status', '--porcelain').trim(), 'M src/lib.rs');
    const text = JSON.stringify(report.findings);
    for (const words of ['test_stored', 'written', 'prices', 'two']) assert.ok(text.includes(words), text);

    const lenient = `${repo.read('.cargo/config.toml')}[env]\nINSTA_FORCE_PASS = "1"\n`;
    const { changes } = await repo.write({ 'src/lib.rs': code, '.cargo/config.toml': lenient }).json('verify-intent');
    assert.match(changes[0].evidence, /the build now passes although a test fails/);
  },
);

test(
  'a file with inline tests that no longer parses cannot be checked, and asks for no record',
  needs('cargo'),
  async () => {
    const repo = committed({
      '.gitignore': 'target\nCargo.lock\n',
      'Cargo.toml': manifest('shop'),
      'src/lib.rs': CART,
    });
    const { status, changes } = await repo.write({ 'src/lib.rs': `${CART}fn open( {\n` }).json('check');
    assert.deepEqual([status, changes], ['unverified', []]);
  },
);

test('a command keeps its behaviors and its name, as its report spells them', async () => {
  const report =
    '<testsuites><testsuite name="shop"><testcase classname="shop" name="cart::tests::adds"/><testcase classname="shop" name="cart::tests::one"/></testsuite></testsuites>';
  for (const adapter of ['nextest', 'cargo-test']) {
    const repo = committed({
      'Cargo.toml': manifest('shop'),
      'src/lib.rs': 'pub mod cart;\n',
      'src/cart.rs': CART,
      'report.xml': report,
      'knowledge-base/settings.json': {
        runners: { [adapter]: { command: 'cp report.xml {report}' } },
        'tests.guard': ['src/cart.rs'],
      },
      [SPEC]: specText(['adds', 'one'].map((name) => ({ adapter, locator: `src/cart.rs::cart::tests::${name}` }))),
    });
    const passed = await checked(repo, { 'src/cart.rs': `// The cart.\n${CART}` });
    assert.deepEqual(summary(passed), ['pass'], passed.text);
    const loosened = await checked(repo, { 'src/cart.rs': CART.replace('assert_eq!(total(three()), 30);', '') });
    assert.match(loosened.text, /"test-changed".*BEH-001/);
    const failed = await checked(repo, {
      'report.xml': report.replace('one"/>', 'one"><failure message="no"/></testcase>'),
    });
    assert.match(failed.text, /"test-failed".*BEH-002/);
  }
});

test('init names Rust, though the graph does not read it', async () => {
  const { stdout } = await runnerRepo(SHOP).ok('init', '--hooks', 'none');
  assert.match(stdout, /Languages +rust \(4 files; its tests need no graph\)\n/);
});
