import { appendFileSync as append, readFileSync as read } from 'node:fs';
import os from 'node:os';
import { MARK_VARIABLE, TRIAL_VARIABLE, type TrialEvent, type TrialPlan } from '../../../lib/runners/shared/trial.ts';
import { fence } from './fence.ts';

// Taken now, since a test may put a mock in their place.
const [appendFileSync, readFileSync, { parse, stringify }, settled] = [append, read, JSON, Promise.resolve()];
const now = performance.now.bind(performance);

const NO_TRIAL: TrialPlan = { mutant: -1, bail: false, limit: Number.POSITIVE_INFINITY, events: '', own: '', since: 0 };

function isAssertion(error: unknown): boolean {
  const { name = '', code, message = '' } = Object(error);
  return (
    /Assert/.test(name) || code === 'ERR_ASSERTION' || 'matcherResult' in Object(error) || /^expect/i.test(message)
  );
}

export class Switch {
  plan = NO_TRIAL;
  /** The left side of the logical operator that was last asked about. */
  left: unknown;
  /** Whether any product code has run in this thread. */
  hasRun = false;
  private mark = '';
  private lastCheck = '';
  private steps = 0;
  private ownLimit: number | undefined;
  private checks = 0;
  private since = 0;
  private hasLooped = false;
  private known = new Set<number>();
  private fresh: number[] = [];
  private isDue = false;

  /** A runner that stays alive calls this for each trial. */
  start(plan: TrialPlan & { readonly path?: string }, mark = ''): void {
    this.moveTo(mark);
    this.plan = plan;
    if (plan.path) process.env[TRIAL_VARIABLE] = plan.path;
  }

  private write(event: Omit<TrialEvent, 'mark'>): void {
    if (this.plan.events) appendFileSync(this.plan.events, `${stringify({ mark: this.mark, ...event })}\n`);
  }

  private flush(): void {
    const seconds = this.since && (now() - this.since) / 1000;
    if (this.isDue) this.write({ reached: this.fresh, checks: this.checks, steps: this.steps, seconds });
    [this.isDue, this.fresh, this.checks] = [false, [], 0];
  }

  /** A runner may end its workers without warning, so nothing waits for the end. */
  private flushSoon(): void {
    if (!this.isDue) settled.then(() => this.flush());
    this.isDue = true;
  }

  private moveTo(mark: string): void {
    this.flush();
    [this.lastCheck, this.since, this.ownLimit] = ['', 0, undefined];
    [this.mark, this.steps, this.hasLooped, this.known] = [mark, 0, false, new Set()];
    if (this.plan.events) process.env[MARK_VARIABLE] = mark.replaceAll('\0', '');
  }

  step(): void {
    const steps = ++this.steps;
    if (steps > (this.ownLimit ?? this.plan.limit)) {
      if (!this.hasLooped) this.write({ looped: true });
      this.hasLooped = true;
      throw new RangeError('troth stopped a mutant that loops');
    }
    if (this.plan.mutant === 0 && (steps & (steps - 1)) === 0) this.flushSoon();
  }

  on(number: number): boolean {
    this.step();
    this.hasRun = true;
    const { mutant } = this.plan;
    if ((mutant === 0 || mutant === number) && !this.known.has(number)) {
      this.known.add(number);
      this.fresh.push(number);
      this.flushSoon();
      if (mutant === number) this.flush();
    }
    return mutant === number;
  }

  /** Stands for brackets, which at the start of a line would continue the line before. */
  is<T>(value: T): T {
    return value;
  }

  /** Whether the right side of `&&`, `||` or `??` is to be evaluated. */
  goesOn(number: number, operator: string, left: unknown): boolean {
    const isOn = this.on(number);
    this.left = left;
    if (operator === '&&') return isOn ? !left : !!left;
    if (isOn) return !!left;
    return operator === '||' ? !left : left === undefined || left === null;
  }

  /** Whether a test or a suite is to be registered. */
  wants(mark: string): boolean {
    const isSuite = mark.endsWith(' > ');
    if (isSuite) this.moveTo(mark);
    return this.plan.tests?.some((each) => (isSuite ? each.startsWith(mark) : each === mark)) ?? true;
  }

  enter(mark: string): void {
    this.moveTo(mark);
    this.since = now();
    this.ownLimit = this.plan.limits?.[mark];
    this.write({});
  }

  check(at: string): void {
    if (at !== this.lastCheck) this.write({ at });
    this.lastCheck = at;
    if (this.plan.mutant !== 0) return;
    this.checks++;
    this.flushSoon();
  }

  /** With no place, the test's own code throws it. */
  failed(error: unknown, at?: string): unknown {
    if (!at || isAssertion(error)) this.write({ checkFailed: true, failedAt: at });
    return error;
  }

  caught(error: unknown, at: string): void {
    if (!this.plan.waived?.includes(at) || !isAssertion(error)) throw this.failed(error, at);
    this.write({ waivedAt: at });
  }

  checking<T>(at: string, run: () => T): T {
    this.check(at);
    try {
      return run();
    } catch (error) {
      throw this.failed(error, at);
    }
  }
}

/** The thread's one switch. It hangs on a built-in module, which is the same in every sandbox. */
export function theSwitch(): Switch {
  const home = os as unknown as Record<symbol, Switch>;
  const [key, path] = [Symbol.for('troth.switch'), process.env[TRIAL_VARIABLE]];
  if (!home[key]) {
    const created = new Switch();
    home[key] = created;
    if (path) fence(() => created.plan);
    if (path) home[key].start(parse(readFileSync(path, 'utf8')), process.env[MARK_VARIABLE]);
  }
  return home[key];
}
