import type { Settings } from '../../schemas/settings.ts';
import type { Divider } from '../base/halves.ts';
import type { Program, ProgramResult, Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import type { Entry } from './config/entries.ts';
import type { RunnerConfig } from './config/meanings.ts';
import type { Launcher } from './launchers.ts';
import type { Finder, Matcher, Start } from './shared/discovery/start.ts';
import type { Trial } from './shared/trial.ts';

export type RunnerSettings = NonNullable<Settings['runners']>[string];

/** The tests that a command and its config run, where troth does not start the runner. */
export interface Reach {
  /** The runner's own config file. */
  readonly file: string | undefined;
  /** True of every file, where they name none. */
  readonly names: Matcher;
  readonly filters: readonly string[];
}

type ReachReader = (
  place: Pick<Start, 'project' | 'snapshot' | 'folder'>,
  runner: Runner,
  command: string,
) => Promise<Reach>;

/** Test files that one process of a runner can run together. */
export interface Batch {
  readonly project: Project;
  /** What the files are taken from. */
  readonly snapshot: Snapshot;
  /** Where the files are: the work tree, or the copy of the staged tree. */
  readonly root: string;
  /** Where the runner starts: a package's folder under `root`. */
  readonly cwd: string;
  /** Absolute. */
  readonly files: readonly string[];
  /** The runner's `companions` of those files. Absolute. */
  readonly companions: readonly string[];
  /** An empty folder outside the project, for reports and traces. It is deleted afterwards. */
  readonly scratch: string;
  /** A folder that later runs get too, for what a probe has compiled. */
  kept(): string;
  readonly settings: RunnerSettings;
  /** The path of one of the bundle's probes. */
  probe(name: string): string;
  /**
   * `runners.<adapter>.program`, if set, stands in for `program`. All the runs of a batch share one time limit.
   * A file is held to the exit code of its last run. `files` are those of this run: by default the ones among `args`, or else all.
   */
  run(
    program: string,
    args: readonly string[],
    env?: Readonly<Record<string, string>>,
    files?: readonly string[],
  ): Promise<ProgramResult>;
  /** Runs a program that the runner has built, with `env` added to that of a run. */
  runBuilt(program: Program): Promise<ProgramResult>;
  /** Set if the files are rewritten for mutants: the folder of the trial's files, and whether one failure settles it. */
  readonly trial?: { readonly folder: string; readonly bail: boolean } | undefined;
}

/** Paths are absolute as a runner gives them, and project paths once stored. */
export interface ReportedTest {
  /** Empty for a failure that no file is known to have caused, which counts for every file of the run. */
  readonly file: string;
  /** Its suites and its title. Empty when the file as a whole failed, as when it does not load. */
  readonly titles: readonly string[];
  /** The runner's name for one case of a parameterised test, where that is no part of the title. */
  readonly row?: string | undefined;
  /** Other full names that it may go by, where the report does not keep suites and title apart. */
  readonly aliases?: readonly string[] | undefined;
  /** `skipped` was asked for by the test or a filter. `not-run` is a test that the run never reached, as after a crash. */
  readonly outcome: 'passed' | 'failed' | 'skipped' | 'expected-failure' | 'not-run';
  /** The compiler checked it, as under the `typecheck` of vitest. */
  readonly typeChecked?: boolean | undefined;
  /** It passed, but only after it had failed in the same run. */
  readonly retried?: boolean | undefined;
  /**
   * Set on a failure that is no test but something around the tests, in words that "failed" can follow, such as "the
   * afterAll hook". `titles` are then its suites, and it fails every test in them.
   */
  readonly around?: string | undefined;
  /** Set by troth on a failure in a file that it did not ask for, to the name of that test. It fails no other. */
  readonly elsewhere?: string | undefined;
  readonly message?: string | undefined;
  /** Set on a test of a module that only binds a scenario, to the file of that scenario. */
  readonly feature?: string | undefined;
  /** Its name in the trace. */
  readonly key?: string | undefined;
  /** The files in which a function ran during the test. Absent where that cannot be observed. */
  readonly exercised?: readonly string[] | undefined;
  /** It was seen to run a check of its own. Absent says nothing. */
  readonly hasChecked?: true | undefined;
}

/** The runner could not be started or gave no report. That is "could not check", never a failed test. */
export interface RunnerFailure {
  readonly failure: string;
  readonly detail?: readonly string[];
  readonly fix: string;
  /** Set if the tests ran on a build of other sources, so that the snapshot itself may be sound. */
  readonly isOfOtherBuild?: true;
}

export type Report = readonly ReportedTest[] | RunnerFailure;

/** A trial is `hung` if it had to be stopped, and `invalid` if its mutant does not compile. */
export type TrialReport = ({ readonly tests: readonly ReportedTest[] } | { readonly end: 'hung' | 'invalid' }) & {
  readonly seconds: number;
};
export type SeriesReport = ReadonlyMap<Trial, TrialReport>;

/** What a runner can do for mutants beyond a `run` for each. */
export interface Trials {
  /** Runs many trials for the price of few starts. One that it leaves out, since it cannot vouch for it, gets a `run`. */
  series(batch: Batch, trials: readonly Trial[], runner: Runner): Promise<SeriesReport>;
  /** Set if it can keep a trial of a series `isolated`, at less cost than a `run`. */
  readonly isolates?: boolean;
  /** Set if its runner waits for the next series of the same batch. */
  readonly stays?: boolean;
  /** Takes the mutants that do not compile out of some rewritten files, and gives their numbers. */
  sift?(batch: Batch, sources: readonly string[]): Promise<number[]>;
}

/** How a project has set up a runner in one package. `configuration` are the paths of its config files. */
export interface SetUp {
  readonly snapshot: Snapshot;
  readonly folder: string;
  readonly settings: RunnerSettings | undefined;
  readonly configuration: readonly string[];
}

/** A test file, its adapter, and whether the project's main test command runs it. */
export type Found = readonly [file: string, adapter: string, isMain: boolean];

/**
 * Gives the test files beyond those that were `found` by their names. It may give one of those too, to no effect.
 * `asked` are files that the user takes for tests, whether or not the project runs them.
 */
export type Search = (
  project: Project,
  snapshot: Snapshot,
  known: { readonly paths: readonly string[]; readonly found: readonly Found[]; readonly asked: readonly string[] },
) => Promise<Found[]>;

/** A file of a build tool, which says both how the product is built and how its tests are run. */
export interface Manifest extends Divider {
  /** What of a text may name the files of the harness. */
  namingIn?(text: string): string;
  /** Its settings, as the runner's `config` names them. */
  entries?(text: string): Entry[];
  /** Whether the plain build passes although a test of this file fails. */
  ignoresFailures?(snapshot: Snapshot, file: string): Promise<boolean>;
}

export type ShellCommand = Readonly<Record<'command' | 'line', string>>;

/** All that is known of a test runner. */
export interface Runner {
  /** The `adapter` of a behavior. */
  readonly name: string;
  /** Whether a file's name makes it a test file for this runner. */
  isTestFile(path: string): boolean;
  /** Which files it takes for tests, by its defaults, its config and its arguments. Without this, `isTestFile` decides. */
  finder?(): Promise<{ find: Finder }>;
  /** For tests that no file's name shows. It is asked only in a project that has a path which `among` matches. */
  readonly searcher?: { readonly among: RegExp; load(): Promise<{ search: Search }> };
  /** For a runner that projects start by code of their own. It too is asked only where a path matches `among`. */
  readonly launcher?: { readonly among: RegExp; load(): Promise<Launcher> };
  /** A file that imports one of these packages is this runner's. */
  readonly packages: readonly string[];
  /** Otherwise it is the runner's whose sign is nearest above it, in a file's name or a manifest's text. */
  readonly sign?: RegExp;
  /** The names of those manifests, beside `package.json`. */
  readonly manifests?: RegExp;
  /** A sign of another runner counts for more than an import of this one. */
  readonly yieldsToSigns?: true;
  /** It gets the test files that nothing else speaks for. */
  readonly isDefault?: true;
  /** It gets only the files that no runner which troth can start has taken or passed over, or that import its packages. */
  readonly lastResort?: { readonly command: RegExp; reach(): Promise<{ reachOf: ReachReader }> };
  /** How a script in `package.json` starts it. */
  readonly command?: RegExp | undefined;
  /** A plain run of the whole suite, for a project with no test script: as people type it, and for `sh`. */
  plainCommand?(
    project: Project,
    folder: string,
    settings: RunnerSettings | undefined,
  ): Promise<ShellCommand> | ShellCommand;
  /** The program that it takes from the PATH, if that is not Node. */
  readonly program?: string;
  /** Where that program only starts another, as a version manager's does: the files that decide which. */
  toolchainFiles?(env: Project['env']): string[];
  /** How its config chooses tests and sets them up. */
  readonly config?: RunnerConfig | undefined;
  /** For a build tool: the names of its files, and of the folders beside them that it writes and no copy may share. */
  readonly buildFiles?: {
    readonly names: RegExp;
    readonly outputs?: RegExp;
    load(project: Project): Promise<Manifest>;
  };
  /** What one test file does can last into the tests of another. */
  readonly sharesProcess?: true;
  /** Where a file does nothing by being loaded, but its tests share static fields with some others: a name that is the same for those. */
  processOf?(file: string): string;
  /** An `.only` in one file leaves out the tests of all the others. */
  readonly focusesAcrossFiles?: true;
  /** It puts `__mocks__/axios.js` in the place of the package without being asked. */
  readonly mocksPackages?: true;
  /** The call that compares with a snapshot file, which may lie anywhere. */
  readonly fileSnapshotCall?: string;
  /** For Gherkin: the language of its step definitions and, if a test file must bind each feature, the call that does. */
  readonly steps?: { readonly language: string; readonly binder?: RegExp };
  /** The names of its config files, manifests and lockfiles. A change to one above a test file runs that test again. */
  readonly configFiles: RegExp;
  /** The paths of its configs that their names do not tell. */
  readonly configPaths?: RegExp;
  /** Set if what it prints makes sense only in its order. `run` then gives all of that as `stdout`. */
  readonly joinsOutput?: true;
  /** The hooks and patches that apply to the tests of every file, when one file calls them outside any suite. */
  readonly lastingCalls?: RegExp;
  /** The language into which its probes put their calls as it reads the files. Other probes need no such help. */
  readonly weaves?: string;
  /** Whether a source text compiles, where that can be told without a run. */
  compiles?(project: Project, folder: string, settings: RunnerSettings | undefined, text: string): Promise<boolean>;
  /** The variables of each of several processes, where the project has this runner share its files out to so many. */
  workers?(setUp: SetUp): Promise<Record<string, string>[]>;
  /** Whether a run from this folder on disk would leave files in the project, so that it must be made in a copy. */
  needsCopy?(cwd: string): boolean;
  /** Why it is never known what its tests read. */
  readonly unobserved?: string;
  /** The folder to run a test file from. */
  packageOf(snapshot: Snapshot, file: string): string;
  /** Test files that are also its harness, since they say how other tests are run. */
  readonly loaders?: { readonly among: RegExp; filesIn(project: Project, snapshot: Snapshot): Promise<string[]> };
  /** The files that the runner loads for a test file although nothing imports them, such as step definitions. */
  companions?(project: Project, snapshot: Snapshot, file: string): readonly string[] | Promise<readonly string[]>;
  run(batch: Batch): Promise<Report>;
  trials?(): Promise<Trials>;
  /** Set if its series loads the code once, so that a mutant which loading reaches needs a `run`. */
  readonly loadsOnce?: true;
}

/** Every hook loads every runner's object, so the code that runs one is imported only when it is needed. */
export function lazily(load: () => Promise<{ run(batch: Batch, runner: Runner): Promise<Report> }>): Runner['run'] {
  return async function (this: Runner, batch) {
    return (await load()).run(batch, this);
  };
}
