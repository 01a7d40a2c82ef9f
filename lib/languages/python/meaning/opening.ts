import type { Whereabouts } from '../../../syntax/meaning.ts';
import type { Code } from '../../../syntax/outline.ts';
import type { SyntaxNode } from '../../../syntax/tree.ts';
import type { Context } from './context.ts';
import { expression } from './expressions.ts';
import { originsOf } from './origins.ts';
import { stepsOf } from './statements.ts';
import { variablesOf } from './variables.ts';

/** The context in which the reading of a unit starts. */
export const contextFor = (code: Code, node: SyntaxNode, whereabouts: Whereabouts): Context => ({
  code,
  whereabouts,
  origins: originsOf(code),
  variables: variablesOf(code, node),
  isStraight: false,
  isUnheard: false,
  value: expression,
  steps: stepsOf,
});
