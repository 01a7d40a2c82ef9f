/** A failure that troth expects: bad usage, bad input or a broken environment. It exits 2, with no stack trace. */
export class TrothError extends Error {
  /** What the user can run or change next. */
  readonly fix: string | undefined;

  constructor(message: string, fix?: string) {
    super(message);
    this.name = 'TrothError';
    this.fix = fix;
  }
}

/** The `ENOENT`-style code of an operating system error. */
export function errorCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | undefined)?.code;
  return typeof code === 'string' && /^E[A-Z0-9]+$/.test(code) ? code : undefined;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
