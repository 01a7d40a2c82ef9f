import { holds, type Meaning, partsIn, rewritten } from '../../syntax/meaning.ts';
import type { Binding } from '../../syntax/scopes.ts';

/** Chains of variables can double a check's size at each step. */
const MAX_SPELLING = 20_000;

/** Each check in order, with every variable spelled as the expression that it was last given. */
function spelledChecks(whole: Meaning): string[] {
  const values = new Map<Binding | undefined, string>();
  const spell = ({ kind, label, parts, binding }: Meaning): string =>
    values.get(binding) ?? `${kind} ${JSON.stringify(label)}(${parts.map(spell).join()})`.slice(0, MAX_SPELLING);
  // What `with` hands out is nearly always the object that it was given.
  const plain = rewritten(
    whole,
    (part) => (part.kind === 'other' && part.label === 'entered' && part.parts[0]) || part,
  );
  return partsIn(plain, ({ kind }) => kind === 'check' || kind === 'declare' || kind === 'assign').flatMap((part) => {
    if (part.kind === 'check') return spell(part);
    const [target, value] = part.parts;
    const isPlain = part.kind === 'declare' || part.label === '=';
    if (target?.kind === 'name' && target.binding && value) values.set(target.binding, spell(isPlain ? value : part));
    return [];
  });
}

/** Whether a rewritten test asks all that it did, of the same expressions and in the same order. Its other steps may differ. */
export function checksStand(old: Meaning | undefined, current: Meaning | undefined): boolean {
  if (!old || !current || !holds(old, 'check')) return false;
  const [wanted, found] = [spelledChecks(old), spelledChecks(current)];
  let at = 0;
  for (const check of found) if (check === wanted[at] && check.length < MAX_SPELLING) at++;
  return at === wanted.length;
}
