const PRIMITIVE = /^([iu](8|16|32|64|128|size)|f(32|64)|str|char|bool)$/;

/** The step of a path that is an item. Those before it are modules, which an import may stand for, and the rest its members. */
export function headOf(steps: readonly string[]): number {
  const isType = (step: string, at: number): boolean =>
    /^\p{Lu}/u.test(step) || (PRIMITIVE.test(step) && (at === 0 || /^[A-Z]/.test(steps[at + 1] ?? '')));
  const at = steps.findIndex(isType);
  return at === -1 ? steps.length - 1 : at;
}
