import { lineFinder } from '../../../base/line-ends.ts';
import { type Import, qualify } from '../../tree-sitter/facts.ts';
import { BLOCK_SIGN } from '../examples/sign.ts';
import { applied, conditionsIn, isForTests } from '../syntax/attributes.ts';
import {
  bodyOf,
  DECLARING_MACRO,
  type Item,
  isOfTestType,
  isTest,
  namesOf,
  showsTest,
  standInsAmong,
  testItemsAmong,
  traitOf,
  type Use,
  usesIn,
} from '../syntax/items.ts';
import { lex, listsIn, stringIn, type Token } from '../syntax/tokens.ts';

/** Scopes are the inline modules around something, joined by dots. */
interface Placed {
  readonly scope: string;
  readonly isTest: boolean;
}

export interface Declared extends Placed {
  /** That of a macro ends in `!`. A method of the test code is `.name`, with the name of its type as `owner`. */
  readonly name: string;
  readonly owner?: string | undefined;
  /** Test code that other files may see. */
  readonly isShared: boolean;
}

export interface ModuleDeclaration extends Import, Placed {
  /** The `cfg`s on it and around it that may keep it out of the tests. */
  readonly conditions: readonly string[];
}

/** What one file says about itself, with no parser. */
export interface Scan {
  /** Its `mod`s, in the forms that `findModules` takes. */
  readonly imports: readonly ModuleDeclaration[];
  readonly uses: readonly (Use & Placed)[];
  readonly declared: readonly Declared[];
  /** What its `include!`s and their like name, and its other strings that could be paths. */
  readonly includes: readonly string[];
  readonly paths: readonly string[];
  /** It starts with `#![cfg(test)]`. */
  readonly isTestOnly: boolean;
  readonly hasTests: boolean;
  /** Some of its test code takes the place of product code. */
  readonly hasStandIns: boolean;
  /** It calls a macro between its items, which makes tests if the file is for tests alone. */
  readonly callsMacros: boolean;
  /** Its documentation has blocks of code, or comes from a file. */
  readonly hasExamples: boolean;
}

const PATH_LIKE = /^[\p{L}\p{N}_@.*/{}-]{1,200}$/u;

function stringsIn(tokens: readonly Token[]): Pick<Scan, 'includes' | 'paths'> {
  const [includes, paths] = [new Set<string>(), new Set<string>()];
  for (const list of listsIn(tokens))
    for (const [at, { text, inner }] of list.entries()) {
      const value = stringIn(text);
      if (value && PATH_LIKE.test(value) && /[./]|^[A-Z]+$|^docs?$/.test(value)) paths.add(value);
      const included =
        inner && list[at - 2]?.text === 'include' && list[at - 1]?.text === '!' && stringIn(inner[0]?.text);
      if (included) includes.add(included);
    }
  return { includes: [...includes], paths: [...paths] };
}

export function scan(text: string): Scan {
  const { tokens } = lex(text);
  const [lineAt, file] = [lineFinder(text), bodyOf(tokens)];
  const [imports, uses, declared]: [ModuleDeclaration[], Scan['uses'][number][], Declared[]] = [[], [], []];
  let [hasTests, callsMacros] = [false, false];

  function read(
    items: readonly Item[],
    around: Placed,
    above: readonly string[],
    isOpen: boolean,
    inMacro: boolean,
  ): void {
    const [isTests, { scope }] = [testItemsAmong(items), around];
    for (const item of items) {
      const { kind, name, attributes, body, members } = item;
      const place = { scope, isTest: around.isTest || isTests(item) };
      const has = (wanted: string): boolean => attributes.some((each) => each.name === wanted);
      const isShared = isOpen || item.isPublic || has('macro_export');
      uses.push(...usesIn(item).map((use) => ({ ...use, ...place })));
      declared.push(...namesOf(item).map((each) => ({ name: each, ...place, isShared: isShared && !isTest(item) })));
      if (kind === 'call' && !DECLARING_MACRO.test(name)) [hasTests, callsMacros] = [hasTests || place.isTest, true];
      if (kind === 'impl' || kind === 'trait') {
        const isInherent =
          kind === 'impl' &&
          !traitOf(item) &&
          !(
            place.isTest &&
            isOfTestType(
              item,
              items.filter((each) => around.isTest || isTests(each)),
            )
          );
        for (const member of members) {
          const isForTest = place.isTest || member.attributes.some(isForTests);
          const method = { name: `.${member.name}`, owner: name, scope, isTest: isForTest, isShared: true };
          if (isForTest && (isInherent || kind === 'trait')) declared.push(method);
        }
        if (kind === 'impl' && traitOf(item) && place.isTest)
          declared.push({ name: `impl ${name}`, ...place, isShared: true });
      } else if (kind === 'mod') {
        const conditions = [...above, ...conditionsIn(attributes)];
        const about = { ...place, conditions, line: lineAt(item.start) };
        for (const path of attributes.flatMap(applied).filter((each) => each.name === 'path'))
          imports.push({ ...about, form: 'path', specifier: stringIn(path.args[0]?.text) ?? '' });
        const inner = qualify(scope, name);
        imports.push({
          ...about,
          specifier: name,
          ...(body ? { form: 'inline', scope: inner } : { form: inMacro ? 'macro' : 'module' }),
        });
        read(members, { ...place, scope: inner }, conditions, has('macro_use'), inMacro);
      } else if (body?.inner && (kind === 'call' || kind === 'other'))
        read(bodyOf(body.inner).items, place, [...above, ...conditionsIn(attributes)], isOpen, true);
      else if (kind === 'macro_rules')
        for (const { inner = [] } of body?.inner ?? [])
          read(
            bodyOf(inner).items.filter((each) => each.kind === 'mod' && !each.body && each.name),
            place,
            above,
            false,
            true,
          );
    }
  }

  const isTestOnly = file.attributes.some(isForTests);
  read(file.items, { scope: '', isTest: isTestOnly }, conditionsIn(file.attributes), true, false);
  hasTests ||= showsTest(tokens);
  return {
    imports,
    uses,
    declared,
    ...stringsIn(tokens),
    isTestOnly,
    hasTests,
    hasStandIns: standInsAmong(file.items).length > 0,
    callsMacros,
    hasExamples: BLOCK_SIGN.test(text) || /\bdoc\s*=/.test(text),
  };
}
