import type { Meaning } from '../syntax/meaning.ts';
import { partsIn } from '../syntax/meaning.ts';
import type { Call, Guarantee } from './part.ts';
import { meaningFinder } from './reading/meanings.ts';
import type { TestCode } from './test-code.ts';

const isFunction = ({ kind }: Meaning): boolean => kind === 'function';
const spell = (parts: readonly Meaning[]): string | undefined =>
  parts.every(({ kind }) => kind === 'name') ? parts.map(({ label }) => label).join() : undefined;

/**
 * A guarantee less the calls that only hand a helper some names under the same names, as `tests(app)` does for
 * `function tests(app)`, or that only load its file. Its test then does what it would do in the place of the call.
 */
export async function withoutPlainCalls(code: TestCode, guarantee: Guarantee): Promise<Guarantee> {
  const { calls = [] } = guarantee;
  if (calls.length === 0) return guarantee;
  const meaningOf = await meaningFinder(code, [
    ...new Set(calls.flatMap(({ site, helper }) => [site.file, helper.file])),
  ]);
  function isPlain({ site, helper }: Call): boolean {
    const [call, declared] = [meaningOf(site), meaningOf(helper)];
    if (site === helper) return call?.kind === 'call' && call.parts.length === 2 && call.parts[0]?.kind === 'name';
    if (call?.kind !== 'call' || !declared || site.unit?.calls?.length !== 1) return false;
    const [own] = partsIn(declared, isFunction, (part) => !isFunction(part));
    const given = spell(call.parts.slice(1));
    return own?.label === '' && given !== undefined && given === spell(own.parts[0]?.parts ?? []);
  }
  const plain = new Set(calls.filter(isPlain).flatMap(({ site, helper }) => [site, helper]));
  return { ...guarantee, parts: guarantee.parts.filter(({ node }) => !node || !plain.has(node)) };
}
