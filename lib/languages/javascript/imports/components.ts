import { sortedUnique } from '../../../base/collections.ts';
import { lineFinder } from '../../../base/line-ends.ts';
import { type ModuleScan, type RawImport, scanModule } from './scan.ts';

/** A comment, the start of a script or style element, or a dynamic import in the markup. */
const LANDMARK = /<!--|<(script|style)(?=[\s>])|\bimport\(\s{0,80}['"]([^'"\n]{1,500})['"]\s{0,80}\)/g;
const ATTRIBUTE_TEXT = /"[^"]*"?|'[^']*'?|>/g;
const FRONTMATTER = /^---[ \t]*\r?$/gm;
const SCRIPT_TYPE = /^(module|.*(java|type)script|text\/(babel|jsx))$/;

function attribute(tag: string, name: string): string | undefined {
  return new RegExp(`\\s${name}=["']?([^"'\\s>]+)`).exec(tag)?.[1];
}

/** Where an opening tag ends. A quoted attribute may hold a `>`, as `generic="T extends A<B>"` does. */
function endOfTag(text: string, from: number): number {
  ATTRIBUTE_TEXT.lastIndex = from;
  for (let match = ATTRIBUTE_TEXT.exec(text); match; match = ATTRIBUTE_TEXT.exec(text))
    if (match[0] === '>') return match.index + 1;
  return text.length;
}

/** The start and end of the code between Astro's fences. */
function frontmatterOf(text: string): [start: number, end: number] | undefined {
  const [opening, closing] = text.matchAll(FRONTMATTER);
  const isFirst = opening && /^\s*(<!--[\s\S]*-->\s*)?$/.test(text.slice(0, Math.min(opening.index, 2000)));
  return isFirst ? [opening.index + 3, closing?.index ?? text.length] : undefined;
}

/** Scans the script blocks of a Vue, Svelte or Astro file as one module. */
export function scanComponent(text: string, extension: string): ModuleScan {
  const lineAt = lineFinder(text);
  const scans: ModuleScan[] = [];
  const addScript = (start: number, end: number, language: string): void => {
    scans.push(scanModule(text.slice(start, end), language, lineAt(start) - 1));
  };
  const addImport = (...raw: RawImport): void => {
    scans.push({ imports: [raw], exports: [] });
  };

  const frontmatter = extension === '.astro' ? frontmatterOf(text) : undefined;
  if (frontmatter) addScript(...frontmatter, '.tsx');
  LANDMARK.lastIndex = frontmatter?.[1] ?? 0;
  for (let match = LANDMARK.exec(text); match; match = LANDMARK.exec(text)) {
    const [, element, specifier] = match;
    if (specifier) addImport(specifier, 'import', lineAt(match.index));
    else if (!element) LANDMARK.lastIndex = text.indexOf('-->', match.index) + 1 || text.length;
    else {
      const start = endOfTag(text, match.index);
      const tag = text.slice(match.index, start);
      const close = tag.endsWith('/>') ? start : text.indexOf(`</${element}`, start);
      const end = close === -1 ? text.length : close;
      const source = attribute(tag, 'src');
      if (source?.startsWith('.')) addImport(source, 'import', lineAt(match.index));
      if (element === 'script' && SCRIPT_TYPE.test(attribute(tag, 'type') ?? 'module'))
        addScript(start, end, /^[jt]sx$/.test(attribute(tag, 'lang') ?? '') ? '.tsx' : '.ts');
      LANDMARK.lastIndex = end;
    }
  }
  return {
    imports: scans.flatMap((scan) => scan.imports),
    exports: sortedUnique(['default', ...scans.flatMap((scan) => scan.exports)]),
    problem: scans.find((scan) => scan.problem)?.problem,
  };
}
