import type { Category, Severity } from '../base/vocabulary/security.ts';
import { type Call, type CallSyntax, HOLE, type Value } from './calls.ts';
import type { Tokens } from './tokens.ts';
import type { SyntaxNode } from './tree.ts';

interface Hazard {
  readonly title: string;
  readonly category: Category;
  /** One step graver where the call is seen to take data from a request. */
  readonly severity: Severity;
  readonly recommendation: string;
}

export const HAZARDS = {
  'code-injection': {
    title: 'Text that is not a constant is run as code',
    category: 'injection',
    severity: 'medium',
    recommendation: 'Parse the data, or choose the action from a fixed table.',
  },
  'shell-injection': {
    title: 'A shell runs a command that is not a constant',
    category: 'injection',
    severity: 'medium',
    recommendation: 'Start the program directly, with its arguments in a list.',
  },
  'query-injection': {
    title: 'A value is written into the text of a database query',
    category: 'injection',
    severity: 'high',
    recommendation: 'Pass the value as a bound parameter.',
  },
  'template-injection': {
    title: 'A value is written into the source of a template',
    category: 'injection',
    severity: 'high',
    recommendation: 'Keep the template constant, and pass the value as one of its variables.',
  },
  'unsafe-deserialization': {
    title: 'Data is read in a format that can run code',
    category: 'injection',
    severity: 'medium',
    recommendation: 'Use JSON or a safe loader for any data that others can write.',
  },
  'path-traversal': {
    title: 'A request chooses the file that is opened',
    category: 'file',
    severity: 'medium',
    recommendation: 'Resolve the path, and refuse it unless it lies in the intended folder.',
  },
  'open-redirect': {
    title: 'A request chooses where it is redirected',
    category: 'api',
    severity: 'low',
    recommendation: 'Redirect only to paths of this site, or to a fixed list of hosts.',
  },
  'signing-key': {
    title: 'Tokens are signed with a key that is written in the code',
    category: 'secrets',
    severity: 'high',
    recommendation: 'Replace the key, and read the new one from the environment or a secret store.',
  },
  'unverified-peer': {
    title: "The other side's certificate or host key is not checked",
    category: 'config',
    severity: 'medium',
    recommendation: 'Turn the check on, and trust a private authority by name if you need one.',
  },
} as const satisfies Record<string, Hazard>;

export type HazardName = keyof typeof HAZARDS;

export interface CallRule {
  readonly hazard: HazardName;
  readonly callee: RegExp;
  applies(call: Call, fromRequest: (value: Value | undefined) => boolean): boolean;
}

/** A variable, a member or a key that is given a value. */
export interface SettingRule {
  readonly hazard: HazardName;
  readonly name: string;
  applies(value: Value): boolean;
}

/** The dangerous calls of one language. */
export interface CallRules {
  readonly grammar: string;
  readonly syntax: CallSyntax;
  /** A file can hold a finding only if its text fits all of one row, and no other file is parsed. */
  readonly hints: readonly (readonly RegExp[])[];
  /** Tells cheaply whether any other file is damaged. */
  tokenize(text: string, extension: string): Tokens;
  /** Gives the function that knows the full name behind what a file imports. */
  imported(root: SyntaxNode): (node: SyntaxNode) => string | undefined;
  /** How its web frameworks spell data from a request. */
  readonly request: RegExp;
  readonly calls: readonly CallRule[];
  readonly settings: readonly SettingRule[];
}

export const varies = (value: Value | undefined): boolean => value !== undefined && !value.isConstant;
export const isLiteral = (value: Value | undefined): boolean => value?.code === '""' && value.wording !== '';

/** Fits any text in which a statement is written. */
export const SQL_HINT = /\b(select\b(?! ?[{=:,.)])|insert\s+into|update\b.{1,200}\bset\b|delete\s+from)/is;
const STATEMENT = /\b(select\b.{1,2000}\bfrom|insert\s+into|update\b.{1,200}\bset|delete\s+from)\b/is;
const TABLE_HOLE = new RegExp(`\\b(from|into|update)\\s+["\`]?${HOLE}`, 'i');
const QUOTED_HOLE = new RegExp(`'%*${HOLE}`);
const VALUE_HOLE = new RegExp(`([=<>]|\\blike|\\bvalues\\s*\\(['"\\w\\s,]*?)\\s*\\\\?['"]?%*${HOLE}`, 'i');

/**
 * Only a hole where a value belongs counts. A statement whose very table is a hole comes from a query builder, which
 * puts names on both sides of `=`: there the hole must be in quotes.
 */
export function isBuiltSql(value: Value | undefined): boolean {
  if (!value?.isBuilt || !STATEMENT.test(value.wording)) return false;
  return (TABLE_HOLE.test(value.wording) ? QUOTED_HOLE : VALUE_HOLE).test(value.wording);
}
