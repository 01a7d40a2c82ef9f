import { isUtf8 } from 'node:buffer';
import { groupBy, memoize, once } from '../base/collections.ts';
import { digest } from '../base/digest.ts';
import { folderOf } from '../base/paths.ts';
import { builtin } from '../graph/builtin.ts';
import { runTimeImports } from '../graph/run-time-imports.ts';
import { type Edge, isInternal } from '../languages/contract.ts';
import { testsNamed } from '../languages/languages.ts';
import type { Linkers } from '../languages/linker.ts';
import { readOutlines, scriptDigest } from '../languages/outlines.ts';
import type { TestFiles } from '../languages/test-code.ts';
import { linkersOf } from '../languages/test-files.ts';
import { derive } from '../repo/derive.ts';
import type { Project } from '../repo/project.ts';
import { readText, type Snapshot } from '../repo/snapshot.ts';
import type { Outline, Reference } from '../syntax/outline.ts';
import { type Module, resolveModule } from './modules.ts';
import { type GuardedPart, MAX_TEXT_BYTES } from './part.ts';

export interface TestCode extends TestFiles {
  readonly project: Project;
  resolve(file: string, reference: Reference): Module;
  /** The support files that a module stands for. None if it is the code under test. */
  readable(module: Module): readonly string[];
  wholeFile(path: string, what: string): GuardedPart;
}

/** Formatters lay out JSON too. */
function textDigest(text: string, extension: string): { digest: string; mayBeLossy: boolean; isScript: boolean } {
  const kept = extension === '.json' ? text.replace(/("(?:\\.|[^"\\])*")|\s+/g, '$1') : text;
  return {
    digest: digest(kept.replaceAll('\r\n', '\n')),
    mayBeLossy: text.includes('\ufffd'),
    isScript: extension === '' && text.startsWith('#!'),
  };
}

export function openTestCode(project: Project, snapshot: Snapshot, isSupport: (path: string) => boolean): TestCode {
  const outlines = new Map<string, Outline | undefined>();
  const edges = new Map<string, readonly Edge[]>();
  let linkers: Linkers | undefined;
  const modules = memoize((file: string) =>
    memoize(
      (reference: Reference): Module =>
        linkers?.(file)?.resolve(file, reference) ?? resolveModule(file, edges.get(file) ?? [], reference),
    ),
  );
  const listing = once(() => {
    const files = [...snapshot.files.keys()].filter(isSupport).sort();
    return { files, byFolder: groupBy(files, folderOf) };
  });
  const resolve = (file: string, reference: Reference): Module => modules(file)(reference);
  const readable = (module: Module): readonly string[] =>
    module.exported === undefined ? module.files.filter(isSupport) : module.files;

  async function load(paths: Iterable<string>): Promise<void> {
    const level = [...new Set(paths)].filter((path) => !outlines.has(path));
    if (level.length === 0) return;
    linkers ??= await linkersOf(project, snapshot);
    const read = await readOutlines(project, snapshot, level);
    const nodes = await builtin.extract(project, snapshot, [...read.keys()]);
    for (const path of level) {
      outlines.set(path, read.get(path));
      edges.set(path, nodes.get(path)?.imports ?? []);
    }
    const references = (path: string): Reference[] => read.get(path)?.units.flatMap((unit) => unit.modules ?? []) ?? [];
    await load(level.flatMap((path) => references(path).flatMap((reference) => readable(resolve(path, reference)))));
  }

  const contentOf = memoize(async (file: string): Promise<string> => {
    const outline = outlines.get(file) ?? (await readOutlines(project, snapshot, [file])).get(file);
    if (outline?.digest !== undefined) return outline.digest;
    const text = derive(project.cache, snapshot, 'text-digest', [file], textDigest, {
      maxBytes: MAX_TEXT_BYTES,
      value: null,
    }).get(file);
    const script = text?.isScript && (await scriptDigest(project, readText(snapshot, file) ?? ''));
    if (script) return script;
    // Bytes that are not text all decode alike, so such a file goes by its content id.
    const isText = text && (!text.mayBeLossy || isUtf8(snapshot.read([file])[0] as Buffer));
    return isText ? text.digest : (snapshot.files.get(file) ?? 'absent');
  });

  return {
    project,
    snapshot,
    isSupport,
    testsNamed,
    supportFiles: () => listing().files,
    supportFilesIn: (folder) => listing().byFolder.get(folder) ?? [],
    load,
    outline: (path) => outlines.get(path),
    async packagesOf(file) {
      const imports = await runTimeImports(project, snapshot, [file]);
      const all = [...imports.closure(file).keys()].flatMap(imports.edges);
      return new Set(all.filter((edge) => !isInternal(edge.to)).map((edge) => edge.specifier));
    },
    resolve,
    readable,
    linkerOf: (file) => linkers?.(file),
    wholeFile: (file, what) => ({
      what,
      digest: snapshot.files.get(file) ?? 'absent',
      content: () => contentOf(file),
      file,
      line: 1,
      endLine: Number.MAX_SAFE_INTEGER,
    }),
  };
}
