import { basename } from 'node:path';

/** What one test program printed, from where cargo announced it. */
export interface Section {
  /** The name of its file, by which it is known again in another run. For doc tests, the name of their crate. */
  readonly id: string;
  /** The root of its crate, absolute. Doc tests have none. */
  readonly root: string | undefined;
  readonly tests: ReadonlyMap<
    string,
    { readonly outcome: 'passed' | 'failed' | 'skipped'; readonly message?: string | undefined }
  >;
  /** The test that was announced and did not end, which only a run on one thread shows. */
  readonly running: string | undefined;
  /** It came to its summary. */
  readonly isWhole: boolean;
  /** cargo says that it failed. */
  readonly hasFailed: boolean;
  readonly text: string;
}

export interface Output {
  readonly isBuilt: boolean;
  /** What cargo and the compiler said before any test ran, less progress and warnings. */
  readonly errors: string;
  readonly sections: readonly Section[];
}

interface Message {
  readonly reason?: string;
  readonly success?: boolean;
  readonly executable?: string | null;
  readonly profile?: { readonly test?: boolean };
  readonly target?: { readonly src_path?: string };
  readonly message?: { readonly level?: string; readonly rendered?: string; readonly spans?: readonly Span[] };
}

/** Its file is given from the root of the workspace. */
interface Span {
  readonly file_name: string;
  readonly line_start: number;
  readonly column_start: number;
  readonly is_primary: boolean;
}

export const messageIn = (line: string): Message => (/^\{"reason":.*\}$/.test(line) ? JSON.parse(line) : {});

const HEADING = /^ +(?:Running .*\((.*)\)|Doc-tests (\S+))$/gm;
/** A test's own output may stand before its line, and between its name and its outcome. */
const LINE = /test (\S+|\S.* \(line \d+\))(?: - should panic| - compile(?: fail)?)? \.\.\. (ignored)?(ok$|FAILED$)?/gm;
const PROGRESS = /^ +(Compiling|Downloading|Downloaded|Updating|Locking|Adding|Blocking|Finished|Removed) /;

export function sectionOf(id: string, root: string | undefined, text: string): Section {
  const tests = new Map<string, { outcome: 'passed' | 'failed' | 'skipped'; message?: string | undefined }>();
  let running: string | undefined;
  // rustdoc may make several runs of one crate's examples.
  const runs = text.split(/^running \d+ tests?$/m).slice(1);
  for (const run of runs) {
    const isWhole = /^test result: /m.test(run);
    const [lines = '', ...rest] = run.split(/^failures:$/m);
    const failed = new Set(
      isWhole
        ? rest
            .at(-1)
            ?.split(/^test result: /m)[0]
            ?.match(/(?<=^ {4})\S.*/gm)
        : [],
    );
    const printed = rest
      .slice(0, -1)
      .join('failures:')
      .split(/^---- (.*) stdout ----$/m);
    for (const [, name = '', isIgnored, word] of lines.matchAll(LINE)) {
      running = isWhole || isIgnored || word ? undefined : name;
      const outcome = isIgnored ? 'skipped' : failed.has(name) || word === 'FAILED' ? 'failed' : 'passed';
      const at = printed.indexOf(name);
      if (!running)
        tests.set(name, {
          outcome,
          message: outcome === 'failed' && at !== -1 ? tidied(printed[at + 1] as string, !root) : undefined,
        });
    }
    for (const name of failed) if (!tests.has(name)) tests.set(name, { outcome: 'failed' });
  }
  const isWhole = runs.length > 0 && runs.every((run) => /^test result: /m.test(run));
  const hasFailed = /^error: (doc)?test failed/m.test(text);
  return {
    id,
    root,
    tests,
    running,
    isWhole,
    hasFailed,
    text: text.replace(/^error: \d+ targets? failed:[\s\S]*/m, '').trim(),
  };
}

/**
 * The words of a panic come first, and its place after them. What the test printed before is last. In an example, that
 * place may be a line of rustdoc's own wrapping, so it is left out.
 */
function tidied(printed: string, isExample: boolean): string {
  const text = printed.replace(/^stack backtrace:\n( .*\n)*|^note: .*run with `RUST_BACKTRACE.*\n?/gm, '').trim();
  const [, before, place, words] =
    /^([\s\S]*?)^thread '.*?'(?: \(\d+\))? panicked at (\S+):\n([\s\S]*)/m.exec(text) ?? [];
  return place
    ? [words?.trim(), !isExample && `    at ${place}`, before?.replace(/^stderr:\s*$/m, '').trim()]
        .filter(Boolean)
        .join('\n')
    : text;
}

/** Reads all that `cargo test --message-format=json` printed, in its order. */
export function readOutput(raw: string): Output {
  const text = raw.replaceAll('\r\n', '\n');
  const end = text.search(/^\{"reason":"build-finished","success":true/m);
  const [roots, errors] = [new Map<string, string | undefined>(), [] as string[]];
  for (const line of (end === -1 ? text : text.slice(0, end)).split('\n')) {
    const { executable, target, message, reason } = messageIn(line);
    if (executable) roots.set(basename(executable), target?.src_path);
    if (message?.level === 'error') errors.push(message.rendered ?? '');
    else if (!reason && !PROGRESS.test(line)) errors.push(line);
  }
  const rest = end === -1 ? '' : text.slice(end);
  // A test may run cargo itself, whose programs are not those that were just built.
  const headings = [...rest.matchAll(HEADING)].filter(([, program]) => !program || roots.has(basename(program)));
  const sections = headings.map(({ 0: heading, 1: program, 2: crate = '', index }, at) => {
    const id = program ? basename(program) : crate;
    return sectionOf(id, roots.get(id), rest.slice(index + heading.length, headings[at + 1]?.index));
  });
  return { isBuilt: end !== -1, errors: errors.join('\n').trim(), sections };
}
