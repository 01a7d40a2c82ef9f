import { lineFinder } from '../../../base/line-ends.ts';
import { extensionOf } from '../../../base/paths.ts';
import { go } from '../../../languages/go/dangerous-calls.ts';
import { javascript } from '../../../languages/javascript/dangerous-calls.ts';
import { python } from '../../../languages/python/dangerous-calls.ts';
import { callsIn, settingAt, type Value } from '../../../syntax/calls.ts';
import type { HazardName } from '../../../syntax/hazards.ts';
import { NAME } from '../../../syntax/tokens.ts';

const LANGUAGES = [javascript, python, go];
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

export function hasCallRules(path: string): boolean {
  return LANGUAGES.some((language) => language.extensions.test(extensionOf(path)));
}

export function findDangerousCalls(text: string, extension: string, isThorough = false): FileCalls {
  const rules = LANGUAGES.find((language) => language.extensions.test(extension));
  const isMinified = text.length > MAX_MEAN_LINE_LENGTH * (text.split('\n').length + 10);
  if (!rules || (isMinified && !isThorough)) return { calls: [] };
  const tokens = rules.tokenize(text, extension);
  const lineAt = lineFinder(text);
  const isFromRequest = (value: Value | undefined): boolean => rules.request.test(value?.code ?? '');
  const found = new Map<string, DangerousCall>();
  const flag = (index: number, hazard: HazardName, name: string, value: Value | undefined): void => {
    const line = lineAt(tokens.starts[index] as number);
    found.set(`${line} ${hazard}`, { hazard, line, name, fromRequest: isFromRequest(value) });
  };
  for (const [index, call] of callsIn(tokens, rules.aliases(tokens), isThorough)) {
    const rule = rules.calls.find(({ callee, applies }) => callee.test(call.callee) && applies(call, isFromRequest));
    if (rule) flag(index, rule.hazard, call.callee, call.argument(0));
  }
  for (const { hazard, name, applies } of rules.settings.filter((rule) => text.includes(rule.name))) {
    for (let index = 0; index < tokens.length; index++) {
      const isNamed = tokens.kinds[index] === NAME && text.slice(tokens.starts[index], tokens.ends[index]) === name;
      const value = isNamed ? settingAt(tokens, index) : undefined;
      if (value && applies(value)) flag(index, hazard, name, value);
    }
  }
  return { calls: [...found.values()].sort((a, b) => a.line - b.line), problem: tokens.problem?.message };
}
