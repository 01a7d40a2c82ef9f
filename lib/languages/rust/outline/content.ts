import { contentOfNode, unlessEmpty } from '../../../syntax/content.ts';
import type { Content, Reference } from '../../../syntax/outline.ts';
import type { SyntaxNode } from '../../../syntax/tree.ts';
import { spellSpecifier } from '../crates/specifier.ts';
import { importsIn } from '../syntax/items.ts';
import { headOf } from '../syntax/paths.ts';
import { isWord, listsIn, stringIn, type Token, wordOf } from '../syntax/tokens.ts';

const KEYWORD =
  /^(_|as|async|await|break|const|continue|dyn|else|enum|extern|false|fn|for|if|impl|in|let|loop|macro_rules|match|mod|move|mut|pub|ref|return|self|Self|static|struct|trait|true|type|unsafe|use|where|while)$/;
const DECLARES = /^(fn|struct|enum|trait|mod)$/;

function nodeOf({ text, start, end, inner }: Token): SyntaxNode {
  const children = inner?.at(-1)?.text === ',' ? inner.slice(0, -1) : (inner ?? []);
  return { type: 'token', field: '', value: text, start, end, children: children.map(nodeOf) };
}

/** The names of its variables. Patterns are told by the signs around them, since most stand in the arguments of macros. */
function variablesIn(lists: readonly (readonly Token[])[]): Set<string> {
  const found = new Set<string>();
  for (const list of lists)
    for (const [at, { text }] of list.entries()) {
      const opensClosure =
        text === '|' && (!isWord(list[at - 1]) || list[at - 1]?.text === 'move') && !list[at - 1]?.inner;
      const closing = text === 'let' ? /^[=:;]$/ : text === 'for' ? /^(in|\{)$/ : opensClosure ? /^\|$/ : undefined;
      let pattern = text === '=>' || text === ':' ? list.slice(Math.max(at - 1, 0), at) : [];
      if (closing) {
        const rest = list.slice(at + 1, at + 40);
        pattern = rest.slice(
          0,
          Math.max(
            0,
            rest.findIndex((each) => closing.test(each.text)),
          ),
        );
      }
      for (const token of listsIn(pattern).flat()) if (/^(r#)?[\p{Ll}_]/u.test(token.text)) found.add(wordOf(token));
    }
  return found;
}

/** Every name that some code takes from around it. `asked` are names that it does not spell as values, such as fixtures. */
function referencesIn(tokens: readonly Token[], scope: string, asked: readonly string[]): Reference[] {
  const lists = listsIn(tokens);
  const [variables, imports] = [variablesIn(lists), importsIn(lists)];
  const globs = imports.flatMap(({ name, path }) => (name === '*' ? [path] : []));
  const found = new Map<string, Reference>();
  const add = (specifier: string, name: string): unknown => found.set(`${specifier} ${name}`, { specifier, name });
  function addPath(steps: readonly string[], bang: string): void {
    const head = headOf(steps);
    const [name, member] = [steps[head] + bang, steps[head + 1]];
    const imported = imports.findLast((use) => use.name === steps[0])?.path ?? steps.slice(0, 1);
    const path = [...imported, ...steps.slice(1, head + 1)];
    if (!KEYWORD.test(name)) add(spellSpecifier({ scope, path: path.with(-1, path.at(-1) + bang), globs }), name);
    if (/^\p{Lu}.*\p{Ll}/u.test(name) && name !== 'Self') add('', `impl ${name}`);
    if (member) add(name === 'Self' ? '' : name, `.${member}`);
  }
  for (const list of lists)
    for (let at = 0; at < list.length; at++) {
      const [token, before] = [list[at] as Token, list[at - 1]?.text ?? ''];
      if (token.text === 'use') while (at < list.length && list[at]?.text !== ';') at++;
      for (const [, name = ''] of stringIn(token.text)?.matchAll(/\{(\p{Lu}\w*)[:}]/gu) ?? []) addPath([name], '');
      if ((!isWord(token) && token.text !== '$crate') || (KEYWORD.test(token.text) && list[at + 1]?.text !== '::'))
        continue;
      const steps = [wordOf(token)];
      for (; list[at + 1]?.text === '::' && isWord(list[at + 2]); at += 2) steps.push(wordOf(list[at + 2]));
      const next = list[at + 1]?.text ?? '';
      const [isCalled, isMacro] = [next === '(' || next === '::', next === '!' && !!list[at + 2]?.inner];
      const isMember = before === '.' || (before === '::' && list[at - 2 * steps.length]?.text === '>');
      if (isMember && isCalled) add('', `.${steps[0]}`);
      const isVariable = steps.length === 1 && !isCalled && !isMacro && variables.has(steps[0] as string);
      if (!isMember && !isVariable && !DECLARES.test(before)) addPath(steps, isMacro ? '!' : '');
    }
  for (const name of asked) addPath([name], '');
  return [...found.values()];
}

/** What some tokens say. `scope` is the inline module that they stand in. */
export function contentOf(
  text: string,
  tokens: readonly Token[],
  scope: string,
  asked: readonly string[] = [],
): Pick<Content, 'digest' | 'paths' | 'pointers' | 'uses' | 'modules'> {
  const root = nodeOf({ text: '', start: 0, end: 0, inner: tokens });
  const { digest, paths, pointers } = contentOfNode(text, root, {
    stringOf: ({ value }) => (value.startsWith('b') ? undefined : stringIn(value)),
  });
  const modules = referencesIn(tokens, scope, asked);
  // insta's mark of a snapshot that stands in the test itself.
  const isInline = listsIn(tokens).some((list) =>
    list.some(({ text: sign }, at) => sign === '@' && stringIn(list[at + 1]?.text) !== undefined),
  );
  const uses = [...new Set(modules.map(({ name }) => name)), ...(isInline ? ['@'] : [])];
  return { digest, paths, pointers, uses, modules: unlessEmpty(modules) };
}
