import { ANY_STEP, fromCucumberExpression } from '../../../syntax/step-patterns.ts';
import type { SyntaxNode } from '../../../syntax/tree.ts';
import type { ScriptUnit } from '../traits.ts';
import { argumentsOf, calleeName, expressionOf, optionOf, stringOf } from './nodes.ts';

type Traits = Pick<ScriptUnit, 'role' | 'stepPatterns' | 'onlyFor' | 'fixture' | 'requests'>;

/** What a statement is to cucumber-js, if anything. A parameter type is asked for by name, as a fixture is. */
export function cucumberTraits(statement: SyntaxNode): Traits | undefined {
  const call = expressionOf(statement);
  const [callee, [first]] = [calleeName(call), argumentsOf(call)];
  if (!first) return undefined;
  const text = stringOf(first);
  if (/^(Before|After)(Step)?$/.test(callee))
    return { role: 'effect', onlyFor: text ?? stringOf(optionOf(first, 'tags')) };
  const typeName = callee === 'defineParameterType' && stringOf(optionOf(first, 'name'));
  if (typeName) return { role: 'declaration', fixture: `{${typeName}}` };
  if (!/^(Given|When|Then|And|But|defineStep)$/.test(callee)) return undefined;
  if (text !== undefined)
    return {
      role: 'declaration',
      stepPatterns: [fromCucumberExpression(text)],
      requests: text.match(/\{\w+\}/g) ?? [],
    };
  return {
    role: 'declaration',
    stepPatterns: [first.type === 'RegExpLiteral' ? first.value.replace(/ \w*$/, '') : ANY_STEP],
  };
}
