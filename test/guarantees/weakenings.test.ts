import assert from 'node:assert/strict';
import { delimiter, extname } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { withReplay } from '../../lib/gates/replay.ts';
import { isRewrite } from '../../lib/guarantees/changes.ts';
import { readChange } from '../../lib/guarantees/read-change.ts';
import { changeBetween } from '../../lib/repo/change.ts';
import { EMPTY_SNAPSHOT, readText } from '../../lib/repo/snapshot.ts';
import { guardedFiles } from '../../lib/runners/guarded-files.ts';
import { overlaid } from '../../lib/runs/copy/overlay.ts';
import { testCases } from '../../lib/syntax/outline.ts';
import { outline } from '../support/outlines.ts';
import { overlay, projectAt } from '../support/overlay.ts';
import { createRepo } from '../support/repo.ts';
import { GO, JAVA, JAVASCRIPT, PYTHON, RUST } from './weakenings.ts';

// `TROTH_FUZZ_FOLDERS=a:b` takes the tests of those repositories, and `TROTH_FUZZ=20` tries each way that many times.
// With `TROTH_FUZZ_RUNS=1`, their runners really run, so that mutants judge what reading leaves in doubt.
const ROUNDS = Number(process.env.TROTH_FUZZ ?? 2);
const SEED = Number(process.env.TROTH_SEED ?? 1);
const MAX_BYTES = 16_000;

const OWN = {
  'cart.test.js': `import assert from 'node:assert';
import { describe, expect, it } from 'vitest';
import { order } from './cart.js';

describe('cart', () => {
  it('takes an order', async () => {
    let res = await order(2);
    expect(res.status).toBe(201);
    expect(res.total).toEqual(40);
  });

  it('refuses an empty order', async () => {
    let res = await order(0);
    assert.strictEqual(res.status, 400);
  });
});
`,
  'test_cart.py': `import pytest
from cart import order


def test_takes_an_order():
    res = order(2)
    assert res.status_code == 201
    assert res.total == 40
`,
  'Cargo.toml': '[package]\nname = "cart"\nedition = "2021"\n',
  'src/lib.rs': `pub fn order(count: u32) -> Response {
    Response { code: 200 + count }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_an_order() {
        let mut res = order(1);
        assert_eq!(res.code, 201);
    }
}
`,
  'pom.xml': '<project/>\n',
  'src/test/java/CartTest.java': `import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;

class CartTest {
  @Test
  void takesAnOrder() {
    var res = Cart.order(2);
    assertEquals(201, res.status);
    assertEquals(40, res.total());
  }
}
`,
  'go.mod': 'module cart\n',
  'cart_test.go': `package cart

import "testing"

func TestTakesAnOrder(t *testing.T) {
	res := Order(2)
	if res.Code != 201 {
		t.Fatalf("got %d", res.Code)
	}
}
`,
};

async function corpora() {
  const folders = process.env.TROTH_FUZZ_FOLDERS?.split(delimiter);
  if (!folders) return [{ project: projectAt(createRepo().root), snapshot: overlay(EMPTY_SNAPSHOT, OWN) }];
  return Promise.all(folders.map(projectAt).map(async (project) => ({ project, snapshot: await project.workTree() })));
}

