import { type IsSame, literal, type Meaning, meaning, textIn } from '../../../syntax/meaning.ts';
import { numberOf } from './context.ts';

// What Django adds to unittest: its assertions, and its test client.

/** The parameters of each assertion, with their defaults. The first is its subject, and `msg` stands for any message. */
const SIGNATURES: Readonly<Record<string, string>> = {
  assertContains: 'response text count=None status_code=200 msg html=False',
  assertNotContains: 'response text status_code=200 msg html=False',
  assertRedirects: 'response expected_url status_code=302 target_status_code=200 msg fetch_redirect_response=True',
  assertTemplateUsed: 'response=None template_name=None msg count=None',
  assertTemplateNotUsed: 'response=None template_name=None msg',
  assertQuerySetEqual: 'qs values transform=None ordered=True msg',
  assertNumQueries: 'num func=None using="default',
  assertMessages: 'response expected_messages ordered=True',
  assertFormError: 'form field errors msg',
  assertFormSetError: 'formset form_index field errors msg',
  assertInHTML: 'needle haystack count=None msg',
  assertNotInHTML: 'needle haystack msg',
  assertURLEqual: 'url1 url2 msg',
  assertHTMLEqual: 'html1 html2 msg',
  assertHTMLNotEqual: 'html1 html2 msg',
  assertXMLEqual: 'xml1 xml2 msg',
  assertXMLNotEqual: 'xml1 xml2 msg',
  assertJSONEqual: 'raw expected_data msg',
  assertJSONNotEqual: 'raw expected_data msg',
};
const REQUEST = 'path data=None';
const REQUESTS = /^(get|post|put|patch|delete|head|options)$/;

type Bound = Readonly<Record<string, Meaning>>;

const isWord = (part: Meaning | undefined, word: string): boolean => part?.kind === 'literal' && part.label === word;
const isSplat = ({ kind, label }: Meaning): boolean => kind === 'other' && /splat/.test(label);

/** Each argument by the name of its parameter. Nothing, if they do not fit. */
function bind(signature: string, values: readonly Meaning[]): Bound | undefined {
  const parameters = signature.split(' ').map((each) => each.split('=') as [string, string?]);
  const bound: Record<string, Meaning> = {};
  for (const [at, value] of values.entries()) {
    const name = value.kind === 'named' ? value.label.replace('msg_prefix', 'msg') : parameters[at]?.[0];
    if (!name || isSplat(value) || name in bound || !parameters.some(([each]) => each === name)) return undefined;
    bound[name] = value.kind === 'named' ? (value.parts[0] as Meaning) : value;
  }
  const all = parameters.map(([name, usual]) => [name, bound[name] ?? (usual ? literal(usual) : undefined)] as const);
  if (all.some(([name, value]) => !value && name !== 'msg')) return undefined;
  return Object.fromEntries(all.filter(([, value]) => value)) as Bound;
}

/** One of Django's assertions as a check of its subject and its other arguments by name, and its message if it has one. */
export function ofDjango(spelled: string, values: readonly Meaning[]): [check: Meaning, message?: Meaning] | undefined {
  const name = spelled.replace(/(?<=Query|Form)set/, 'Set');
  const bound = Object.hasOwn(SIGNATURES, name) ? bind(SIGNATURES[name] as string, values) : undefined;
  if (!bound) return undefined;
  const { msg, ...given } = bound;
  const { count, ...uncounted } = given;
  if (/^assert(Contains|InHTML)$/.test(name) && isWord(count, '0'))
    return ofDjango(name.replace('assert', 'assertNot'), named({ ...uncounted, ...(msg && { msg }) }));
  // Around a block, the name of the template may come first.
  if (name.startsWith('assertTemplate') && isWord(given.template_name, 'None'))
    Object.assign(given, { response: given.template_name, template_name: given.response });
  const subject = given.haystack ? 'haystack' : given.func ? 'func' : (Object.keys(given)[0] as string);
  const { [subject]: first, ...rest } = given;
  // As arguments of a call, to which nothing can be added unnoticed.
  const check = meaning('check', name, [first as Meaning, meaning('call', '', [literal(''), ...named(rest)])]);
  return msg ? [check, msg] : [check];
}

