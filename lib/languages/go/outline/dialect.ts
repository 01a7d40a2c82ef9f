import { digest } from '../../../base/digest.ts';
import { lineFinder } from '../../../base/line-ends.ts';
import { unlessEmpty } from '../../../syntax/content.ts';
import type { Code, Outline, Piece, TreeReader, Unit } from '../../../syntax/outline.ts';
import { child, digestOf, findAll, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { bindings } from './bindings.ts';
import { canonical } from './canonical.ts';
import { checksIn } from './checks.ts';
import { contentOf } from './content.ts';
import { buildConstraint, embeddedFiles, expectedOutput } from './directives.ts';
import { setsAsItLoads } from './load-time.ts';
import { FUNCTION, importName, stringOf, TEST_NAME, targetsOf } from './nodes.ts';
import { rowsIn } from './rows.ts';
import { subtestsIn } from './subtests.ts';

/** A unit before it has its lines, and the node that gives them. */
type Read = readonly [SyntaxNode, Omit<Unit, 'line' | 'endLine'>];
type LineAt = (offset: number) => number;

/** The index of the suite that stands for the file's build constraint. Its tests are inside it. */
const FILE_SUITE = 0;

function importUnit(spec: SyntaxNode): Read {
  const [specifier, alias] = [stringOf(child(spec, 'path')) as string, importName(spec).value];
  // `embed` runs nothing: it only allows the directive.
  const role = alias === '_' && specifier !== 'embed' ? 'effect' : 'import';
  const content = { digest: digest(alias), uses: [], modules: [{ specifier, name: '*' }] };
  return [spec, { role, scope: -1, ...content, declares: [alias === '.' ? '*' : alias] }];
}

function functionUnit(code: Code, node: SyntaxNode, lineAt: LineAt): Read {
  const name = child(node, 'name')?.value ?? '';
  const output = name.startsWith('Example') ? expectedOutput(code, node) : [];
  const lines = output.flatMap(({ value }) => value.replace(/^\/\//, '').split('\n'));
  const unit = {
    scope: -1,
    ...contentOf(
      code,
      node,
      lines.flatMap((line) => line.trim() || []),
    ),
  };
  const receiver = child(node, 'receiver');
  if (receiver) {
    const amends = findAll(receiver, ({ type }) => type === 'type_identifier')[0]?.value;
    return [node, { ...unit, role: 'declaration', declares: [`.${name}`], amends }];
  }
  const names = { declares: [name], exports: [name] };
  if (name === 'init' || name === 'TestMain') return [node, { ...unit, role: 'effect', ...names }];
  if (!TEST_NAME.test(name)) return [node, { ...unit, role: 'declaration', ...names }];
  const piece = (each: { node: SyntaxNode; title?: string | undefined }): Piece => {
    return { line: lineAt(each.node.start), title: each.title };
  };
  const body = {
    checks: [...checksIn(code, node), ...output.slice(0, 1).map((comment) => ({ node: comment }))].map(piece),
    rows: rowsIn(code, node).map(piece),
    subtests: subtestsIn(code, node).map(piece),
  };
  return [node, { ...unit, role: 'test', scope: FILE_SUITE, title: name, body }];
}

function valueUnit(code: Code, node: SyntaxNode, specs: readonly SyntaxNode[], embedded: readonly string[]): Read {
  const declared = specs.flatMap(targetsOf).map(({ value }) => value);
  // `var _ = patch()` runs for every test; `var _ Store = (*fake)(nil)` only asks the compiler a question.
  const isBlank = declared.join() === '_' && !child(node, 'type');
  const isEffect = specs.length === 0 || (node.type === 'var_spec' && (isBlank || setsAsItLoads(code, node)));
  const names = declared.filter((name) => name !== '_');
  const content = contentOf(code, node, embedded);
  const paths = unlessEmpty(new Set([...(content.paths ?? []), ...embedded]));
  return [
    node,
    { role: isEffect ? 'effect' : 'declaration', scope: -1, ...content, paths, declares: names, exports: names },
  ];
}

/** With `iota`, or a value left out, a constant depends on those before it. */
function isCounted(spec: SyntaxNode): boolean {
  return (
    spec.type === 'const_spec' && (!child(spec, 'value') || findAll(spec, ({ type }) => type === 'iota').length > 0)
  );
}

function outline(code: Code): Outline {
  const { root, text } = code;
  const lineAt = lineFinder(text);
  const embeds = code.comments.filter(({ value }) => value.startsWith('//go:embed '));
  const read = root.children.flatMap((node, index): Read[] => {
    if (node.type === 'package_clause') return [];
    if (FUNCTION.test(node.type)) return [functionUnit(code, node, lineAt)];
    // The grammar takes statements outside a function, which the compiler does not.
    if (!/^(import|const|var|type)_declaration$/.test(node.type)) return [valueUnit(code, node, [], [])];
    const specs = partsOf(node).flatMap((part) => (part.type.endsWith('_list') ? partsOf(part) : [part]));
    if (node.type === 'import_declaration') return specs.map(importUnit);
    if (specs.some(isCounted)) return [valueUnit(code, node, specs, [])];
    return specs.map((spec, at) => {
      const before = specs[at - 1] ?? root.children[index - 1];
      return valueUnit(code, spec, [spec], embeddedFiles(embeds, before?.end ?? 0, spec.start));
    });
  });
  const clause = root.children.find(({ type }) => type === 'package_clause');
  const header = { start: 0, end: clause?.end ?? 0, line: 1, endLine: lineAt(clause?.start ?? 0) };
  const units: Unit[] = [
    { role: 'suite', scope: -1, digest: digest(buildConstraint(code)), ...header, uses: [] },
    ...read.map(([{ start, end }, unit]) => ({ ...unit, start, end, line: lineAt(start), endLine: lineAt(end - 1) })),
  ];
  const whole = digest([digestOf(root), ...units.map((unit) => unit.digest)].join());
  return { units, digest: whole, namespace: partsOf(clause)[0]?.value };
}

/** Titles are `[TestName]`. Subtests belong to their parent. */
export const reader: TreeReader = { grammar: 'go', canonical, bindings, outline };
