import type { Unit } from '../../../syntax/outline.ts';
import { dottedName, inside, type Source, type Span, splitAtCommas } from '../../../syntax/source.ts';
import { ANY_STEP, fromCucumberExpression } from '../../../syntax/step-patterns.ts';
import { REGEX, STRING, TEMPLATE } from '../../../syntax/tokens.ts';
import { stringValue } from '../imports/string-value.ts';
import { optionOf } from './test-calls.ts';

type Traits = Pick<Unit, 'role' | 'stepPatterns' | 'onlyFor' | 'fixture' | 'requests'>;

function literalOf(source: Source, span: Span | undefined): string | undefined {
  const { kind, text } = source.at(span?.start ?? -1);
  return span?.end === (span?.start ?? 0) + 1 && (kind === STRING || kind === TEMPLATE) ? stringValue(text) : undefined;
}

/** What a statement is to cucumber-js, if anything. A parameter type is asked for by name, as a fixture is. */
export function cucumberTraits(source: Source, { start, end }: Span): Traits | undefined {
  const opener = source.at(end - 1).partner;
  const callee = dottedName(source, start).replace(/.*\./, '');
  const [first] = source.at(opener - 1).text === callee ? splitAtCommas(source, inside(source, opener)) : [];
  if (!first) return undefined;
  const text = literalOf(source, first);
  if (/^(Before|After)(Step)?$/.test(callee))
    return { role: 'effect', onlyFor: text ?? literalOf(source, optionOf(source, first, 'tags')) };
  const typeName = callee === 'defineParameterType' && literalOf(source, optionOf(source, first, 'name'));
  if (typeName) return { role: 'declaration', fixture: `{${typeName}}` };
  if (!/^(Given|When|Then|And|But|defineStep)$/.test(callee)) return undefined;
  if (text !== undefined)
    return {
      role: 'declaration',
      stepPatterns: [fromCucumberExpression(text)],
      requests: text.match(/\{\w+\}/g) ?? [],
    };
  const pattern = source.at(first.start);
  return {
    role: 'declaration',
    stepPatterns: [pattern.kind === REGEX ? pattern.text.replace(/^\/|\/\w*$/g, '') : ANY_STEP],
  };
}
