const ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f', v: '\v', 0: '\0' };

/** What a string literal or a template without substitutions stands for. */
export function stringValue(literal: string): string {
  const raw = literal.slice(1, -1);
  if (!raw.includes('\\')) return raw;
  return raw.replace(
    /\\(?:u\{(10[\da-f]{4}|[\da-f]{1,5})\}|u([\da-f]{4})|x([\da-f]{2})|(\r\n?|\n)|(.))/gis,
    (_, long, short, byte, lineEnd, other) => {
      const code = long ?? short ?? byte;
      return code ? String.fromCodePoint(Number.parseInt(code, 16)) : lineEnd ? '' : (ESCAPES[other] ?? other);
    },
  );
}
