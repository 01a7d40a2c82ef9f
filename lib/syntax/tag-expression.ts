const MAX_WORDS = 1000;

/**
 * Evaluates `@a and not (@b or @c)`, as Cucumber and pytest's `-k` and `-m` write it, or behave's older `-@a,@b`.
 * An empty expression holds.
 */
export function satisfies(expression: string, has: (word: string) => boolean): boolean {
  const modern = expression.replace(/(^|[\s,])[-~](?=@?\w)/g, '$1 not ').replaceAll(',', ' or ');
  const words = (modern.match(/[()]|[^\s()]+/g) ?? []).slice(0, MAX_WORDS);
  let position = 0;
  const takes = (word: string): boolean => words[position] === word && ++position > 0;

  function operand(): boolean {
    if (takes('not')) return !operand();
    if (!takes('(')) return position >= words.length || has(words[position++] as string);
    const value = either();
    takes(')');
    return value;
  }

  function both(): boolean {
    let value = operand();
    while (takes('and') || (position < words.length && !/^(or|\))$/.test(words[position] as string)))
      value = operand() && value;
    return value;
  }

  function either(): boolean {
    let value = both();
    while (takes('or')) value = both() || value;
    return value;
  }

  return either();
}
