// A change that every test feels, against the plain suite, in a Django, a doctest, a Rust and a Java project.
// It downloads nothing: each project must stand under TROTH_BENCH_DOWNLOADS as a clone that can run its tests, and the
// `python` on the PATH must have their packages. TROTH_BENCH_TESTS=toolz,strsim-rs picks projects.
import { join } from 'node:path';
import { echo, fs } from 'zx';
import { DOWNLOADS, medians, program, report, run, troth } from './measure.ts';

interface Trial {
  readonly plain: readonly [string, ...string[]];
  /** A file that every test feels, and its text with a new constant. */
  readonly file: string;
  edited(text: string, number: number): string;
}

const inPython = (text: string, number: number): string => `${text}_ = ${number}\n`;

const CRATE: Trial = {
  plain: ['cargo', 'test'],
  file: 'src/lib.rs',
  edited: (text, number) => `${text}const _: u64 = ${number};\n`,
};

const TRIALS: Readonly<Record<string, Trial>> = {
  'django-taggit': {
    plain: ['python', '-m', 'django', 'test', '--settings=tests.settings'],
    file: 'taggit/models.py',
    edited: inPython,
  },
  'django-filter': { plain: ['python', 'runtests.py'], file: 'django_filters/conf.py', edited: inPython },
  toolz: {
    plain: ['python', '-m', 'pytest', '--doctest-modules', 'toolz', '-k', 'not test_has_version'],
    file: 'toolz/utils.py',
    edited: inPython,
  },
  'strsim-rs': CRATE,
  'json-rust': CRATE,
  'json-java': {
    plain: ['mvn', '--batch-mode', 'test'],
    file: 'src/main/java/org/json/JSONArray.java',
    edited: (text, number) => text.replace(/\}\s*$/, `static final long EDIT = ${number}L;\n}\n`),
  },
};

for (const [name, { plain, file, edited }] of Object.entries(TRIALS)) {
  if (!(process.env.TROTH_BENCH_TESTS?.split(',').includes(name) ?? true)) continue;
  const cwd = join(DOWNLOADS, name);
  if (!fs.existsSync(cwd)) {
    echo(`${name}: not measured, since it is not in ${DOWNLOADS}`);
    continue;
  }
  const text = fs.readFileSync(join(cwd, file), 'utf8');
  const setting = { cwd, before: () => fs.writeFileSync(join(cwd, file), edited(text, Date.now())) };
  const [command, ...args] = plain;
  const subjects = { plain: program(command, args, setting), troth: troth(['check'], setting) };
  try {
    for (const warmUp of Object.values(subjects)) warmUp();
    const times = medians(subjects, 5);
    report(`${name}: a change that every test feels / the plain suite`, times.troth, times.plain, 1.3);
  } finally {
    run(cwd, 'git', 'checkout', '--quiet', '--', file);
  }
}
