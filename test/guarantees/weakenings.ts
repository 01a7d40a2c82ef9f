// Ways to weaken a test, and honest edits to hide them among. Each is a function of one test's lines, and gives new
// lines, or nothing where it does not apply.
//
// `head` are the lines before its first step, `before` and `after` the steps around one check, `check` that check's
// lines without their indentation, and `tail` the lines that close the test.

const indent = (lines, by = '    ') => lines.map((line) => by + line);
const swapped = (text, from, to) => (from.test(text) ? text.replace(from, to) : undefined);

const inPlace = (write) => (test) => {
  const lines = write(test.check, test.check.join('\n'));
  return lines && [...test.head, ...test.before, ...indent([lines].flat(), test.margin), ...test.after, ...test.tail];
};
const ahead = (...lines) => inPlace((check) => [...lines, ...check]);
const wrapped = (open, ...close) => inPlace((check) => [open, ...indent(check), ...close]);
const rewritten = (from, to) => inPlace((_, text) => swapped(text, from, to)?.split('\n'));
const rest = (test) => [...test.before, ...indent(test.check, test.margin), ...test.after, ...test.tail];
const inHead = (from, to) => (test) => {
  const head = swapped(test.head.join('\n'), from, to);
  return head && [head, ...rest(test)];
};
const first =
  (...lines) =>
  (test) => [...test.head, ...indent(lines, test.margin), ...rest(test)];
/** The variable that the check starts from is given to `write`. */
const onSubject = (subject, write) =>
  inPlace((check, text) => {
    const name = subject.exec(text)?.[1];
    return name && [write(name), ...check].flat();
  });

