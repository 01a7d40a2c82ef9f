// How a document names code: in backticks, or as Sphinx, MyST and mkdocstrings do.

export interface Reference {
  /** Dotted, as in `flask.Flask.run`, or a flag. It starts with a dot where the text leaves out what holds it. */
  readonly name: string;
  /** `code` is plain backticks and `role` a cross-reference. `generated` has a tool copy the declaration into the page. */
  readonly form: 'code' | 'role' | 'generated';
  readonly line: number;
  /** The text shows it with parentheses, or as a decorator. */
  readonly isCalled?: true;
  /** Its role says that it belongs to a class. */
  readonly isMember?: true;
  /** The module that the page has made current. */
  readonly module?: string;
}

/** Reads the references of one page, in order, since a directive may set the module or class of those after it. */
export interface ReferenceReader {
  code(text: string, line: number): Reference[];
  role(role: string, text: string, line: number): Reference[];
  directive(name: string, argument: string, line: number): Reference[];
}

const MAX_LENGTH = 300;
const NAME = /^(new |await |@)?(\.?[A-Za-z_$][\w$]*(?:[.#][A-Za-z_$][\w$]*)*)(\(.*\))?;?$/;
const FLAG = /^(?:-\w,? )?(--[a-z][\w-]+)(?:[= ][^\s-]\S*)?$/i;
const ROLE = /^(?:(?:py|js|std):)?(func|class|meth|attr|exc|data|const|obj|deco|type|option)$/;
const DIRECTIVE =
  /^(?:(?:py|js):)?(auto)?(function|class|exception|method|classmethod|staticmethod|attribute|property|data|decorator)$/;

function read(text: string, form: Reference['form'], line: number): Reference[] {
  const written = text.length > MAX_LENGTH ? '' : text.trim().replace(/\s+/g, ' ');
  const flag = FLAG.exec(written)?.[1];
  if (flag) return [{ name: flag, form, line }];
  const [, before, name, call] = NAME.exec(written) ?? [];
  if (!name) return [];
  return [{ name: name.replace(/#|\.prototype\./g, '.'), form, line, ...((before || call) && { isCalled: true }) }];
}

export function referenceReader(): ReferenceReader {
  let module: string | undefined;
  const placed = (references: Reference[], kind: string): Reference[] =>
    references.map((reference) => ({
      ...reference,
      ...(module && { module }),
      ...(/meth|attr|property/.test(kind) && { isMember: true }),
    }));
  return {
    code: (text, line) => read(text, 'code', line),
    role(role, text, line) {
      const kind = ROLE.exec(role.toLowerCase())?.[1];
      const target = (/<([^<>]*)>$/.exec(text.trim())?.[1] ?? text).trim().replace(/^~/, '');
      return kind ? placed(read(kind === 'option' ? target.replace(/^\w\S* /, '') : target, 'role', line), kind) : [];
    },
    directive(written, argument, line) {
      const name = written.toLowerCase();
      if (/^(py:)?(current|auto)?module$/.test(name)) module = /^(?!None$)[\w.]{1,300}$/.exec(argument.trim())?.[0];
      const [, auto, kind] = DIRECTIVE.exec(name) ?? [];
      const target = argument.slice(0, MAX_LENGTH).replace(/\(.*/, '()');
      return kind ? placed(read(target, auto ? 'generated' : 'role', line), kind) : [];
    },
  };
}

/** Each once, at its first line. */
export function distinct(references: readonly Reference[]): Reference[] {
  const keyed = references.map((each) => [JSON.stringify({ ...each, line: 0 }), each] as const);
  const first = new Map(keyed.toReversed());
  return keyed.flatMap(([key, each]) => (first.get(key) === each ? [each] : []));
}
