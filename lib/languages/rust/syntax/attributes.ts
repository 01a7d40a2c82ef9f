import { spell, split, stringIn, type Token } from './tokens.ts';

export interface Attribute {
  /** Its path, as in `tokio::test`. */
  readonly name: string;
  /** What stands in its brackets, or after its `=`. */
  readonly args: readonly Token[];
  readonly start: number;
  readonly end: number;
}

export function attributeOf(tokens: readonly Token[], { start, end }: Pick<Token, 'start' | 'end'>): Attribute {
  const at = tokens.findIndex(({ text, inner }) => inner || text === '=');
  const name = (at === -1 ? tokens : tokens.slice(0, at)).map(({ text }) => text).join('');
  return {
    name: name.replace(/^::/, ''),
    args: at === -1 ? [] : (tokens[at]?.inner ?? tokens.slice(at + 1)),
    start,
    end,
  };
}

/** What a `cfg` comes to, given what is known of its plain options. Nothing, if that does not settle it. */
export function evaluate(
  tokens: readonly Token[],
  known: (option: string) => boolean | undefined,
): boolean | undefined {
  const [first, second, third] = tokens;
  if (!second?.inner) return known(third ? `${first?.text}=${stringIn(third.text)}` : (first?.text ?? ''));
  const values = split(second.inner, ',').map((each) => evaluate(each, known));
  if (first?.text === 'not') return values[0] === undefined ? undefined : !values[0];
  const deciding = first?.text === 'any';
  return values.includes(deciding) ? deciding : values.includes(undefined) ? undefined : !deciding;
}

/** Options that only other tools than `cargo test` set. */
const NEVER_SET = /^(miri|doc|docsrs|clippy|rustfmt|fuzzing|kani|loom|tarpaulin|coverage(_nightly)?|false)$/;

export const underTest = (option: string): boolean | undefined =>
  option === 'test' || option === 'true' || (NEVER_SET.test(option) ? false : undefined);

const firstOf = ({ args }: Attribute): Token[] => split(args, ',')[0] ?? [];

/** The attributes that a `cfg_attr` may put in its place, or else the attribute itself. */
export const applied = (attribute: Attribute): Attribute[] =>
  attribute.name === 'cfg_attr'
    ? split(attribute.args, ',')
        .slice(1)
        .flatMap((each) => applied(attributeOf(each, attribute)))
    : [attribute];

/** Whether an attribute keeps its item out of every build but that of the tests. */
export const isForTests = (attribute: Attribute): boolean =>
  attribute.name === 'cfg' &&
  /\btest\b/.test(spell(attribute.args)) &&
  evaluate(firstOf(attribute), (option) => (option === 'test' || NEVER_SET.test(option) ? false : undefined)) === false;

/** The `cfg`s that may keep an item out of the tests. */
export const conditionsIn = (attributes: readonly Attribute[]): string[] =>
  attributes
    .flatMap(applied)
    .filter((each) => each.name === 'cfg' && evaluate(firstOf(each), underTest) !== true)
    .map((each) => spell(firstOf(each)));

const MAKES_TEST =
  /(^|::)(\w+_test|test|test_case|test_matrix|rstest|proptest|quickcheck|googletest|gtest|parameterized)$/;

export const makesTest = (attribute: Attribute): boolean =>
  applied(attribute).some(({ name }) => MAKES_TEST.test(name));

const INERT =
  /^(allow|warn|deny|forbid|expect|doc|inline|cold|must_use|track_caller|macro_use|macro_export|path|non_exhaustive|deprecated|feature|no_std|recursion_limit|(rustfmt|clippy)(::|_)\w+)$/;

/** Whether an attribute has no say in what `cargo test` does with its item. */
export function isInert(attribute: Attribute): boolean {
  if (attribute.name === 'cfg') return evaluate(firstOf(attribute), underTest) === true;
  if (attribute.name !== 'cfg_attr') return INERT.test(attribute.name);
  return evaluate(firstOf(attribute), underTest) === false || applied(attribute).every(isInert);
}
