import { bodyOf } from '../syntax/items.ts';
import { lex } from '../syntax/tokens.ts';
import type { Example } from './examples.ts';

/** An example as one function with the attributes of a test. Nothing, for one that is not run as a program. */
export function asTestFunction({ code, flags }: Example): string | undefined {
  if (flags.some((flag) => /^(compile_fail|test_harness)$/.test(flag))) return undefined;
  const marks = flags.map((flag) => (flag === 'should_panic' ? '#[should_panic]' : `#[cfg(not(target = "${flag}"))]`));
  const written = (body: string, givesResult: boolean): string =>
    `${marks.join('')} fn example() ${givesResult ? '-> Result' : ''} {\n${body}\n}`;
  const { tokens } = lex(code);
  const { items } = bodyOf(tokens);
  const main = items.find(({ kind, name }) => kind === 'fn' && name === 'main');
  // rustdoc calls `main` only if nothing but items stands beside it.
  if (!main?.body || items.some(({ kind }) => kind === 'other'))
    return written(code, /\(\s*\(\s*\)\s*\)$/.test(code.slice(0, tokens.at(-1)?.end)));
  if (main.attributes.length > 0) return written(`${code}\nmain();`, false);
  return written(
    [code.slice(0, main.start), code.slice(main.end), code.slice(main.body.start + 1, main.body.end - 1)].join('\n'),
    main.tokens.some(({ text }) => text === '->'),
  );
}
