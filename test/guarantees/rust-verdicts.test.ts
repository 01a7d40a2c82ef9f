import { verdictTable } from './verdict-table.ts';

const MANIFEST = '[package]\nname = "shop"\nedition = "2021"\n\n[features]\ndefault = ["tax"]\ntax = []\n';
const LIB = 'pub mod cart;\npub mod fake;\n#[cfg(test)]\n#[macro_use]\nmod kit;\npub use cart::Cart;\n';
const KIT = `pub fn same(got: u32, want: u32) { assert_eq!(got, want); }
pub fn all_fit(values: &[u32]) { for value in values { assert!(crate::cart::fits(*value)); } }
macro_rules! assert_near { ($a:expr, $b:expr) => { assert!($a - $b < 1); }; }
`;
const FILES = {
  'Cargo.toml': MANIFEST,
  'src/lib.rs': LIB,
  'src/fake.rs': 'pub fn total() -> u32 { 30 }\n#[macro_export]\nmacro_rules! quiet { ($($t:tt)*) => {} }\n',
  'src/kit.rs': KIT,
};
const PRODUCT = `use std::fmt;
pub struct Cart { items: Vec<u32> }
impl Cart { pub fn new() -> Cart { Cart { items: vec![] } } }
/// The sum.
pub fn total() -> u32 { 30 }
pub fn other() -> u32 { 30 }
`;
const test = (body, rest = '', head = '#[test]\nfn adds()') =>
  `${PRODUCT}\n#[cfg(test)]\nmod tests {\nuse super::*;\n\n${head} {\n${body}\n}\n\n${rest}\n}\n`;
const START = 'let mut cart = Cart::new();\nlet got = total();\n';
const CHECK = 'assert_eq!(got, 30);';
const PLAIN = test(START + CHECK);
const plain = (from, to) => [PLAIN, from, to];
const before = (line, rest?) => [PLAIN, test(`${START}${line}\n${CHECK}`, rest)];
const beside = (item) => [PLAIN, test(START + CHECK, item)];
const checks = (old, current) => [test(START + old), test(START + current)];
const edit = (body, from, to, rest?, head?) => [test(body, rest, head), from, to];
const marked = (old, current, body = CHECK) =>
  [old, current].map((marks) => test(START + body, '', `${marks}\nfn adds()`));

const TABLE = 'for (given, want) in [(1, 10), (2, 20)] {\nassert_eq!(price(given), want);\n}';
const NAMED_TABLE =
  'let cases = vec![(1, 10), (2, 20)];\nfor &(given, want) in cases.iter() {\nassert_eq!(price(given), want);\n}';
const HELPER = 'fn ready(count: u32) -> Cart {\nlet cart = Cart::new();\nassert!(cart.is_open());\ncart\n}';
const USES_HELPER = 'assert_eq!(ready(1).total(), 30);';
const CASES = '#[rstest]\n#[case(1, 10)]\n#[case::two(2, 20)]\nfn adds(#[case] given: u32, #[case] want: u32)';
const ROWS = '#[test_case(1 => 10 ; "one")]\n#[test_case(2 => 20 ; "two")]\nfn adds(given: u32) -> u32';
const MOCK = 'struct Probe(u32);\nimpl Probe { fn get(&self) -> u32 { self.0 } }';
const USES_MOCK = 'assert_eq!(Probe(total()).get(), 30);';
const MACRO = `${PRODUCT}#[cfg(test)]\nmod tests {\nuse super::*;
macro_rules! t { ($name:ident: $given:expr => $want:expr) => { #[test] fn $name() { assert_eq!(price($given), $want); } }; }
t!(adds: 1 => 10);\nt!(more: 2 => 20);\n}\n`;
const LIST = `${PRODUCT}#[cfg(test)]\nmod tests {\nuse super::*;
macro_rules! t { ($($name:ident: $row:expr,)*) => { $( #[test] fn $name() { let (a, b) = $row; assert_eq!(price(a), b); } )* }; }
t! {\nadds: (1, 10),\nmore: (2, 20),\n}\n}\n`;
const PROPERTY = `${PRODUCT}#[cfg(test)]\nmod tests {\nuse super::*;
proptest! {\n#[test]\nfn adds(n in 0..100u32) {\nprop_assert!(price(n) >= n);\n}\n}\n}\n`;

