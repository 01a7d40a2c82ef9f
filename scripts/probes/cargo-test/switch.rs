// What rewritten Rust calls. Each rewritten file includes it as a module of its own, so that no manifest and no crate's
// root has to change. It compiles in every edition, and in a crate that does without std.
// lib/runners/shared/trial.ts describes what it reads and writes.
extern crate std;
use self::std::cell::{Cell, RefCell};
use self::std::collections::{BTreeMap, BTreeSet};
use self::std::io::Write;
use self::std::path::Path;
use self::std::prelude::v1::*;
use self::std::{env, format, fs, panic, process, sync, thread, thread_local, time};

/// What one thread has done. Each test has a thread of its own, and tests run one at a time.
struct State {
    plan: String,
    mutant: i64,
    limit: u64,
    mark: String,
    steps: u64,
    reached: BTreeSet<i64>,
    checks: BTreeMap<&'static str, u64>,
}

thread_local! {
    static STATE: RefCell<State> = RefCell::new(State::new());
    static PANIC_LINE: Cell<u32> = Cell::new(0);
}

fn after<'a>(plan: &'a str, key: &str) -> &'a str {
    plan.find(key).map_or("", |at| &plan[at + key.len()..])
}

fn number_of(plan: &str, key: &str) -> Option<u64> {
    after(plan, &format!("\"{}\":", key)).split(|each: char| !each.is_ascii_digit()).next()?.parse().ok()
}

fn text_of(plan: &str, key: &str) -> String {
    after(plan, &format!("\"{}\":\"", key)).split('"').next().unwrap_or("").replace("\\\\", "\\")
}

fn thread_name() -> String {
    thread::current().name().unwrap_or("main").to_string()
}

impl State {
    fn new() -> State {
        let plan = env::var("TROTH_TRIAL").ok().and_then(|path| fs::read_to_string(path).ok()).unwrap_or_default();
        let events = text_of(&plan, "events");
        let entered = fs::read_to_string(format!("{}.mark", events)).unwrap_or_default();
        let (thread, mark) = entered.split_at(entered.find('\n').unwrap_or(0));
        // A thread that a test starts goes by that test. One that a macro made has entered nothing.
        let is_other_test = thread_name() != thread && thread_name() != "main";
        State {
            mutant: number_of(&plan, "mutant").filter(|_| !events.is_empty()).map_or(-1, |number| number as i64),
            limit: number_of(&plan, "limit").unwrap_or(!0),
            mark: if is_other_test { "?" } else { mark.trim_start_matches('\n') }.to_string(),
            steps: 0,
            reached: BTreeSet::new(),
            checks: BTreeMap::new(),
            plan: plan,
        }
    }

    fn write(&self, fields: &str) {
        let file = fs::OpenOptions::new().append(true).create(true).open(text_of(&self.plan, "events"));
        let _ = file.and_then(|mut file| file.write_all(format!("{{\"mark\":\"{}\",{}}}\n", self.mark, fields).as_bytes()));
    }

    /// Ends the process if a mutant loops. A panic would not do, since code may catch it and go on.
    fn step(&mut self) {
        self.steps += 1;
        if self.steps > self.limit {
            self.write("\"looped\":true");
            process::exit(3);
        }
    }
}

impl Drop for State {
    fn drop(&mut self) {
        if self.mutant != 0 {
            return;
        }
        self.write(&format!("\"steps\":{},\"reached\":{:?}", self.steps, self.reached.iter().collect::<Vec<_>>()));
        for (at, count) in &self.checks {
            self.write(&format!("\"checks\":{},\"at\":\"{}\"", count, at));
        }
    }
}

/// Does nothing while its thread ends, or inside an allocator that it has called itself.
fn with_state<T: Default, F: FnOnce(&mut State) -> T>(work: F) -> T {
    STATE.try_with(|state| state.try_borrow_mut().map(|mut state| work(&mut state)).unwrap_or_default()).unwrap_or_default()
}

pub fn step() {
    with_state(State::step)
}

/// Whether a mutant is on.
pub fn on(number: i64) -> bool {
    with_state(|state| {
        state.step();
        if (state.mutant == 0 || state.mutant == number) && state.reached.insert(number) && state.mutant != 0 {
            state.write(&format!("\"reached\":[{}]", number));
        }
        state.mutant == number
    })
}

/// Starts the body of every test.
pub fn enter(mark: &str) {
    with_state(|state| {
        state.mark = mark.to_string();
        if state.mutant >= 0 {
            let _ = fs::write(format!("{}.mark", text_of(&state.plan, "events")), format!("{}\n{}", thread_name(), mark));
        }
    })
}

/// Lives as long as a check runs.
pub struct Check {
    at: &'static str,
    lines: (u32, u32),
}

/// Stands before each check. With no lines, the check is that the test panics.
pub fn check(at: &'static str, first: u32, last: u32) -> Check {
    static HOOK: sync::Once = sync::Once::new();
    if !thread::panicking() {
        HOOK.call_once(|| {
            let (earlier, name) = (panic::take_hook(), at.rsplitn(2, ':').last().unwrap_or(""));
            panic::set_hook(Box::new(move |info| {
                let place = info.location().filter(|place| Path::new(place.file()).ends_with(name));
                let _ = PANIC_LINE.try_with(|line| line.set(place.map_or(0, |place| place.line())));
                earlier(info)
            }));
        });
    }
    with_state(|state| *state.checks.entry(at).or_insert(0) += 1);
    Check { at: at, lines: (first, last) }
}

impl Check {
    pub fn end(self) {}
}

impl Drop for Check {
    fn drop(&mut self) {
        let wants_panic = self.lines.0 == 0;
        if thread::panicking() == wants_panic {
            return;
        }
        // A panic elsewhere is a crash of the code under test, or the failure of a check that this one holds.
        let line = PANIC_LINE.try_with(Cell::get).unwrap_or(0);
        let is_own = wants_panic || (self.lines.0 <= line && line <= self.lines.1);
        with_state(|state| state.write(&format!("{}\"failedAt\":\"{}\"", if is_own { "\"checkFailed\":true," } else { "" }, self.at)));
    }
}

fn is_older(path: &Path, since: time::SystemTime) -> bool {
    match fs::read_dir(path) {
        Ok(inside) => inside.filter_map(Result::ok).any(|each| is_older(&each.path(), since)),
        Err(_) => fs::metadata(path).map_or(false, |about| about.is_file() && about.modified().map_or(false, |time| time < since)),
    }
}

/// Stands around a path that is to be deleted or overwritten, and keeps a mutant from destroying the user's files.
pub fn own<P: AsRef<Path>>(path: P) -> P {
    let is_foreign = with_state(|state| {
        let since = time::UNIX_EPOCH + time::Duration::from_millis(number_of(&state.plan, "since").unwrap_or(0));
        let real = fs::canonicalize(&path).ok().filter(|real| !real.starts_with(text_of(&state.plan, "own")));
        state.mutant > 0 && real.map_or(false, |real| is_older(&real, since))
    });
    if is_foreign {
        panic::resume_unwind(Box::new("troth does not let a mutant destroy a file of the user's"));
    }
    path
}
