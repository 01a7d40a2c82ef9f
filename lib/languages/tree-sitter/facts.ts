import type { Match, SyntaxNode } from '../../syntax/tree-sitter.ts';
import { type Bound, expandClause } from './import-clause.ts';

/**
 * A query says what a file holds by the names of its captures:
 *
 *   @import, @import.<form>          text that names a file
 *   @bind, @bind.<form>, @alias      an import clause (see `expandClause`), and the name that it binds if not its own
 *   @statement                       with @bind: the whole import, where that is more than the clause
 *   @open, @open.<form>              a namespace whose members become visible
 *   @package, @namespace             the scope of the rest of the file: within the last one, or instead of it
 *   @scope with @name or @define     a node whose contents are within that name
 *   @define, @prototype, @extension  a definition, a promise of one, and a method added to another file's type
 *   @part                            the name of a type that other files define too
 *   @inherits, @calls, @references   a node that starts with a name that is used
 *   @mention, @local                 a use, unless the file declares that name as a variable or member
 *   @member, @attribute              a call that may be of an extension; a use that may omit the suffix `Attribute`
 */
export interface Syntax {
  readonly query: string;
  /** What joins the parts of a qualified name. Without one, a name is a node's whole text. */
  readonly separator?: string;
  /** Whether `Name<T>` is another name than `Name`. */
  readonly genericNames?: boolean;
  /** The texts to parse in place of one that the grammar would trip on. They keep its lines, and their facts are joined. */
  readings?(text: string): readonly string[];
  /** Whether a file has given all its imports, although the grammar could not parse some of it. */
  isWhole?(text: string, imports: readonly Import[]): boolean;
}

/** Scopes and names are dotted. A name that starts with a dot is absolute. */
interface Placed {
  readonly scope: string;
  readonly line: number;
}

export interface Import extends Placed {
  readonly specifier: string;
  readonly form: string;
}

export interface Binding extends Bound, Placed {
  readonly form: string;
  readonly lastLine: number;
}

export interface Use extends Placed {
  readonly name: string;
  readonly kind: 'inherits' | 'calls' | 'references';
}

/** What one file says about itself, before any other file is looked at. */
export interface Facts {
  readonly imports: readonly Import[];
  readonly bindings: readonly Binding[];
  readonly definitions: readonly string[];
  readonly prototypes: readonly string[];
  readonly uses: readonly Use[];
  readonly problem?: string | undefined;
}

interface Mark {
  readonly role: string;
  readonly form: string;
  readonly node: SyntaxNode;
  readonly match: Match;
}

interface Scope {
  readonly name: string;
  /** The innermost scope that is no type. */
  readonly namespace: string;
  readonly end: number;
}

/** Of the captures that start at one place, the earlier role decides what the name there is. */
const ROLES =
  'package namespace name define prototype extension part scope import open bind inherits calls member attribute references local mention'.split(
    ' ',
  );
const MAX_NAME = 400;
const MAX_SCOPES = 64;
const WORD = '[\\p{L}\\p{N}_$]+';

export function qualify(scope: string, name: string): string {
  if (name.startsWith('.')) return name.slice(1);
  return scope && name ? `${scope}.${name}` : scope || name;
}

function marksOf(matches: readonly Match[]): Mark[] {
  const marks = matches.flatMap((match) =>
    match.captures.map(({ name, node }) => {
      const [role = '', form = ''] = name.split('.');
      return { role, form, node, match };
    }),
  );
  return marks
    .filter(({ role }) => ROLES.includes(role))
    .sort((a, b) => a.node.startIndex - b.node.startIndex || ROLES.indexOf(a.role) - ROLES.indexOf(b.role));
}

/** Reads the qualified name that starts at a node from the source, since grammars nest its parts in many ways. */
function nameReader(text: string, { separator, genericNames }: Syntax): (node: SyntaxNode) => string {
  if (!separator) return (node) => node.text.slice(0, MAX_NAME);
  const joint = separator.replace(/[.\\]/, '\\$&');
  const pattern = new RegExp(`^(?:${joint})?${WORD}(?:${joint}${WORD})*(<)?`, 'u');
  return ({ startIndex }) => {
    const [found = '', generic] = pattern.exec(text.slice(startIndex, startIndex + MAX_NAME)) ?? [];
    return (generic && !genericNames ? found.slice(0, -1) : found).replaceAll(separator, '.');
  };
}