const named = (bound: Bound): Meaning[] =>
  Object.entries(bound).map(([name, value]) => meaning('named', name, [value]));

/** Whether a check is one that Django makes when the block that it stands around has ended. */
export const endsBlock = ({ kind, label, parts }: Meaning): boolean =>
  kind === 'check' && /^assert(NumQueries|Template(Not)?Used)$/.test(label) && isWord(parts[0], 'None');

const argumentsIn = ({ label, parts }: Meaning): Bound =>
  Object.hasOwn(SIGNATURES, label)
    ? Object.fromEntries(parts[1]?.parts.slice(1).map((each) => [each.label, each.parts[0] as Meaning]) ?? [])
    : {};

/** Whether a new value of one argument asks for more than the old. */
function asksMore(check: string, name: string, old: Bound, current: Bound): boolean {
  const [was, is] = [old[name], current[name]];
  if (name === 'count') return isWord(was, 'None') && numberOf(is) > 0;
  if (name === 'ordered' || name === 'fetch_redirect_response') return isWord(was, 'False') && isWord(is, 'True');
  // Without a fetch, nothing is asked of the target.
  if (name === 'target_status_code') return isWord(old.fetch_redirect_response, 'False');
  const [before, after] = [textIn(was), textIn(is)];
  if (name !== 'text' || before === undefined || after === undefined || !isWord(old.html, 'False')) return false;
  return check === 'assertNotContains' ? before.includes(after) : isWord(old.count, 'None') && after.includes(before);
}

/** Whether the second check fails whenever the first does, where one of them is Django's. */
export function tightensDjango(old: Meaning, current: Meaning, isSame: IsSame): boolean {
  const [[before, value], [after]] = [old.parts, current.parts] as [[Meaning, Meaning?], [Meaning]];
  const [was, is] = [argumentsIn(old), argumentsIn(current)];
  const isOf = (member: string, part: Meaning | undefined): boolean =>
    part?.kind === 'member' && part.label === member && isSame(part.parts[0] as Meaning, after);
  if (old.label === current.label)
    return (
      Object.keys(was).length > 0 &&
      isSame(before, after) &&
      Object.entries(was).every(
        ([name, each]) => isSame(each, is[name] as Meaning) || asksMore(old.label, name, was, is),
      )
    );
  if (old.label === '==' && value && is.status_code)
    return isOf('status_code', before) && isSame(value, is.status_code);
  if (/^(not )?in$/.test(old.label) && is.text && isWord(is.html, 'False')) {
    const isAlike = (old.label === 'in') === (current.label === 'assertContains');
    return (
      isAlike && isOf('content', value) && before.label.replace(/^b/, '') === is.text.label && before.kind === 'literal'
    );
  }
  // Texts that are equal are also equal as URLs. Markup may still not parse, so it is left to a run.
  return (
    old.label === 'assertURLEqual' &&
    current.label === '==' &&
    isSame(before, after) &&
    isSame(was.url2 as Meaning, current.parts[1] as Meaning)
  );
}

/** The arguments of a request of the test client, in one spelling. */
export function requestOf(method: string, values: readonly Meaning[]): readonly Meaning[] {
  if (!REQUESTS.test(method)) return values;
  const isLeading = ({ kind, label }: Meaning): boolean => kind !== 'named' || /^(path|data)$/.test(label);
  const { path, data } = bind(REQUEST, values.filter(isLeading)) ?? {};
  const isUsual = ({ label, parts }: Meaning): boolean => /^(follow|secure)$/.test(label) && isWord(parts[0], 'False');
  const options = values.filter((each) => !isLeading(each) && !isUsual(each));
  return path && data ? [path, ...(isWord(data, 'None') ? [] : [data]), ...options] : values;
}
