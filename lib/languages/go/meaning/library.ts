import { perObject } from '../../../base/collections.ts';
import type { Code } from '../../../syntax/outline.ts';
import { child, findAll, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { importName, stringOf } from '../outline/nodes.ts';

// What is known of the standard library.

const STANDARD =
  /^(archive|bufio|bytes|cmp|compress|container|context|crypto|database|embed|encoding|errors|flag|fmt|go|hash|html|image|io|iter|log|maps|math|mime|net|os|path|reflect|regexp|runtime|slices|sort|strconv|strings|sync|syscall|testing|text|time|unicode|unsafe)(\/|$)/;

/** ioutil.ReadDir is not among them, since os.ReadDir gives other entries. */
const TWINS: Readonly<Record<string, string>> = {
  'io/ioutil.Discard': 'io.Discard',
  'io/ioutil.NopCloser': 'io.NopCloser',
  'io/ioutil.ReadAll': 'io.ReadAll',
  'io/ioutil.ReadFile': 'os.ReadFile',
  'io/ioutil.TempDir': 'os.MkdirTemp',
  'io/ioutil.TempFile': 'os.CreateTemp',
  'io/ioutil.WriteFile': 'os.WriteFile',
};

/** The names of HTTP's statuses, counted on from the first of each run. */
const STATUSES = new Map(
  Object.entries({
    100: 'Continue SwitchingProtocols Processing EarlyHints',
    200: 'OK Created Accepted NonAuthoritativeInfo NoContent ResetContent PartialContent MultiStatus AlreadyReported',
    226: 'IMUsed',
    300: 'MultipleChoices MovedPermanently Found SeeOther NotModified UseProxy',
    307: 'TemporaryRedirect PermanentRedirect',
    400: 'BadRequest Unauthorized PaymentRequired Forbidden NotFound MethodNotAllowed NotAcceptable ProxyAuthRequired',
    408: 'RequestTimeout Conflict Gone LengthRequired PreconditionFailed RequestEntityTooLarge RequestURITooLong',
    415: 'UnsupportedMediaType RequestedRangeNotSatisfiable ExpectationFailed Teapot',
    421: 'MisdirectedRequest UnprocessableEntity Locked FailedDependency TooEarly UpgradeRequired',
    428: 'PreconditionRequired TooManyRequests',
    431: 'RequestHeaderFieldsTooLarge',
    451: 'UnavailableForLegalReasons',
    500: 'InternalServerError NotImplemented BadGateway ServiceUnavailable GatewayTimeout HTTPVersionNotSupported',
    506: 'VariantAlsoNegotiates InsufficientStorage LoopDetected',
    510: 'NotExtended NetworkAuthenticationRequired',
  }).flatMap(([first, names]) => names.split(' ').map((name, at) => [`net/http.Status${name}`, `${+first + at}`])),
);

const importsIn = perObject((root: SyntaxNode) => {
  const specs = root.children
    .filter(({ type }) => type === 'import_declaration')
    .flatMap((each) => findAll(each, ({ type }) => type === 'import_spec'));
  return new Map(specs.map((spec) => [importName(spec).value, stringOf(child(spec, 'path'))]));
});

/** The path of the package that a name stands for. */
export function importOf({ root, resolve }: Code, name: SyntaxNode | undefined): string | undefined {
  if (!name?.type.endsWith('identifier') || resolve(name)?.start !== -1) return undefined;
  return importsIn(root).get(name.value);
}

/** As `net/http.Get`, however the file imports it. Empty for anything else. */
export function standardName(code: Code, node: SyntaxNode | undefined): string {
  if (node?.type !== 'selector_expression' && node?.type !== 'qualified_type') return '';
  const [owner, member] = partsOf(node);
  const path = importOf(code, owner);
  const name = path && STANDARD.test(path) ? `${path}.${member?.value}` : '';
  return TWINS[name] ?? name;
}

export const standardCallee = (code: Code, call: SyntaxNode | undefined): string =>
  call?.type === 'call_expression' ? standardName(code, child(call, 'function')) : '';

/** The label of the literal that such a name stands for. */
export function constantOf(name: string): string | undefined {
  const method = /^net\/http\.Method(\w+)$/.exec(name)?.[1];
  return method ? `"${method.toUpperCase()}` : STATUSES.get(name);
}

export const ENDS_THE_RUN = /^(os\.Exit|syscall\.Exit|runtime\.Goexit)$/;
export const CHANGES_THE_PROCESS = /^(os\.(Setenv|Unsetenv|Clearenv|Chdir)|flag\.Set|log\.SetOutput)$/;
export const CHANGES_ITS_ARGUMENT =
  /^(os\.(WriteFile|Create|Remove|RemoveAll|Rename|Truncate)|io\.(Copy|WriteString)|fmt\.Fprint\w*|maps\.Copy|slices\.(Sort\w*|Reverse)|sort\.(Strings|Ints|Float64s|Slice\w*|Sort|Stable))$/;
export const ONLY_READS =
  /^(fmt\.(Sprint|Errorf)|(strings|strconv|bytes|errors|reflect|time|math|path|path\/filepath|unicode)\.|encoding\/\w+\.(Marshal|Encode|Dump)|runtime\.(Version|Caller))/;