export function readFacts(syntax: Syntax, text: string, matches: readonly Match[], problem?: string): Facts {
  const nameAt = nameReader(text, syntax);
  const imports: Import[] = [];
  const bindings: Binding[] = [];
  const [definitions, prototypes, locals] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const uses = new Map<string, Use & { isWeak: boolean }>();
  const scopes: Scope[] = [];
  let file: Scope = { name: '', namespace: '', end: text.length };
  /** A name that starts before this offset has been read already. */
  let taken = 0;

  function isMember({ startIndex }: SyntaxNode): boolean {
    const before = text.slice(Math.max(0, startIndex - 2), startIndex);
    return before !== '..' && syntax.separator !== undefined && before.endsWith(syntax.separator);
  }

  function use(name: string, kind: Use['kind'], { scope, line }: Placed, isWeak = false): void {
    const key = `${kind} ${isWeak} ${scope} ${name}`;
    if (name && !uses.has(key)) uses.set(key, { name, kind, scope, line, isWeak });
  }

  for (const { role, form, node, match } of marksOf(matches)) {
    while ((scopes.at(-1)?.end ?? text.length + 1) <= node.startIndex) scopes.pop();
    const captured = (name: string) => match.captures.find((capture) => capture.name === name)?.node;
    // A scope's own name belongs to the scope around it.
    const around = scopes.at(captured('scope') && role !== 'scope' && scopes.length <= MAX_SCOPES ? -2 : -1) ?? file;
    const place = { scope: around.name, line: node.startPosition.row + 1 };
    const name = role === 'scope' ? nameAt(captured('define') ?? captured('name') ?? node) : nameAt(node);

    if (role === 'package' || role === 'namespace') {
      const whole = qualify(role === 'package' ? file.name : '', name);
      file = { ...file, name: whole, namespace: whole };
    } else if (role === 'scope') {
      const whole = qualify(around.name, name);
      const namespace = captured('define') ? around.namespace : whole;
      if (scopes.length < MAX_SCOPES) scopes.push({ name: whole, namespace, end: node.endIndex });
      continue;
    } else if (role === 'define') definitions.add(qualify(around.name, name));
    else if (role === 'prototype') prototypes.add(qualify(around.name, name));
    else if (role === 'extension') definitions.add(`${qualify(around.namespace, name.replace('<', ''))}()`);
    else if (role === 'import')
      imports.push({ ...place, form, specifier: node.text.replace(/^["'<]([^"']*)["'>]$/, '$1') });
    else if (role === 'open') bindings.push({ ...place, form, lastLine: place.line, name: '*', target: name });
    else if (role === 'bind') {
      const statement = captured('statement') ?? node;
      const lines = { line: statement.startPosition.row + 1, lastLine: statement.endPosition.row + 1 };
      for (const bound of expandClause(node.text))
        bindings.push({ ...place, ...lines, form, target: bound.target, name: captured('alias')?.text ?? bound.name });
      taken = Math.max(taken, node.endIndex);
    } else if (role === 'part') use(name, 'references', place);
    else if (role === 'member') {
      use(`${node.text}()`, 'calls', place);
      continue;
    } else if (role === 'local') locals.add(node.text);
    else if (role !== 'name' && node.startIndex >= taken && !isMember(node)) {
      if (role === 'attribute') use(`${name}Attribute`, 'references', place);
      use(name, role === 'inherits' || role === 'calls' ? role : 'references', place, role === 'mention');
    }
    taken = Math.max(taken, node.startIndex + Math.max(1, name.length));
  }

  return {
    imports,
    bindings,
    definitions: [...definitions],
    prototypes: [...prototypes],
    uses: [...uses.values()].flatMap(({ isWeak, ...used }) => (isWeak && locals.has(used.name) ? [] : [used])),
    problem: problem && syntax.isWhole?.(text, imports) && matches.length > 0 ? undefined : problem,
  };
}

export function joinFacts(all: readonly Facts[]): Facts {
  return {
    imports: all.flatMap(({ imports }) => imports),
    bindings: all.flatMap(({ bindings }) => bindings),
    definitions: [...new Set(all.flatMap(({ definitions }) => definitions))],
    prototypes: all.flatMap(({ prototypes }) => prototypes),
    uses: all.flatMap(({ uses }) => uses),
    problem: all.find(({ problem }) => problem)?.problem,
  };
}
