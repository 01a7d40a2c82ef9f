const EXCEPTION = /^(?:E\s+)?((?:[\w.]*(?:Error|Exception)(?: \[\w+\])?: |Cannot find module |panic: ).*)/;

/** The line that says what went wrong. A file that does not load gives a place or a traceback first. */
export function causeIn(message: string): string {
  const lines = message.split('\n').flatMap((line) => line.trim() || []);
  const [first = ''] = lines;
  const thrown = lines.flatMap((line) => EXCEPTION.exec(line)?.[1] ?? []);
  const isPreamble =
    /:\d+$|●|Traceback|^(Exception during|ImportError while)|Failed to import|\.py:\d+|^(the test file|the test process) failed/.test(
      first,
    );
  if (!isPreamble && EXCEPTION.test(first)) return first;
  // Python prints the exception that ended it last.
  const cause = /\.py\b/.test(message) ? thrown.at(-1) : thrown[0];
  if (cause === undefined || first.includes(cause)) return first;
  return isPreamble ? cause : `${first} (${cause})`;
}
