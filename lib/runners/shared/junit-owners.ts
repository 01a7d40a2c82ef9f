import { existsSync, readFileSync } from 'node:fs';
import nodePath, { type PlatformPath } from 'node:path';
import type { JunitCase } from '../../../schemas/junit.ts';
import { groupBy, memoize } from '../../base/collections.ts';
import { decode } from '../../repo/snapshot.ts';

// Which test file each case of a JUnit report belongs to. Few runners say so outright.

const SEPARATOR = /[.$+\\/]|::/;
const NAMESPACE = /^\s*(?:package|namespace)\s+([\w.\\]+)/gm;
/** A fit of this much is certain. A lesser one holds only if no other class fits the file as well. */
const CERTAIN = 1000;

const segmentsOf = (name: string): string[] => name.replaceAll('-', '_').split(SEPARATOR).filter(Boolean);

/** As in `com.shop.CartTest` or `shop::cart`, and unlike a title or a bare word. */
export const isQualified = (classname: string): boolean => /^[\w$+-]+((\.|::|\\)[\w$+-]+)+$/.test(classname);

/** Rust's runners put the modules in the name of the test. */
const classOf = ({ classname, name }: JunitCase): string =>
  /^(\w+::)+\w+$/.test(name) ? `${classname}::${name.replace(/::\w+$/, '')}` : classname;

interface Source {
  readonly file: string;
  readonly folders: readonly string[];
  readonly stem: string;
  readonly namespaces: readonly string[];
  readonly classes: ReadonlySet<string>;
}

const textOf = (file: string): string => (existsSync(file) ? decode(readFileSync(file)) : '');

function sourceOf(file: string, cwd: string, path: PlatformPath): Source {
  const text = textOf(file);
  const { dir, name, base } = path.parse(path.relative(cwd, file));
  const folders = segmentsOf(dir);
  const stem = base === 'mod.rs' ? (folders.pop() ?? '') : name.replaceAll('-', '_');
  const namespaces = [...text.matchAll(NAMESPACE)].map(([, each = '']) => segmentsOf(each).join('.'));
  const classes = new Set([...text.matchAll(/\b(?:class|object|record|type)\s+(\w+)/g)].map(([, each = '']) => each));
  return { file, folders, stem, namespaces, classes };
}

/** How well a class fits a file, and the part of its name that stands for the file. */
function fitOf(segments: readonly string[], source: Source): { score: number; outer: string } | undefined {
  const { folders, stem, namespaces, classes } = source;
  const fits = segments.flatMap((segment, at) => {
    const qualifier = segments.slice(0, at);
    const outer = [...qualifier, segment].join('.');
    const isDeclared = namespaces.includes(qualifier.join('.'));
    if (isDeclared && classes.has(segment)) return [{ score: CERTAIN + at + (segment === stem ? 1 : 0), outer }];
    if (segment !== stem) return [];
    if (isDeclared || qualifier.every((part, index) => folders.at(index - at) === part))
      return [{ score: CERTAIN + at, outer }];
    if (namespaces.length > 0 && !qualifier.join('.').startsWith(`${namespaces[0]}.`)) return [];
    return [{ score: 1 + qualifier.filter((part) => folders.includes(part)).length, outer }];
  });
  return fits.sort((a, b) => b.score - a.score)[0];
}

export interface Owners {
  /** The file of each case. A case of a file that was not asked for has none. */
  readonly files: readonly (string | undefined)[];
  /** Says why, if a case might belong to one of the files and might not. */
  readonly doubt: string | undefined;
}

/** Whether a case says nothing of where it is from. */
export const isAnonymous = ({ file, classname }: JunitCase, cwd: string): boolean =>
  !file && !isQualified(classname) && !(/\.\w+$/.test(classname) && existsSync(nodePath.resolve(cwd, classname)));

/** Goes by a path in the case, and else by a class such as `com.shop.CartTest$Empty` or `tests.test_cart.Empty`. */
export function ownersOf(
  cases: readonly JunitCase[],
  cwd: string,
  files: readonly string[],
  path: PlatformPath = nodePath,
): Owners {
  const sources = files.map((file) => sourceOf(file, cwd, path));
  const known = new Set(files);
  const byPath = ({ file, classname, suites }: JunitCase): string | undefined =>
    [file, classname, ...suites].flatMap((name) => (name ? [path.resolve(cwd, name)] : [])).find((at) => known.has(at));
  const bestFits = memoize((name: string) => {
    const segments = segmentsOf(name);
    const fits = sources.flatMap((source) => {
      const fit = fitOf(segments, source);
      return fit ? [{ ...fit, file: source.file }] : [];
    });
    const best = Math.max(...fits.map(({ score }) => score));
    return fits.filter(({ score }) => score === best);
  });
  const named = cases.map(byPath);
  // A case that names another file of the project is that file's, whatever its class is called.
  const isOpen = (each: JunitCase, at: number): boolean =>
    !named[at] && !(each.file && existsSync(path.resolve(cwd, each.file)));
  const claims = groupBy([...new Set(cases.filter(isOpen).map(classOf))].flatMap(bestFits), ({ file }) => file);
  const shown = (file: string): string => path.relative(cwd, file).replaceAll(path.sep, '/');
  let doubt: string | undefined;
  const byClass = memoize((name: string): string | undefined => {
    const [fit, tied] = bestFits(name);
    if (!fit) return undefined;
    if (tied) doubt ??= `the class ${name} fits both ${shown(fit.file)} and ${shown(tied.file)}`;
    if (fit.score >= CERTAIN) return fit.file;
    const rivals = (claims.get(fit.file) ?? []).filter(({ outer }) => outer !== fit.outer);
    if (rivals.some(({ score }) => score > fit.score)) return undefined;
    const equal = rivals.find(({ score }) => score === fit.score);
    if (equal) doubt ??= `the classes ${fit.outer} and ${equal.outer} both fit ${shown(fit.file)}`;
    return fit.file;
  });
  const owners = cases.map((each, at) => (isOpen(each, at) ? byClass(classOf(each)) : named[at]));
  return { files: owners, doubt };
}

/** The last resort for a case that names no file: the files whose text holds its title. */
export function holdersOf(files: readonly string[]): (each: JunitCase) => string[] {
  const sources = files.map((file) => ({ file, text: textOf(file) }));
  return ({ name }) => {
    const title = name.split(/::| > /).at(-1) as string;
    const isWord = /^\w+$/.test(title);
    const holds = (text: string): boolean => (isWord ? new RegExp(`\\b${title}\\b`).test(text) : text.includes(title));
    return sources.filter(({ text }) => title !== '' && holds(text)).map(({ file }) => file);
  };
}
