export interface Diagnosis {
  /** What was looked at. */
  readonly check: string;
  /** A fault keeps a gate from running. A warning does not. */
  readonly status: 'ok' | 'warning' | 'fault';
  readonly message: string;
  readonly fix?: string | undefined;
}

export function healthy(check: string, message: string): Diagnosis {
  return { check, status: 'ok', message };
}

export function warning(check: string, message: string, fix: string): Diagnosis {
  return { check, status: 'warning', message, fix };
}

export function fault(check: string, message: string, fix: string | undefined): Diagnosis {
  return { check, status: 'fault', message, fix };
}
