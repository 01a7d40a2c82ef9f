// The project of `faulty.ts` in Rust. Its tests share a process and have no hooks, so each checks for a leak itself.

const FAULTS = {
  wrong: 'if true { return 60; }',
  throws: 'if true { panic!("it threw"); }',
  leak: 'LEFT.with(|left| left.set(1));',
  late: 'std::thread::spawn(|| std::process::exit(3)); std::thread::sleep(std::time::Duration::from_secs(5));',
  crash: 'if true { std::process::abort(); }',
  exits: 'if true { std::process::exit(3); }',
};

const suite = ({ tests, teardown, setup }) =>
  tests
    .map(
      (n, at) => `#[test]
fn case_${at}_calls_f${n}() {
    ${setup === undefined ? '' : `shop::f${setup}();`}
    assert_eq!(shop::f${n}(), 30);
    ${teardown ? 'assert_eq!(shop::open(), 0);' : ''}
}
`,
    )
    .join('\n');

export const CARGO_TEST = {
  needs: ['cargo'],
  plain: ['cargo', 'test'],
  can: {},
  faults: Object.keys(FAULTS),
  code: ({ faults = {}, load }) => ({
    'src/lib.rs': `thread_local!(static LEFT: std::cell::Cell<u32> = std::cell::Cell::new(0));
pub fn open() -> u32 { LEFT.with(|left| left.get()) }
${[0, 1, 2, 3].map((n) => `pub fn f${n}() -> u32 { ${FAULTS[faults[n]] ?? ''} 30 }`).join('\n')}
${
  load
    ? `extern "C" fn start() { eprintln!("it does not load"); std::process::exit(3) }
#[used]
#[cfg_attr(target_os = "macos", link_section = "__DATA,__mod_init_func")]
#[cfg_attr(not(target_os = "macos"), link_section = ".init_array")]
static START: extern "C" fn() = start;`
    : ''
}
`,
  }),
  tests: (suites) => ({
    '.gitignore': 'target\nCargo.lock\n',
    'Cargo.toml': '[package]\nname = "shop"\nedition = "2021"\n\n[lib]\ntest = false\ndoctest = false\n',
    ...Object.fromEntries(suites.map((one) => [`tests/${one.name}.rs`, suite(one)])),
  }),
};
