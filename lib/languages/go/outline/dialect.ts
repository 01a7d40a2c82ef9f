import { digestOfWords, stringWord, unreadableOutline } from '../../../syntax/content.ts';
import type { Dialect, Outline, Unit } from '../../../syntax/outline.ts';
import { findOutside, inside, readSource, type Source, type Span, split, textsOf } from '../../../syntax/source.ts';
import { LINE_END, NAME, STRING } from '../../../syntax/tokens.ts';
import { tokenize } from '../imports/lexer.ts';
import { contentOf, normalise } from './content.ts';

export const TEST_NAME = /^(Test|Example|Fuzz)(?!\p{Ll})/u;
/** The index of the suite that stands for the file's build constraint. Its tests are inside it. */
const FILE_SUITE = 0;

function statementsOf(source: Source, span: Span): Span[] {
  return split(source, span, (token) => token.kind === LINE_END || token.text === ';');
}

/** The comments and white space before a token. */
function gapBefore(source: Source, index: number): string {
  let previous = index - 1;
  while (source.at(previous).kind === LINE_END) previous--;
  const { offset, text } = source.at(previous);
  return source.text.slice(offset + text.length, source.at(index).offset);
}

/** gofmt adds a `//go:build` line beside an old `// +build` one, so the old one counts where it stands. */
function buildConstraint(source: Source): string[] {
  const preamble = gapBefore(source, 0);
  const modern = /^\/\/go:build (.*)/m.exec(preamble)?.[1];
  if (modern !== undefined) return modern.match(/[\w.]+|!|&&|\|\||[()]/g) ?? [];
  const lines = Array.from(preamble.matchAll(/^\/\/ *\+build (.*)/gm), (match) => (match[1] as string).trim());
  return (
    lines
      .join(',')
      .replace(/ +/g, '||')
      .replaceAll(',', '&&')
      .match(/[\w.]+|!|&&|\|\|/g) ?? []
  );
}

function embeddedFiles(source: Source, start: number): string[] {
  const lines = Array.from(gapBefore(source, start).matchAll(/\/\/go:embed (.*)/g), (match) => match[1] as string);
  return lines.flatMap((line) => line.match(/[^\s"`]+/g) ?? []).flatMap((pattern) => ['(', stringWord(pattern)]);
}

/** An example's last comment is its assertion. */
function expectedOutput(source: Source, { end }: Span): string[] {
  const output = /(\/\/|\/\*)\s*(unordered )?output:[\s\S]*/i.exec(gapBefore(source, end - 1))?.[0] ?? '';
  return output.split('\n').flatMap((line) => line.replace(/^\s*\/\/ ?/, '').trim() || []);
}

/** The name that an import goes by without an alias, if its package follows the convention. */
function packageNameOf(path: string): string {
  const last = path.replace(/[./]v\d+$/, '').replace(/.*\//, '');
  return last.replace(/^go-|[-.]go$/g, '').replaceAll('-', '');
}

function importUnit(source: Source, { start, end }: Span): Unit {
  const specifier = source.at(end - 1).text.slice(1, -1);
  const alias = source.at(start).kind === STRING ? packageNameOf(specifier) : source.at(start).text;
  const { line } = source.at(start);
  const content = {
    digest: digestOfWords([alias]),
    line,
    endLine: line,
    uses: [],
    modules: [{ specifier, name: '*' }],
  };
  // `embed` runs nothing: it only allows the directive.
  if (alias === '_' && specifier !== 'embed') return { role: 'effect', scope: -1, ...content, declares: [alias] };
  return { role: 'import', scope: -1, ...content, declares: [alias === '.' ? '*' : alias] };
}

function functionUnit(source: Source, span: Span): Unit {
  const isMethod = source.at(span.start + 1).text === '(';
  const name = source.at(isMethod ? source.after(span.start + 1) : span.start + 1).text;
  const content = contentOf(source, span, name.startsWith('Example') ? expectedOutput(source, span) : []);
  if (isMethod) {
    const receiver = inside(source, span.start + 1);
    const type = source.at(findOutside(source, receiver, '[') - 1).text;
    return { role: 'declaration', scope: -1, ...content, declares: [`.${name}`], amends: type };
  }
  const names = { declares: [name], exports: [name] };
  if (name === 'init' || name === 'TestMain') return { role: 'effect', scope: -1, ...content, ...names };
  if (TEST_NAME.test(name)) return { role: 'test', scope: FILE_SUITE, ...content, title: name };
  return { role: 'declaration', scope: -1, ...content, ...names };
}

function namesOf(source: Source, { start }: Span): string[] {
  const names = [source.at(start).text];
  for (let index = start + 2; source.at(index - 1).text === ',' && source.at(index).kind === NAME; index += 2)
    names.push(source.at(index).text);
  return names;
}

function valueUnit(source: Source, span: Span, declares: readonly string[], directives: readonly string[]): Unit {
  // `var _ = patch()` runs for every test; `var _ Store = (*fake)(nil)` only asks the compiler a question.
  const [first, second] = textsOf(source, { start: span.start, end: span.start + 2 });
  const role = first === '_' && second === '=' ? 'effect' : 'declaration';
  const names = declares.filter((name) => name !== '_');
  return { role, scope: -1, ...contentOf(source, span, directives), declares: names, exports: names };
}

function unitsOf(source: Source, statement: Span): Unit[] {
  const { start, end } = statement;
  const keyword = source.at(start).text;
  if (keyword === 'package') return [];
  if (keyword === 'func') return [functionUnit(source, statement)];
  const isGroup = source.at(start + 1).text === '(';
  const specs = isGroup ? statementsOf(source, inside(source, start + 1)) : [{ start: start + 1, end }];
  if (keyword === 'import') return specs.map((spec) => importUnit(source, spec));
  // With `iota`, or a value left out, a constant depends on those before it.
  const isCounted = (spec: Span): boolean =>
    textsOf(source, spec).includes('iota') || findOutside(source, spec, '=') === spec.end;
  if (keyword === 'const' && specs.some(isCounted)) {
    const names = specs.flatMap((spec) => namesOf(source, spec));
    return [valueUnit(source, statement, names, [])];
  }
  return specs.map((spec) =>
    valueUnit(source, spec, namesOf(source, spec), embeddedFiles(source, isGroup ? spec.start : start)),
  );
}

function outline(text: string): Outline {
  const source = readSource(tokenize(text));
  if (source.problem) return unreadableOutline(text, source.problem);
  const whole = { start: 0, end: source.length };
  const constraint = buildConstraint(source);
  const lines = { line: 1, endLine: source.at(0).line };
  const file: Unit = { role: 'suite', scope: -1, digest: digestOfWords(constraint), ...lines, uses: [] };
  return {
    units: [file, ...statementsOf(source, whole).flatMap((statement) => unitsOf(source, statement))],
    digest: digestOfWords([...constraint, ...normalise(source, whole)]),
    namespace: source.at(1).text,
  };
}

/** Titles are `[TestName]`. Subtests belong to their parent. */
export const go: Dialect = { name: 'go', extensions: ['.go'], outline };
