import { writeFileSync } from 'node:fs';
import { EXPECTED_TO_FAIL } from '../../../lib/runners/bun/marks.ts';

// Loaded into `bun test`, whose report does not tell a `test.failing` from a test that passed.

type Register = ((...args: unknown[]) => unknown) & Record<string, unknown>;

const { TROTH_BUN_STARTED: started, TROTH_BUN_CI: ci } = process.env;
if (started) writeFileSync(started, '');
// Bun reads CI from the environment that it started with. Tests see the variable as it was.
if (ci) process.env.CI = ci;
else delete process.env.CI;

const isRegister = (value: unknown): value is Register => typeof value === 'function';
const CHAINS = ['concurrent', 'serial', 'sequential', 'only'];
const CALLS = ['if', 'runIf', 'skipIf', 'todoIf', 'concurrentIf', 'serialIf', 'each', 'for', 'failingIf', 'extend'];

/** The same function, which marks the title of each test. */
function marking(register: Register): Register {
  return new Proxy(register, {
    apply: (_target, _this, [title, ...rest]) =>
      register(typeof title === 'string' ? title + EXPECTED_TO_FAIL : title, ...rest),
    get(_target, name: string) {
      const value = register[name];
      if (!isRegister(value)) return value;
      if (CALLS.includes(name)) return (...args: unknown[]) => marking(value.apply(register, args) as Register);
      return CHAINS.includes(name) ? marking(value) : value;
    },
  });
}

const watched = new WeakSet<Register>();

/** Bun's own properties cannot be replaced, but they are inherited, and so can be shadowed. */
function watch(register: Register): Register {
  if (watched.has(register) || !Object.isExtensible(register)) return register;
  watched.add(register);
  const inherited = Object.getPrototypeOf(register);
  const shadow = (name: string, wrap: (value: Register) => unknown): void => {
    if (name in inherited && !Object.hasOwn(register, name))
      Reflect.defineProperty(register, name, { get: () => wrap(Reflect.get(inherited, name, register)) });
  };
  for (const name of ['failing', 'fails']) shadow(name, marking);
  for (const name of CHAINS) shadow(name, watch);
  for (const name of CALLS)
    shadow(name, (method) => (...args: unknown[]) => {
      const next = method.apply(register, args) as Register;
      return name === 'failingIf' && args[0] ? marking(next) : watch(next);
    });
  return register;
}

const bunTest = 'bun:test';
const { test, it } = require(bunTest);
for (const register of [test, it]) watch(register);
