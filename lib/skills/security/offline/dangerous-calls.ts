import { lineFinder } from '../../../base/line-ends.ts';
import type { Language } from '../../../languages/language.ts';
import { isOutlined, languageOf } from '../../../languages/languages.ts';
import type { Project } from '../../../repo/project.ts';
import { type Value, watchCalls } from '../../../syntax/calls.ts';
import type { CallRules, HazardName } from '../../../syntax/hazards.ts';
import type { Parser, SyntaxTree } from '../../../syntax/tree.ts';

/** Longer lines than this, on average, are a minifier's. */
const MAX_MEAN_LINE_LENGTH = 500;

export interface DangerousCall {
  readonly hazard: HazardName;
  readonly line: number;
  /** The function or setting. */
  readonly name: string;
  readonly fromRequest: boolean;
}

export interface FileCalls {
  readonly calls: readonly DangerousCall[];
  /** Why the file could not be read in full. */
  readonly problem?: string | undefined;
}

export const hasCallRules = (path: string): boolean => isOutlined(path) && !!languageOf(path)?.dangerousCalls;

function callsIn(tree: SyntaxTree, rules: CallRules, isThorough: boolean): DangerousCall[] {
  const lineAt = lineFinder(tree.text);
  const isFromRequest = (value: Value | undefined): boolean => rules.request.test(value?.code ?? '');
  const found = new Map<string, DangerousCall>();
  const flag = (offset: number, hazard: HazardName, name: string, value: Value | undefined): void => {
    const line = lineAt(offset);
    found.set(`${line} ${hazard}`, { hazard, line, name, fromRequest: isFromRequest(value) });
  };
  watchCalls(tree, rules.syntax, rules.imported(tree.root), isThorough, {
    call(offset, call) {
      const rule = rules.calls.find(({ callee, applies }) => callee.test(call.callee) && applies(call, isFromRequest));
      if (rule) flag(offset, rule.hazard, call.callee, call.argument(0));
    },
    setting(offset, name, value) {
      const rule = rules.settings.find((each) => each.name === name && each.applies(value()));
      if (rule) flag(offset, rule.hazard, name, value());
    },
  });
  return [...found.values()].sort((a, b) => a.line - b.line);
}

/** Loads the parsers for some files, and gives the function that finds the dangerous calls in the text of one. */
export async function dangerousCallFinder(
  project: Pick<Project, 'parser'>,
  paths: readonly string[],
): Promise<(text: string, extension: string, isThorough?: boolean) => FileCalls> {
  const readers = new Map<Language | undefined, [CallRules, Parser]>();
  for (const language of new Set(paths.filter(hasCallRules).map(languageOf))) {
    const rules = (await language?.dangerousCalls?.()) as CallRules;
    readers.set(language, [rules, await project.parser(rules.grammar)]);
  }
  return (text, extension, isThorough = false) => {
    const [rules, parse] = readers.get(languageOf(`_${extension}`)) ?? [];
    const isMinified = text.length > MAX_MEAN_LINE_LENGTH * (text.split('\n').length + 10);
    if (!rules || !parse || (isMinified && !isThorough)) return { calls: [] };
    if (!rules.hints.some((row) => row.every((hint) => hint.test(text))))
      return { calls: [], problem: rules.tokenize(text, extension).problem?.message };
    const tree = parse(text, extension);
    return 'problem' in tree ? { calls: [], problem: tree.problem } : { calls: callsIn(tree, rules, isThorough) };
  };
}