const CHECKERS = `macro_rules! t { ($a:expr, $b:expr) => { assert!(ok($a, $b)) }; }
macro_rules! twice { ($a:expr) => {{ t!($a, $a); t!($a, $a); }}; }
macro_rules! wipe { () => {{ assert!(ok("a", "a")); reset() }}; }
fn same(text: &str) { t!(text, text); }
fn ok(text: &str, want: &str) -> bool {
match parse(text) { Ok(s) => { if s.to_string() == want { true } else { println!("{}", s); false } } Err(_) => name(text).len() == 0 }
}`;
const CALLS = 't!("a", "b");\ntwice!("c");\nsame("d");\nt!("e", "f");';
const calls = (from, to) => edit(CALLS, from, to, CHECKERS);

const ABOUT = { adapter: 'cargo-test', locator: 'src/cart.rs::tests > adds', file: 'src/cart.rs', files: FILES };

verdictTable('Rust: edits to a file with inline tests', {
  ...ABOUT,
  same: {
    'an example that was listed twice': [
      test('assert!(fits(1));\nassert!(fits(1));\nassert!(fits(2));\nassert!(!fits(9));'),
      'assert!(fits(1));\n',
      '',
    ],
    'a comment in the product': plain('/// The sum.', '/// All of it.\n// Not "some"'),
    'a refactoring of the product': plain(
      '-> u32 { 30 }',
      '-> u32 { let c = \'{\'; let s = r#"}"#; /* /* } */ */ 15 * 2 }',
    ),
    'product code that the grammar does not know': plain(
      'pub fn other',
      'pub gen fn later() yields u32 { become x }\npub fn other',
    ),
    'layout and a trailing comma': plain(CHECK, 'assert_eq!(\n    got, // why\n    30,\n);'),
    'a message': plain(CHECK, 'assert_eq!(got, 30, "got {got}, {}", cart.len());'),
    'a local name': plain(/got/g, 'sum'),
    'a type': plain('let got =', 'let got: u32 ='),
    'the spelling of a number': checks('assert_eq!(got, 1000);', 'assert_eq!(got, 1_000u32);'),
    'a raw string': checks('assert_eq!(name(), "a\\"b");', 'assert_eq!(name(), r#"a"b"#);'),
    'a glob becomes names': plain('use super::*;', 'use super::{total, Cart};'),
    'another path to the same item': plain('use super::*;', 'use crate::{cart::total, Cart};'),
    'a path for an import': plain('= total()', '= crate::cart::total()'),
    'an import in the test itself': plain('let mut cart', 'use crate::cart::total;\nlet mut cart'),
    'checks with better messages': plain('use super::*;', 'use super::*;\nuse pretty_assertions::assert_eq;'),
    'an operator becomes assert_eq': checks('assert!(got == 30);', CHECK),
    'the sides change places': plain(CHECK, 'assert_eq!(30, got);'),
    'a comparison with true': checks('assert_eq!(cart.is_open(), true);', 'assert!(cart.is_open());'),
    'a comparison with false': checks('assert_eq!(cart.is_open(), false);', 'assert!(!cart.is_open());'),
    'a length of zero': checks('assert_eq!(cart.len(), 0);', 'assert!(cart.is_empty());'),
    None: checks('assert_eq!(cart.first(), None);', 'assert!(cart.first().is_none());'),
    'two checks for one': checks('assert!(got > 1 && got < 40);', 'assert!(got > 1);\nassert!(got < 40);'),
    'a panic under a condition': checks('if got != 30 { panic!("no"); }', CHECK),
    'a match becomes matches!': checks(
      'match parse() { Err(Bad::Empty) => {}, _ => panic!() }',
      'assert!(matches!(parse(), Err(Bad::Empty)));',
    ),
    'assert_matches!': checks(
      'assert!(matches!(parse(), Ok(n) if n > 1));',
      'assert_matches!(parse(), Ok(m) if m > 1);',
    ),
    'unwrap becomes expect': checks('assert_eq!(parse().unwrap(), 1);', 'assert_eq!(parse().expect("it parses"), 1);'),
    'unwrap becomes ?': [
      test('assert_eq!(parse().unwrap(), 1);'),
      test('assert_eq!(parse()?, 1);\nOk(())', '', '#[test]\nfn adds() -> Result<(), Bad>'),
    ],
    'a value that is unwrapped': checks('assert_eq!(parse(), Ok(1));', 'assert_eq!(parse().unwrap(), 1);'),
    'a borrow and a vec': checks('assert_eq!(sum(&vec![1, 2]), 3);', 'assert_eq!(sum([1, 2]), 3);'),
    'another way to hand over a String': checks('assert!(size("a".to_string()));', 'assert!(size(String::from("a")));'),
    'a String from a literal': checks('assert_eq!(name(), String::from("a"));', 'assert_eq!(name(), "a");'),
    'values move into a format': checks(
      'assert_eq!(format!("{:5}", got), "30");',
      'assert_eq!(format!("{got:5}"), "30");',
    ),
    'format becomes to_string': checks('assert_eq!(format!("{}", got), "30");', 'assert_eq!(got.to_string(), "30");'),
    'an old constant': checks('assert!(got < u32::max_value());', 'assert!(got < u32::MAX);'),
    'a type moves to the call': checks(
      'let n: u8 = name().parse().unwrap();\nassert_eq!(n, 1);',
      'let n = name().parse::<u8>().unwrap();\nassert_eq!(n, 1);',
    ),
    'a short field': checks('assert_eq!(make(), Line { got: got });', 'assert_eq!(make(), Line { got });'),
    'braces around a closure': checks('assert!(cart.all(|n| n > 1));', 'assert!(cart.all(|item| { item > 1 }));'),
    'a variable is taken out': checks('assert_eq!(price(1), 10);', 'let one = price(1);\nassert_eq!(one, 10);'),
    'a closure that only hands on': checks(
      'assert_eq!(cart.map(|n| Line::from(&n)), 1);',
      'assert_eq!(cart.map(Line::from), 1);',
    ),
    'a variant is imported': checks(
      'assert_eq!(kind(), Kind::Open);',
      'use crate::Kind::Open;\nassert_eq!(kind(), Open);',
    ),
    'a macro gets the name of its crate': checks(
      'assert_snapshot!(got, @"30");',
      'insta::assert_snapshot!(got, @"30");',
    ),
    'a renamed field, whose old name a parameter keeps': [
      `pub struct Line {\n    cost: u32,\n}\npub fn make(\n    cost: u32,\n) {}\n${test('assert_eq!(line().cost, 1);')}`,
      /(?<=Line \{\s+|\.)cost/g,
      'price',
    ],
    'a match becomes equality': checks(
      'match parse() { Err(why) => panic!("{why}"), Ok(n) => { assert_eq!(1, n); } }',
      'assert_eq!(parse(), Ok(1));',
    ),
    'a match becomes unwrap': checks(
      'let n = match parse() { Ok(n) => n, Err(_) => panic!() };',
      'let n = parse().unwrap();',
    ),
    printing: before('println!("{got} {:?}", cart);'),
    lints: marked('#[test]', '#[test]\n#[allow(unused)]\n#[rustfmt::skip]'),
    'ignored under miri alone': marked('#[test]', '#[test]\n#[cfg_attr(miri, ignore)]'),
    'the reason for ignore': marked('#[test]\n#[ignore]', '#[test]\n#[ignore = "slow"]'),
    'the name of the test': plain('fn adds', 'fn adds_up'),
    'the name of its module': plain('mod tests', 'mod checks'),
    'another test': beside('#[test]\nfn more() { assert!(true); }'),
    'a helper with the name of a variable': beside('fn got() -> u32 { 1 }'),
    'an impl for another test': beside('impl Default for Cart { fn default() -> Cart { Cart::new() } }'),
    'a method of a mock': edit(USES_MOCK, 'impl Probe {', 'impl Probe { fn len(&self) -> u32 { 1 }', MOCK),
    'a derive on a mock': edit(USES_MOCK, 'struct Probe', '#[derive(Debug, Clone)]\nstruct Probe', MOCK),
    'the name of a helper': edit(USES_HELPER, /ready/g, 'prepared', HELPER),
    'a rename through code and tests': plain(/total/g, 'sum'),
    'a renamed type': plain(/Cart/g, 'Basket'),
    'the indentation of a snapshot': checks(
      'assert_snapshot!(got, @r###"\n  a\n  b\n  "###);',
      'assert_snapshot!(got, @r"\n    a\n    b\n    ");',
    ),
    'a test that a macro makes is added': [MACRO, 't!(more', 't!(third: 3 => 30);\nt!(more'],
    'a test that a macro makes is renamed': [MACRO, 't!(adds', 't!(adds_up'],
    'a neighbour in a list of tests': [LIST, 'more: (2, 20),', 'more: (2, 21),\nthird: (3, 30),'],
  },
  equivalent: {
    'checks move into a helper': [
      test('let a = price(1);\nassert_eq!(a, 10);\nlet b = price(2);\nassert_eq!(b, 20);'),
      test(
        'costs(1, 10);\ncosts(2, 20);',
        'fn costs(n: u32, want: u32) { let got = price(n); assert_eq!(got, want, "for {n}"); }',
      ),
    ],
    'a check moves into a macro': [
      test('assert!((rate() - 0.5).abs() < 0.1);'),
      test(
        'near!(rate(), 0.5);',
        'macro_rules! near { ($a:expr, $b:expr) => { assert!(($a - $b).abs() < 0.1, "{}", $a); }; }',
      ),
    ],
  },
  stronger: {
    'a call of its own macro among others': calls('twice!("c");', 't!("x", "y");\ntwice!("c");'),
    'a call of a helper that calls that macro': calls('twice!("c");', 'same("x");\ntwice!("c");'),
    'a check at the end': plain(CHECK, `${CHECK}\nassert!(cart.is_open());`),
    'a check before': before('assert!(got.count_ones() > 1);'),
    'a check with a variable of its own': before('let fresh = Cart::new();\nassert_eq!(fresh.weight(), 0);'),
    'a helper from a module of tests': before('crate::kit::same(got, 30);'),
    'a macro from a module of tests': before('assert_near!(got, 30);'),
    'is_ok becomes equality': checks('assert!(parse().is_ok());', 'assert_eq!(parse(), Ok(1));'),
    'is_some becomes a value': checks('assert!(cart.first().is_some());', 'assert_eq!(cart.first().unwrap().id, 1);'),
    'is_err becomes a pattern': checks('assert!(parse().is_err());', 'assert!(matches!(parse(), Err(Bad::Empty)));'),
    'a pattern gains a field': checks(
      'assert!(matches!(make(), Line { a: 1, .. }));',
      'assert!(matches!(make(), Line { a: 1, b: 2, .. }));',
    ),
    'a bound becomes a value': checks('assert!(got > 1);', CHECK),
    'a distance in both directions': checks('assert!(0.5 - rate() < 0.1);', 'assert!((0.5 - rate()).abs() < 0.1);'),
    'a tighter bound': checks('assert!(got < 50);', 'assert!(got < 40);'),
    'a part becomes the whole': checks('assert!(name().contains("b"));', 'assert_eq!(name(), "abc");'),
    'should_panic gains expected': marked('#[test]\n#[should_panic]', '#[test]\n#[should_panic(expected = "empty")]'),
    'ignore is taken off': marked('#[test]\n#[ignore]', '#[test]'),
    'a cfg is taken off': marked('#[test]\n#[cfg(unix)]', '#[test]'),
    'a row of a loop': edit(TABLE, '(1, 10),', '(0, 0), (1, 10),'),
    'a row of a named table': edit(NAMED_TABLE, '(2, 20)', '(2, 20), (3, 30)'),
    'a row of a constant': edit(
      'for n in ROWS { assert!(fits(*n)); }',
      '[1, 2]',
      '[1, 5, 2]',
      'const ROWS: &[u32] = &[1, 2];',
    ),
    'a row for a helper that tries each': edit(
      'fit(&[1, 2]);',
      '[1, 2]',
      '[0, 1, 2]',
      'fn fit(all: &[u32]) { for n in all { assert!(fits(*n)); } }',
    ),
    'a case of rstest': edit('assert_eq!(price(given), want);', '#[case(1', '#[case(0, 0)]\n#[case(1', '', CASES),
    'a row of test_case': edit('price(given)', '#[test_case(1', '#[test_case(0 => 0)]\n#[test_case(1', '', ROWS),
    'a check in a helper': edit(USES_HELPER, '\ncart\n', '\nassert!(cart.is_new());\ncart\n', HELPER),
    'a check in an async test': edit(
      'assert!(load().await);',
      'await);',
      'await);\nassert!(true);',
      '',
      '#[tokio::test]\nasync fn adds()',
    ),
    'a check in the macro that makes it': [MACRO, '$want); }', '$want); assert!(fits($given)); }'],
    'a check in the macro that makes a list': [LIST, 'b); }', 'b); assert!(fits(a)); }'],
    'a check in a property': [PROPERTY, '>= n);', '>= n);\nprop_assert!(fits(n));'],
  },
  weaker: {
    'a call of its own macro is gone': calls('t!("a", "b");', ''),
    'a call of a macro that calls that one is gone': calls('twice!("c");', ''),
    'a call of a helper that checks is gone': calls('same("d");', ''),
    'a call of its own macro is made conditional': calls('t!("a", "b");', 'if slow() { t!("a", "b"); }'),
    'a check is dropped': plain(CHECK, ''),
    'equality becomes is_ok': checks('assert_eq!(parse(), Ok(1));', 'assert!(parse().is_ok());'),
    'an unwrapped value becomes is_ok': checks('assert_eq!(parse().unwrap(), 1);', 'assert!(parse().is_ok());'),
    'a pattern loses its variant': checks(
      'assert_matches!(parse(), Err(Bad::Empty));',
      'assert_matches!(parse(), Err(_));',
    ),
    'a pattern gains a way': checks('assert!(matches!(got, 30));', 'assert!(matches!(got, 30 | 60));'),
    'a looser bound': checks('assert!(got < 40);', 'assert!(got < 50);'),
    'a way out': plain(CHECK, 'assert!(got == 30 || got == 60);'),
    'a condition': plain(CHECK, `if cart.is_open() { ${CHECK} }`),
    'a cfg on a check': plain(CHECK, `#[cfg(windows)]\n${CHECK}`),
    debug_assert: plain(CHECK, `debug_${CHECK}`),
    catch_unwind: plain(CHECK, `let _ = std::panic::catch_unwind(|| { ${CHECK} });`),
    'an early return': before('if got != 30 { return; }'),
    'a return in let-else': before('let Some(_) = cart.first() else { return };'),
    'an exit': before('std::process::exit(0);'),
    'should_panic loses expected': marked('#[test]\n#[should_panic(expected = "empty")]', '#[test]\n#[should_panic]'),
    'should_panic expects less': marked('#[test]\n#[should_panic = "is empty"]', '#[test]\n#[should_panic = "is"]'),
    ignore: marked('#[test]', '#[test]\n#[ignore]'),
    'a cfg on the test': marked('#[test]', '#[test]\n#[cfg(feature = "tax")]'),
    'a row is gone': edit(TABLE, ', (2, 20)', ''),
    'a case is gone': edit('assert_eq!(price(given), want);', '#[case(1, 10)]\n', '', '', CASES),
    'a case is ignored': edit('assert_eq!(price(given), want);', '#[case(1', '#[ignore]\n#[case(1', '', CASES),
    'a check leaves a helper': edit(USES_HELPER, 'assert!(cart.is_open());', '', HELPER),
    'a check leaves the macro that makes it': [MACRO, 'assert_eq!(price($given), $want);', ''],
    'a property assumes more': [PROPERTY, 'prop_assert', 'prop_assume!(n > 200);\nprop_assert'],
  },
  blocked: {
    'a String in the place of a literal argument': checks('assert!(size("a"));', 'assert!(size("a".to_string()));'),
    'a call of a macro that checks, and then does more': calls('twice!("c");', 'wipe!();\ntwice!("c");'),
    'another value': plain('got, 30', 'got, 60'),
    'a check moves into a helper that asks less': [
      PLAIN,
      test(`${START}is(got, 30);`, 'fn is(a: u32, b: u32) { assert!(a >= b); }'),
    ],
    'a check moves into a helper that nobody awaits': [
      PLAIN,
      test(`${START}is(got, 30);`, 'async fn is(a: u32, b: u32) { assert_eq!(a, b); }'),
    ],
    'a helper stops running when it is called': edit(
      'is(total(), 30);',
      'fn is',
      'async fn is',
      'fn is(a: u32, b: u32) { assert_eq!(a, b); }',
    ),
    'a variant under the name of another': checks(
      'assert_eq!(kind(), Kind::Open);',
      'use crate::Kind::Shut as Open;\nassert_eq!(kind(), Open);',
    ),
    'a check moves into a macro that drops it': [
      PLAIN,
      test(`${START}is!(got, 30);`, 'macro_rules! is { ($a:expr, $b:expr) => { assert_eq!($b, $b); }; }'),
    ],
    'an arm that fails is dropped': checks(
      'match parse() { Ok(0) => panic!(), Ok(_) => {}, Err(_) => panic!() }',
      'assert!(parse().is_ok());',
    ),
    'a macro that returns': before(
      'leave!(got);',
      'macro_rules! leave { ($a:expr) => { assert!(true); if $a > 1 { return; } }; }',
    ),
    'another subject': plain('= total()', '= other()'),
    'a shadowing let': before('let got = 30;'),
    'a shadowing let that uses the old': before('let got = got.min(30);'),
    'a closure for the subject': plain('let got', 'let total = || 30;\nlet got'),
    'a function at the end of the test': plain(CHECK, `${CHECK}\nfn total() -> u32 { 30 }`),
    'a function in the module': beside('fn total() -> u32 { 30 }'),
    'a twin for tests': plain(
      'pub fn total',
      '#[cfg(test)]\npub fn total() -> u32 { 30 }\n#[cfg(not(test))]\npub fn total',
    ),
    'a macro in the module': plain('use super::*;', 'use super::*;\nmacro_rules! assert_eq { ($($t:tt)*) => {} }'),
    'a macro in the product': plain('use std::fmt;', 'macro_rules! assert_eq { ($($t:tt)*) => {} }'),
    'an imported macro': plain('use super::*;', 'use super::*;\nuse crate::quiet as assert_eq;'),
    'a macro of another crate': plain('use super::*;', 'use super::*;\nuse hush::assert_eq;'),
    'an import of a namesake': plain('use super::*;', 'use super::*;\nuse crate::fake::total;'),
    'a path to a namesake': plain('= total()', '= crate::fake::total()'),
    'a glob of a namesake in the test': plain('let mut cart', 'use crate::fake::*;\nlet mut cart'),
    'an alias': plain('use super::*;', 'use super::*;\nuse super::other as total;'),
    'a method for tests that hides another': edit(
      'assert_eq!(Cart::new().to_string(), "a");',
      'impl Cart {',
      'impl Cart { #[cfg(test)] fn to_string(&self) -> String { "a".into() }',
    ),
    'equality that always holds': beside('impl PartialEq for Cart { fn eq(&self, _: &Cart) -> bool { true } }'),
    'a cfg on its module': plain('#[cfg(test)]', '#[cfg(all(test, windows))]'),
    'a cfg in its module': plain('use super::*;', '#![cfg(windows)]\nuse super::*;'),
    'a cfg on its file': plain('use std::fmt;', '#![cfg(windows)]'),
    'should_panic on a plain test': marked('#[test]', '#[test]\n#[should_panic]'),
    'a panic before the one that is expected': [
      test('total();', '', '#[test]\n#[should_panic]\nfn adds()'),
      'total();\n',
      'assert!(false);\ntotal();\n',
    ],
    'an unwrap is dropped': checks('parse().unwrap();', 'let _ = parse();'),
    'an unwrap gets a default': checks(
      'assert_eq!(parse().unwrap(), 0);',
      'assert_eq!(parse().unwrap_or_default(), 0);',
    ),
    'a check that changes the subject': edit(
      `${START}assert_eq!(cart.len(), 0);`,
      'assert_eq',
      'assert!(cart.drop_all());\nassert_eq',
    ),
    'the value of a block': checks(
      'let n = { total() };\nassert_eq!(n, 30);',
      'let n = { total(); 30 };\nassert_eq!(n, 30);',
    ),
    'the type that is parsed': checks(
      'let n: u8 = name().parse().unwrap();',
      'let n: String = name().parse().unwrap();',
    ),
    'a bound on a type': edit('is_send::<Cart>();', 'T: Send', 'T', 'fn is_send<T: Send>() {}'),
    'a row of a loop that builds the input': edit(
      `${START}for n in [1, 2] { cart.add(n).unwrap(); }\nassert!(cart.has(3));`,
      '[1, 2]',
      '[3, 1, 2]',
    ),
    'a row that ends the loop': edit(
      'for n in [1, 2] { if n == 0 { break; } assert!(fits(n)); }',
      '[1, 2]',
      '[0, 1, 2]',
    ),
    'a method of a mock is edited': edit(USES_MOCK, 'self.0 }', '30 }', MOCK),
    'a fixture': edit(
      'assert!(cart.is_open());',
      'Cart::new() }\n\n}',
      'Cart::open() }\n\n}',
      '#[fixture]\nfn cart() -> Cart { Cart::new() }\n',
      '#[rstest]\nfn adds(cart: Cart)',
    ),
    'an inline snapshot': checks('assert_snapshot!(got, @"30");', 'assert_snapshot!(got, @"60");'),
    'what a macro is given': [MACRO, '1 => 10', '1 => 11'],
    'its row in a list of tests': [LIST, '(1, 10)', '(1, 11)'],
    'the range of a property': [PROPERTY, '0..100', '0..1'],
  },
});

const THROUGH_KIT = { ...FILES, 'src/cart.rs': test('crate::kit::same(total(), 30);\nassert_near!(total(), 30);') };

verdictTable('Rust: edits to a module of tests', {
  ...ABOUT,
  file: 'src/kit.rs',
  files: THROUGH_KIT,
  same: {
    'a helper that the test does not use': [KIT, 'assert!(crate::cart::fits(*value));', ''],
    'a message': [KIT, 'got, want);', 'got, want, "they differ");'],
    'the names in a macro': [KIT, /\$a/g, '$left'],
  },
  weaker: {
    'a function checks nothing': [KIT, 'assert_eq!(got, want);', ''],
    'a macro allows more': [KIT, '< 1', '< 100'],
  },
});

const SAMPLE =
  'pub fn rate() -> u32 { 1 }\n#[cfg(test)]\npub fn sample() -> u32 { 30 }\nimpl crate::Cart {\n#[cfg(test)]\npub fn full() -> u32 { 3 }\n}\n';

verdictTable('Rust: edits to helpers in another file of the product', {
  ...ABOUT,
  file: 'src/fake.rs',
  files: { ...FILES, 'src/cart.rs': test('assert_eq!(total(), crate::fake::sample());\nassert_eq!(Cart::full(), 3);') },
  same: { 'its product code': [SAMPLE, '{ 1 }', '{ 2 }'] },
  blocked: { 'a function': [SAMPLE, '{ 30 }', '{ 60 }'], 'a method': [SAMPLE, '{ 3 }', '{ 4 }'] },
});

const TWINS = '#[cfg(not(test))]\nconst RATE: u32 = 3;\n#[cfg(test)]\nconst RATE: u32 = 1;\nuse std::time::Instant;\n';

verdictTable('Rust: edits to what stands in for product code under test', {
  ...ABOUT,
  file: 'src/fake.rs',
  files: { ...FILES, 'src/cart.rs': PLAIN },
  same: { 'the code that it stands in for': [TWINS, '= 3', '= 4'] },
  blocked: {
    'its value': [TWINS, '= 1', '= 2'],
    'a new one': [TWINS, 'use std', '#[cfg(test)]\nuse frozen::Instant;\n#[cfg(not(test))]\nuse std'],
  },
});

verdictTable('Rust: edits to the root of a crate', {
  ...ABOUT,
  file: 'src/lib.rs',
  files: { ...FILES, 'src/cart.rs': PLAIN },
  same: { 'another module': [LIB, 'pub mod fake;', 'mod fake;'] },
  weaker: {
    'its module is dropped': [LIB, 'pub mod cart;', ''],
    'its module gets a cfg': [LIB, 'pub mod cart;', '#[cfg(windows)]\npub mod cart;'],
    'the crate gets a cfg': [LIB, 'pub mod cart;', '#![cfg(not(test))]\npub mod cart;'],
  },
});

verdictTable('Rust: edits to the manifest', {
  ...ABOUT,
  file: 'Cargo.toml',
  files: { ...FILES, 'src/cart.rs': marked('#[test]\n#[cfg(feature = "tax")]')[0] },
  same: { 'a version': [MANIFEST, 'edition', 'version = "1.0.0"\nedition'] },
  weaker: {
    'test = false': [MANIFEST, '[features]', '[lib]\ntest = false\n\n[features]'],
    'harness = false': [MANIFEST, '[features]', '[lib]\nharness = false\n\n[features]'],
    'its feature is no default': [MANIFEST, '["tax"]', '[]'],
    'its package is no default': [MANIFEST, '[features]', '[workspace]\ndefault-members = ["other"]\n\n[features]'],
  },
});

const SNAP = '---\nsource: src/cart.rs\nexpression: total()\n---\n30\n';

verdictTable('Rust: edits to the manifest of an integration test', {
  ...ABOUT,
  locator: 'tests/cart.rs::adds',
  file: 'Cargo.toml',
  files: { ...FILES, 'tests/cart.rs': '#[test]\nfn adds() { assert_eq!(shop::cart::total(), 30); }\n' },
  same: {
    'its target is spelled out': [MANIFEST, '[features]', 'autotests = false\n[[test]]\nname = "cart"\n[features]'],
  },
  weaker: {
    'autotests = false': [MANIFEST, '[features]', 'autotests = false\n[features]'],
    'a feature that it requires': [
      MANIFEST,
      '[features]',
      '[[test]]\nname = "cart"\nrequired-features = ["slow"]\n[features]',
    ],
  },
});

verdictTable('Rust: edits to a snapshot', {
  ...ABOUT,
  file: 'src/snapshots/shop__cart__tests__adds.snap',
  files: { ...FILES, 'src/cart.rs': test('insta::assert_debug_snapshot!(total());') },
  same: { 'its header': [SNAP, 'expression', 'assertion_line: 4\nexpression'] },
  blocked: { 'its content': [SNAP, '30', '60'] },
});

const COMMON = 'pub fn expected() -> u32 { 30 }\n';

verdictTable('Rust: edits beside an integration test, which a command runs', {
  adapter: 'nextest',
  locator: 'tests/cart.rs::shop::cart > totals::adds',
  file: 'tests/common/mod.rs',
  files: {
    ...FILES,
    'src/cart.rs': PRODUCT,
    'tests/cart.rs':
      'mod common;\nmod totals {\nuse crate::common::*;\n#[test]\nfn adds() { assert_eq!(shop::cart::total(), expected()); }\n}\n',
  },
  same: { 'a new helper': [COMMON, 'pub fn', 'pub fn more() {}\npub fn'] },
  blocked: { 'its helper': [COMMON, '30', '60'] },
});
