// One small product and its tests, for each runner that mutants run under.

const FARE_JS = `const BASE = 10;
function fare(age) {
  console.log('pricing', age);
  if (age > 64) return BASE / 2;
  return BASE;
}
function countdown(from) {
  let steps = 0;
  while (from > 0) {
    from--;
    steps++;
  }
  return steps;
}
function unused() {
  return 'never';
}
`;

const cases = (it, equal) => `${it}('halves the fare of seniors', () => {
  ${equal('fare(70)', 5)};
});
${it}('charges adults in full', () => {
  ${equal('fare(30)', 10)};
});
${it}('counts down', () => {
  ${equal('countdown(3)', 3)};
});
${it}('only calls', () => {
  fare(30);
});
${it}('checks a constant', () => {
  fare(30);
  ${equal('1', 1)};
});
${it}('works', () => {});
`;

const byAssert = (actual, expected) => `assert.equal(${actual}, ${expected})`;
const byExpect = (actual, expected) => `expect(${actual}).toBe(${expected})`;
const ASSERT = "import assert from 'node:assert/strict';\n";

const asModule = (script, head, tests, more = {}) => ({
  'package.json': { type: 'module', scripts: { test: script } },
  'src/fare.js': `${FARE_JS}export { fare, countdown, unused };\n`,
  'test/fare.test.js': `${head}import { countdown, fare } from '../src/fare.js';\n${tests}`,
  ...more,
});
const asCommonJs = (script, head, tests) => ({
  'package.json': { scripts: { test: script } },
  'src/fare.js': `${FARE_JS}module.exports = { fare, countdown, unused };\n`,
  'test/fare.test.js': `${head}const { countdown, fare } = require('../src/fare.js');\n${tests}`,
});

const FARE_PY = `BASE = 10
def fare(age):
    print("pricing", age)
    if age > 64:
        return BASE / 2
    return BASE
def countdown(start):
    steps = 0
    while start > 0:
        start -= 1
        steps += 1
    return steps
def unused():
    return "never"
`;
const pythonCases = (self, equal) =>
  [
    ['halves_the_fare_of_seniors', equal('fare(70)', 5)],
    ['charges_adults_in_full', equal('fare(30)', 10)],
    ['counts_down', equal('countdown(3)', 3)],
    ['only_calls', 'fare(30)'],
    ['checks_a_constant', `fare(30); ${equal('1', 1)}`],
    ['works', 'pass'],
  ]
    .map(([name, body]) => `${self && '    '}def test_${name}(${self}):\n${self && '    '}    ${body}\n`)
    .join('');

const goCase = (name, actual, expected) =>
  `func Test${name}(t *testing.T) {\n\tif got := ${actual}; got != ${expected} {\n\t\tt.Errorf("got %v", got)\n\t}\n}\n`;

export const FARES = {
  'node:test': { files: asModule('node --test', `${ASSERT}import { it } from 'node:test';\n`, cases('it', byAssert)) },
  vitest: {
    packages: ['vitest'],
    files: asModule('vitest', "import { expect, it } from 'vitest';\n", cases('it', byExpect)),
  },
  jest: { packages: ['jest'], files: asCommonJs('jest', '', cases('it', byExpect)) },
  'jest 26': { packages: ['jest@old'], files: asCommonJs('jest', '', cases('it', byExpect)) },
  'jasmine 3': { packages: ['jasmine@old'], files: asCommonJs('jasmine test/*.js', '', cases('it', byExpect)) },
  mocha: {
    packages: ['mocha'],
    files: asCommonJs('mocha', "const assert = require('node:assert/strict');\n", cases('it', byAssert)),
  },
  'mocha with ES modules': { packages: ['mocha'], files: asModule('mocha', ASSERT, cases('it', byAssert)) },
  jasmine: { packages: ['jasmine'], files: asCommonJs('jasmine test/*.js', '', cases('it', byExpect)) },
  playwright: {
    packages: ['@playwright/test'],
    files: asModule('playwright test', "import { expect, test } from '@playwright/test';\n", cases('test', byExpect)),
  },
  bun: {
    programs: ['bun'],
    files: asModule('bun test', "import { expect, it } from 'bun:test';\n", cases('it', byExpect)),
  },
  deno: {
    programs: ['deno'],
    files: asModule('deno test', ASSERT, cases('Deno.test', byAssert), {
      'deno.json': { tasks: { test: 'deno test' } },
    }),
  },
  pytest: {
    programs: ['pytest'],
    files: {
      'pyproject.toml': '[tool.pytest.ini_options]\npythonpath = ["."]\n',
      'fare.py': FARE_PY,
      'tests/test_fare.py': `from fare import countdown, fare\n${pythonCases('', (a, b) => `assert ${a} == ${b}`)}`,
    },
  },
  unittest: {
    programs: ['python3'],
    files: {
      'fare.py': FARE_PY,
      'test_fare.py': `import unittest\nfrom fare import countdown, fare\nclass Fares(unittest.TestCase):\n${pythonCases('self', (a, b) => `self.assertEqual(${a}, ${b})`)}`,
    },
  },
  go: {
    programs: ['go'],
    files: {
      'go.mod': 'module example.test/fare\n\ngo 1.12\n',
      'fare.go': `package fare

import "log"

const base = 10

func Fare(age int) int {
	log.Println("pricing", age)
	if age > 64 {
		return base / 2
	}
	return base
}

func Countdown(from int) int {
	steps := 0
	for from > 0 {
		from--
		steps++
	}
	return steps
}

func Unused() string {
	return "never"
}
`,
      'fare_test.go': `package fare\n\nimport "testing"\n\n${[
        goCase('HalvesTheFareOfSeniors', 'Fare(70)', 5),
        goCase('ChargesAdultsInFull', 'Fare(30)', 10),
        goCase('CountsDown', 'Countdown(3)', 3),
        'func TestOnlyCalls(t *testing.T) { Fare(30) }\n',
        goCase('ChecksAConstant', 'func() int { Fare(30); return 1 }()', 1),
        'func TestWorks(t *testing.T) {}\n',
      ].join('\n')}`,
    },
  },
};
