import * as z from 'zod/mini';
import { errorMessage } from '../lib/base/errors.ts';
import { cleaned, listOf, namesOf, oneOf, optional, text, unquoted } from './fields.ts';
import type { Located } from './parsed.ts';

const KINDS = ['forbid_imports', 'allow_imports', 'forbid_cycles', 'forbid_text'] as const;

/** `./src` and `src\db` are paths as people type them; gitignore would match nothing with either. */
const pattern = text.check(
  z.overwrite((value: string) =>
    unquoted(value)
      .replace(/\\(?![[\]()])/g, '/')
      .replace(/^(!?)\.(\/|$)/, (_, not, slash) => `${not}/${slash ? '' : '**'}`)
      .replace(/^(!?)external: */i, '$1external:'),
  ),
);

/** Curly quotes around an expression are the editor's, unless it would match any text without them, as `“.+”` would. */
function withoutCurlyQuotes(source: string): string {
  const inner = source.startsWith('`') ? source : unquoted(source);
  if (inner === source) return source;
  const meant = /^[‘’‚]/.test(source) ? inner : inner.replace(/\\(["\\])/g, '$1');
  return !expressionFault(meant) && compile(meant).test('\u0001') ? source : meant;
}

const compile = (source: string): RegExp => new RegExp(source.replace(/^\(\?i\)/, ''));

function expressionFault(source: string): string | undefined {
  // YAML cuts a value in curly quotes at a " #", and in a list at a comma.
  if (/^[“„‘][^|“”‘’][^“”‘’]*$/.test(source))
    return `opens with a curly quote that is not closed in ${source}; use straight quotes, or write [${source[0]}] to match one`;
  if (/^\/.+\/[gimsu]*$/.test(source))
    return `must be written without the slashes of ${source}; to match a slash at the start, write \\/`;
  try {
    compile(source);
    return undefined;
  } catch (error) {
    return `is not a regular expression (${errorMessage(error).replace(/^.*: /s, '')}); put \\ before a literal ( [ * or +`;
  }
}

const expression = text.check(z.overwrite(withoutCurlyQuotes), (context) => {
  const message = expressionFault(context.value);
  if (message) context.issues.push({ code: 'custom', message, input: context.value });
});

const yes = cleaned((value) => (/^(true|yes)$/i.test(unquoted(String(value))) ? 'true' : value), z.enum(['true']));

/** Strict, because a key that troth passed over would leave a rule looser than its author believes. */
export const ruleSchema = z
  .strictObject({
    files: namesOf(pattern),
    forbid_imports: optional(namesOf(pattern)),
    allow_imports: optional(namesOf(pattern)),
    forbid_cycles: optional(yes),
    forbid_text: optional(listOf(expression)),
    type_imports: optional(oneOf(['count', 'ignore'])),
    reason: optional(text),
  })
  .check((context) => {
    const rule = context.value;
    const fault = (message: string) => context.issues.push({ code: 'custom', message, input: rule });
    if (rule.files.length === 0) fault('must each name their "files"');
    if (KINDS.filter((kind) => rule[kind] !== undefined).length !== 1)
      fault(`must each have exactly one of: ${KINDS.join(', ')}`);
    else if ((rule.forbid_imports ?? rule.forbid_text)?.length === 0) fault('must each forbid something');
  });

export interface RuleRecord {
  readonly kind: (typeof KINDS)[number];
  readonly files: readonly string[];
  /** Import patterns or regular expressions, by kind. */
  readonly patterns: readonly string[];
  readonly type_imports: 'count' | 'ignore';
  readonly reason?: string | undefined;
  readonly line: number;
}

export function locateRules(rules: readonly z.output<typeof ruleSchema>[], { lineOf }: Located): RuleRecord[] {
  return rules.map((rule, index) => ({
    kind: KINDS.find((kind) => rule[kind] !== undefined) as RuleRecord['kind'],
    files: rule.files,
    patterns: rule.forbid_imports ?? rule.allow_imports ?? rule.forbid_text ?? [],
    // A cycle of types is gone at run time, but a layer that imports another's types still depends on it.
    type_imports: rule.type_imports ?? (rule.forbid_cycles ? 'ignore' : 'count'),
    reason: rule.reason,
    line: lineOf(['rules', index]),
  }));
}