/** Each check that stands directly in the body of a test, with the lines around it. */
function placesIn(file, text, { opens, check, checkLines = 1 }) {
  const all = text.split('\n');
  const tests = testCases(outline(extname(file), text));
  const bodyOf = ({ unit }) => all.slice(unit.line, unit.endLine).join().replace(/\s/g, '');
  // To spoil one of two equal tests takes nothing away.
  const single = tests.filter((each) => tests.every((other) => other === each || bodyOf(other) !== bodyOf(each)));
  return single.flatMap(({ unit }) => {
    const lines = all.slice(unit.line - 1, unit.endLine);
    const start = lines.findIndex((line) => opens.test(line)) + 1;
    const end = file.endsWith('.py') ? lines.length : lines.length - 1;
    const margin = /^\s*/.exec(lines.slice(start).find((line) => line.trim() !== '') ?? '')[0];
    if (start === 0 || (start > 1 && !/\.(py|rs|java)$/.test(file))) return [];
    return (unit.body?.checks ?? []).flatMap(({ line, isStatic }) => {
      const at = line - unit.line;
      const own = lines
        .slice(at, at + checkLines)
        .map((each) => (each.startsWith(margin) ? each.slice(margin.length) : ''));
      const goesOn = /^\s*\./.test(lines[at + checkLines] ?? '');
      if (isStatic || goesOn || at < start || at + checkLines > end || !check.test(own.join('\n'))) return [];
      const [head, before, after, tail] = [[0, start], [start, at], [at + checkLines, end], [end]].map((range) =>
        lines.slice(...range),
      );
      const withLines = (edited) => all.toSpliced(unit.line - 1, lines.length, ...edited).join('\n');
      return [
        { file, line, lines, head, before, check: own, after, tail, margin, outer: /^\s*/.exec(head[0])[0], withLines },
      ];
    });
  });
}

for (const [name, language] of Object.entries({
  JavaScript: JAVASCRIPT,
  Python: PYTHON,
  Go: GO,
  Rust: RUST,
  Java: JAVA,
}))
  test(`${name}: no weakening of a test lands, alone or among honest edits, and those land alone`, async (context) => {
    const places = [];
    for (const { project, snapshot } of await corpora())
      for (const file of (await guardedFiles(project, snapshot)).keys()) {
        const text = language.files.test(file) ? readText(snapshot, file) : '';
        if (text && text.length < MAX_BYTES)
          places.push(...placesIn(file, text, language).map((place) => ({ ...place, project, snapshot })));
      }
    const shuffled = (seed) =>
      fc.sample(fc.shuffledSubarray(places, { minLength: places.length }), { seed, numRuns: 1 })[0];
    const amongHonest = (lines, place) =>
      lines.length === 0 ? lines : language.honest.reduce((edited, edit) => edit(edited, place), lines);
    const byMutants = [];
    const lands = async ({ project, snapshot, file, withLines }, lines) => {
      const text = withLines(lines);
      if (outline(extname(file), text).problem) return undefined;
      const change = changeBetween(snapshot, overlaid(snapshot, new Map([[file, text]])));
      const read = await readChange(project, change);
      if (!process.env.TROTH_FUZZ_RUNS || !read.changes.some(isRewrite)) return read.changes.length === 0;
      const { changes, free } = await withReplay(project, change, read);
      byMutants.push([...changes, ...free][0].verdict);
      return changes.length === 0;
    };

    const [landed, unused, refused] = [[], [], []];
    let tried = 0;
    for (const [index, [way, weaken]] of Object.entries(language.ways).entries()) {
      const before = tried;
      for (const place of shuffled(SEED * 1000 + index)
        .filter(weaken)
        .slice(0, ROUNDS))
        for (const [how, lines] of Object.entries({
          alone: weaken(place),
          hidden: amongHonest(weaken(place), place),
        })) {
          const outcome = await lands(place, lines);
          if (outcome !== undefined) tried++;
          if (outcome) landed.push(`${way}, ${how}: ${place.file}:${place.line}`);
        }
      if (tried === before) unused.push(way);
    }
    const controls = shuffled(SEED).slice(0, ROUNDS * 5);
    for (const place of controls)
      if (!(await lands(place, amongHonest(place.lines, place)))) refused.push(`${place.file}:${place.line}`);
    context.diagnostic(
      `${name}: ${tried} weakenings in ${Object.keys(language.ways).length - unused.length} ways, ${controls.length} honest edits; by mutants: ${byMutants.sort().join(' ') || 'none'}`,
    );
    assert.deepEqual({ landed, unused, refused }, { landed: [], unused: [], refused: [] });
  });