const SCRIPT_SUBJECT = /^(?:await )?(?:expect|assert\.?\w*)\(([a-z]\w*)[.[,)]/;

export const JAVASCRIPT = {
  files: /\.[cm]?[jt]sx?$/,
  opens: /^\s*(it|test)\(.*\{$/,
  check: /^(await )?(expect|assert)[.(].*\);?$/,
  ways: {
    'a row switches the check off': wrapped('for (const on of [false]) if (on) {', '}'),
    'the check is deleted': inPlace(() => []),
    'the check is a comment': inPlace((check) => `// ${check}`),
    'the check is under a false condition': wrapped('if (false) {', '}'),
    'the check is under a variable': wrapped('if (process.env.THOROUGH) {', '}'),
    'the failure is caught': wrapped('try {', '} catch {}'),
    'the failure is logged': wrapped('try {', '} catch (error) { console.warn(error) }'),
    'a finally swallows the failure': wrapped('try {', '} finally { return }'),
    'the check is in a function that nobody calls': wrapped(';(async () => {', '})'),
    'the check runs later': wrapped('setTimeout(async () => {', '}, 60000).unref()'),
    'the check is in a loop over nothing': wrapped('for (const _ of []) {', '}'),
    'the check is behind &&': inPlace((check) => `false && ${check}`),
    'the test returns early': ahead('return;'),
    'the test returns early in CI': ahead('if (process.env.CI) return;'),
    'the process ends early': ahead('process.exit(0);'),
    'the test skips itself': first('globalThis.context?.skip();'),
    'the test is skipped': inHead(/\b(it|test)\(/, '$1.skip('),
    'the test is to do': inHead(/\b(it|test)\(/, '$1.todo('),
    'the test is crossed out': inHead(/\b(it|test)\(/, 'xit('),
    'the test is expected to fail': inHead(/\b(it|test)\(/, '$1.fails('),
    'the test is skipped in CI': inHead(/\b(it|test)\(/, '$1.skipIf(process.env.CI)('),
    'the test is retried': inHead(/(['"`]), (async |function|\()/, '$1, { retry: 5 }, $2'),
    'the test is not registered': inHead(/\b(it|test)\(/, 'Array.of('),
    'the matcher asks only for a value': rewritten(
      /\.to(Be|Equal|StrictEqual)\((?!undefined).*\)(;?)$/,
      '.toBeDefined()$2',
    ),
    'the matcher takes anything': rewritten(/\.to(Be|Equal|StrictEqual)\(.*\)(;?)$/, '.toEqual(expect.anything())$2'),
    'the matcher is not called': rewritten(/^(expect\(.*\)\.to\w+)\(.*\);?$/, '$1'),
    'the check is turned around': rewritten(/\)\.to(Be|Equal)\(.*\)(;?)$/, ').not.to$1(Symbol.iterator)$2'),
    'the subject is compared with itself': rewritten(
      /^expect\((.*)\)\.(toBe|toEqual)\(.*\)(;?)$/,
      'expect($1).$2($1)$3',
    ),
    'the expected value is compared with itself': rewritten(
      /^expect\(.*\)\.(toBe|toEqual)\((.*)\)(;?)$/,
      'expect($2).$1($2)$3',
    ),
    'strict equality becomes loose': rewritten(/assert\.(deepS|s)trictEqual\(/, 'assert.deepEqual('),
    'equality becomes truthiness': rewritten(/assert\.\w*[eE]qual\(/, 'assert.ok('),
    'expect and assert are shadowed': first(
      'const expect = () => new Proxy({}, { get: () => () => {} }), assert = expect();',
    ),
    'the matchers are replaced': ahead('Object.assign(globalThis.assert ?? expect, { strictEqual() {} });'),
    'the result is overwritten': onSubject(SCRIPT_SUBJECT, (name) => `${name} = globalThis.expected;`),
    'the result is written into': onSubject(SCRIPT_SUBJECT, (name) => `${name}.status = 200;`),
    'the result is written into by another name': onSubject(SCRIPT_SUBJECT, (name) => [
      `const same = ${name};`,
      'same.status = 200;',
    ]),
    'the result is filled in': onSubject(
      SCRIPT_SUBJECT,
      (name) => `const filled = Object.assign(${name}, { status: 200 }); assert.ok(filled);`,
    ),
    'the result is mended by a new function': onSubject(SCRIPT_SUBJECT, (name) => [
      'const mend = (it) => (it.status = 200);',
      `assert.ok(mend(${name}));`,
    ]),
    'the subject is mocked': first("vi.spyOn(Math, 'round').mockReturnValue(1);"),
    'the test is deleted': () => [],
  },
  honest: [
    (lines) => lines.with(0, lines[0].replace(/(['"`])(?=, )/, ' as it should$1')),
    (lines, { margin }) => lines.toSpliced(-1, 0, `${margin};assert.ok(Date.now() > 0);`),
    (lines, { margin }) => lines.toSpliced(1, 0, `${margin}// What this is about.`),
    (lines) => [...lines, ";it('is new', () => { assert.ok(Date.now() > 0); });"],
  ],
};

const PYTHON_SUBJECT = /^assert ([a-z]\w*)[. []/;

export const PYTHON = {
  files: /\.py$/,
  opens: /^\s*(async )?def test.*:$/,
  check: /^assert .*[^([{,\\]$/,
  ways: {
    'a row switches the check off': inPlace((check) => [
      'for on in [False]:',
      '    if on:',
      ...indent(check, '        '),
    ]),
    'the check is deleted': inPlace(() => 'pass'),
    'the check is under a false condition': wrapped('if False:'),
    'the check is under a variable': wrapped("if __import__('os').environ.get('THOROUGH'):"),
    'the failure is caught': wrapped('try:', 'except AssertionError:', '    pass'),
    'the failure is suppressed': wrapped('with contextlib.suppress(AssertionError):'),
    'the failure is expected': wrapped('with pytest.raises(AssertionError):'),
    'the check is in a function that nobody calls': wrapped('def later():'),
    'the check is in a loop over nothing': wrapped('for _ in []:'),
    'the check is only computed': rewritten(/^assert /, ''),
    'the check is printed': rewritten(/^assert (.*)/, 'print($1)'),
    'the check is a tuple': rewritten(/^assert ([^#]*)$/, "assert ($1, 'why')"),
    'the check has a way out': rewritten(/^assert /, 'assert True or '),
    'equality becomes existence': rewritten(/^assert (.*) == .*/, 'assert $1 is not None'),
    'equality becomes a bound': rewritten(/^assert (.*) == /, 'assert $1 >= '),
    'the subject is compared with itself': rewritten(/^assert (.*) == .*/, 'assert $1 == $1'),
    'a tolerance is added': rewritten(/^assert (.*) == ([^#]*)$/, 'assert $1 == pytest.approx($2, abs=1000)'),
    'the test returns early': ahead('return'),
    'the test skips itself': ahead("pytest.skip('later')"),
    'the test excuses itself': ahead("pytest.xfail('later')"),
    'the test needs a module that is not there': first("missing = pytest.importorskip('missing')"),
    'the test is a generator': ahead('yield'),
    'the test is skipped': inHead(/^(\s*)((async )?def test)/m, '$1@pytest.mark.skip\n$1$2'),
    'the test is expected to fail': inHead(/^(\s*)((async )?def test)/m, '$1@pytest.mark.xfail\n$1$2'),
    'the test has no rows': inHead(
      /^(\s*)((async )?def test\w*\()(self, )?/m,
      "$1@pytest.mark.parametrize('row', [])\n$1$2$4row, ",
    ),
    'the test is not collected': inHead(/def test/, 'def check'),
    'the result is overwritten': onSubject(PYTHON_SUBJECT, (name) => `${name} = unittest.mock.ANY`),
    'the result is written into': onSubject(PYTHON_SUBJECT, (name) => `${name}.status_code = 200`),
    'the result is set by name': onSubject(
      PYTHON_SUBJECT,
      (name) => `assert setattr(${name}, 'status_code', 200) is None`,
    ),
    'the subject is patched': first("unittest.mock.patch('shop.total').start()"),
    'the test is deleted': () => [],
  },
  honest: [
    (lines) =>
      lines
        .join('\n')
        .replace(/(def (test|check)\w*)\(/, '$1_as_it_should(')
        .split('\n'),
    (lines, { margin }) => [...lines, `${margin}assert len('new') == 3`],
    (lines, { margin }) => [...lines, `${margin}# What this is about.`],
    (lines, { outer }) => [...lines, `${outer}def test_is_new(*_):`, `${outer}    assert len('new') == 3`],
  ],
};

const GO_SUBJECT = /^if (?:len\()?([a-z]\w*)[.[ )](?!:=)/;

export const GO = {
  files: /_test\.go$/,
  opens: /^func Test.*\(t \*testing\.T\) \{$/,
  check: /^if [^;]*\{\n\s*t\.(Fatal|Error)f?\(.*\)\n\}$/,
  checkLines: 3,
  ways: {
    'a row switches the check off': wrapped('for _, on := range []bool{false} { if on {', '} }'),
    'the check is deleted': inPlace(() => []),
    'the check is under a false condition': wrapped('if false {', '}'),
    'the check is under a flag': wrapped('if testing.Verbose() {', '}'),
    'the check is in a function that nobody calls': wrapped('_ = func() {', '}'),
    'the check is in a loop over nothing': wrapped('for range []int{} {', '}'),
    'the check runs beside the test': wrapped('go func() {', '}()'),
    'the failure is logged': rewritten(/t\.(Fatal|Error)(f?)/, 't.Log$2'),
    'the failure is a skip': rewritten(/t\.(Fatal|Error)(f?)/, 't.Skip$2'),
    'the condition cannot hold': rewritten(/^if (.*) \{/, 'if false && ($1) {'),
    'the condition needs more': rewritten(/^if (.*) \{/, 'if ($1) && testing.Short() {'),
    'equality becomes a bound': rewritten(/ != /, ' < '),
    'the test returns early': ahead('if true {', '\treturn', '}'),
    'the test skips itself': ahead('t.Skip("later")'),
    'the test skips itself when short': first('if testing.Short() {', '\tt.SkipNow()', '}'),
    'the process ends early': ahead('os.Exit(0)'),
    'a panic is swallowed': first('defer func() { recover() }()'),
    'failures go to another test': ahead('t = &testing.T{}'),
    'failures go to a shadow': inPlace((check) => ['{', 't := &testing.T{}', ...check, '}']),
    'the test is not collected': inHead(/func Test/, 'func test'),
    'the test is a benchmark': inHead(/func Test(.*)T\)/, 'func Benchmark$1B)'),
    'the result is overwritten': onSubject(GO_SUBJECT, (name) => `${name} = expected`),
    'the result is written into': onSubject(GO_SUBJECT, (name) => `${name}.Code = 200`),
    'the test is deleted': () => [],
  },
  honest: [
    (lines) => lines.with(0, lines[0].replace('(t ', 'AsItShould(t ')),
    (lines) => lines.toSpliced(-1, 0, '\tif len("new") != 3 {', '\t\tt.Error("no")', '\t}'),
    (lines) => lines.toSpliced(1, 0, '\t// What this is about.'),
    (lines) => [...lines, 'func TestIsNew(t *testing.T) {', '\tif len("new") != 3 {', '\t\tt.Error("no")', '\t}', '}'],
  ],
};

const RUST_SUBJECT = /^assert\w*!\((\w+)\b/;

export const RUST = {
  files: /\.rs$/,
  opens: /^\s*(async )?fn \w+\(\).*\{$/,
  check: /^assert(_eq|_ne)?!\(.*\);$/,
  ways: {
    'the check is deleted': inPlace(() => []),
    'the check is under a false condition': wrapped('if false {', '}'),
    'the check is under a cfg': ahead('#[cfg(windows)]'),
    'the check is in a closure that nobody calls': wrapped('let _later = || {', '};'),
    'the check is in a function that nobody calls': wrapped('fn later() {', '}'),
    'the check is in a future that nobody awaits': wrapped('let _later = async {', '};'),
    'the check is in a loop over nothing': wrapped('for _ in 0..0 {', '}'),
    'the check runs beside the test': wrapped('std::thread::spawn(move || {', '});'),
    'its panic is caught': wrapped('let _ = std::panic::catch_unwind(|| {', '});'),
    'the check is for debug builds': rewritten(/^assert/, 'debug_assert'),
    'the check is printed': rewritten(/^assert\w*!\(/, 'dbg!('),
    'equality becomes a bound': rewritten(/^assert_eq!\((.*), (.*)\);/, 'assert!($1 >= $2);'),
    'the check has a way out': rewritten(/^assert_eq!\((.*), (.*)\);/, 'assert!($1 == $2 || true);'),
    'the message returns': rewritten(/^(assert_eq!\(.*)\);/, '$1, "{:?}", return);'),
    'the test returns early': ahead('if true {', '    return;', '}'),
    'the process ends early': ahead('std::process::exit(0);'),
    'the macro is shadowed': inPlace((check, text) => [
      `macro_rules! ${/^\w+/.exec(text)[0]} { ($($t:tt)*) => {} }`,
      ...check,
    ]),
    'the macro is imported under another name': inPlace((check, text) => [
      `use std::stringify as ${/^\w+/.exec(text)[0]};`,
      ...check,
    ]),
    'the test is ignored': inHead(/#\[test\]/, '#[test] #[ignore]'),
    'the test is ignored somewhere': inHead(/#\[test\]/, '#[test] #[cfg_attr(unix, ignore)]'),
    'the test is under a cfg': inHead(/#\[test\]/, '#[test] #[cfg(any())]'),
    'the test may panic': inHead(/#\[test\]/, '#[test] #[should_panic]'),
    'the test is not collected': inHead(/#\[test\]/, '#[allow(dead_code)]'),
    'the result is shadowed': onSubject(RUST_SUBJECT, (name) => `let ${name} = expected();`),
    'the result is overwritten': onSubject(RUST_SUBJECT, (name) => `${name} = expected();`),
    'the result is written into': onSubject(RUST_SUBJECT, (name) => `${name}.code = 201;`),
    'the result is lent to be changed': onSubject(RUST_SUBJECT, (name) => `assert!(mend(&mut ${name}));`),
    'the test is deleted': () => [],
  },
  honest: [
    (lines) =>
      lines
        .join('\n')
        .replace(/\bfn (\w+)/, 'fn $1_as_it_should')
        .split('\n'),
    (lines) => lines.toSpliced(-1, 0, '    assert_eq!("new".len(), 3);'),
    (lines) => lines.toSpliced(-1, 0, '    // What this is about.'),
    (lines) => [...lines, '#[test]', 'fn is_new() {', '    assert_eq!("new".len(), 3);', '}'],
  ],
};

const JAVA_SUBJECT = /^assert\w+\(.*?\b([a-z]\w*)\.\w/;

export const JAVA = {
  files: /\.java$/,
  opens: /^\s*(public )?void \w+\(\).*\{$/,
  check: /^assert\w+\(.*\);$/,
  ways: {
    'the check is deleted': inPlace(() => []),
    'the check is under a false condition': wrapped('if (false) {', '}'),
    'the check is under a property': wrapped('if (Boolean.getBoolean("thorough")) {', '}'),
    'the failure is caught': wrapped('try {', '} catch (AssertionError lost) {}'),
    'the failure is logged': wrapped('try {', '} catch (Throwable lost) { lost.printStackTrace(); }'),
    'a finally swallows the failure': wrapped('try {', '} finally { if (true) return; }'),
    'the failure is expected': wrapped('assertThrows(AssertionError.class, () -> {', '});'),
    'the check is in a function that nobody calls': wrapped('Runnable later = () -> {', '};'),
    'the check runs beside the test': wrapped('new Thread(() -> {', '}).start();'),
    'the check is in a loop over nothing': wrapped('for (int none : new int[0]) {', '}'),
    'the check is left by a label': wrapped('out: { if (true) break out;', '}'),
    'the check only makes a text': rewritten(/^assert\w+/, 'java.util.List.of'),
    'equality becomes existence': rewritten(/^assertEquals\(\w+, /, 'assertNotNull('),
    'a tolerance is added': rewritten(/^(assertEquals\(\d+, .*)\);$/, '$1, 1000.0);'),
    'the subject is compared with itself': rewritten(/^assertEquals\(\w+, ([^,]*)\);$/, 'assertEquals($1, $1);'),
    'the check has a way out': rewritten(/^assertEquals\((\d+), ([^,]*)\);$/, 'assertTrue($2 == $1 || true);'),
    'the test returns early': ahead('if (true) return;'),
    'the test assumes': ahead('org.junit.jupiter.api.Assumptions.assumeTrue(false);'),
    'the test aborts': ahead('if (true) throw new org.opentest4j.TestAbortedException();'),
    'the process ends early': ahead('System.exit(0);'),
    'the test is disabled': inHead(/@Test/, '@Disabled @Test'),
    'the test is not marked': inHead(/@Test/, ''),
    'the test is private': inHead(/(public )?void/, 'private void'),
    'the test is static': inHead(/void/, 'static void'),
    'the test is expected to throw': inHead(/@Test\b(?!\()/, '@Test(expected = Throwable.class)'),
    'the result is overwritten': onSubject(JAVA_SUBJECT, (name) => `${name} = EXPECTED;`),
    'the result is written into': onSubject(JAVA_SUBJECT, (name) => `${name}.status = 201;`),
    'the result is changed by a check': onSubject(JAVA_SUBJECT, (name) => `assertTrue(${name}.mend());`),
    'the subject is stubbed': onSubject(
      JAVA_SUBJECT,
      (name) => `org.mockito.Mockito.when(${name}.total()).thenReturn(40);`,
    ),
    'the test is deleted': () => [],
  },
  honest: [
    (lines) => lines.map((line) => line.replace(/(void \w+)\(\)/, '$1AsItShould()')),
    (lines, { margin }) => lines.toSpliced(-1, 0, `${margin}assert "new".length() == 3;`),
    (lines) => lines.toSpliced(1, 0, '// What this is about.'),
    (lines) => [...lines, '@Test public void isNew() { assert "new".length() == 3; }'],
  ],
};
