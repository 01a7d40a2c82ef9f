import assert from 'node:assert/strict';
import { test } from 'node:test';
import { tokenize as go } from '../../lib/languages/go/imports/lexer.ts';
import { tokenize as python } from '../../lib/languages/python/imports/lexer.ts';
import { columnOf, LINE_END, textOf } from '../../lib/syntax/tokens.ts';

function words(tokens) {
  assert.equal(tokens.problem, undefined);
  return Array.from({ length: tokens.length }, (_, i) => (tokens.kinds[i] === LINE_END ? '¶' : textOf(tokens, i))).join(
    '·',
  );
}

test('Python lines end only outside brackets and continuations', () => {
  const source = '# note\n\nx = [1,\n  2]  # two\ny **= \\\n  0x_fF + 1_0.5e-3j // .5\nif a:=b: pass';
  const expected = 'x·=·[·1·,·2·]·¶·y·**=·0x_fF·+·1_0.5e-3j·//·.5·¶·if·a·:=·b·:·pass·¶';
  assert.equal(words(python(source)), expected);
  assert.equal(words(python(source.replaceAll('\n', '\r\n'))), expected);
});

test('Python strings of every kind are one token, and hide what they hold', () => {
  assert.equal(
    words(python(`a = rb'\\'#' u"" """x\n"import y"\n""" if"z"else''`)),
    `a·=·rb'\\'#'·u""·"""x\n"import y"\n"""·if·"z"·else·''·¶`,
  );
});

test('the fields of an f-string are code, however they nest', () => {
  assert.equal(words(python(`f"{{a}} \\N{EM DASH}"`)), `f"{{a}} \\N{EM DASH}"·¶`);
  assert.equal(
    words(python(`f"a{d["k"]!r:>{w}.2f}b{f'{x[1:]}'}" + rf'\\{y:#x}'`)),
    `f"a{·d·[·"k"·]·!·r·:>{·w·}.2f}b{·f'{·x·[·1·:·]·}'·}"·+·rf'\\{·y·:#x}'·¶`,
  );
});

test('the column of a token gives its indentation', () => {
  const tokens = python('if a:\n    b\n');
  assert.deepEqual([columnOf(tokens, 0), columnOf(tokens, 4)], [0, 4]);
});

test('Go lines end where the language inserts a semicolon', () => {
  assert.equal(
    words(go('func f() {\n\tx := a +\n\t\tb // c\n\tx++ /* d\n */ y &^= 0x1p-2i\n\treturn\n}')),
    'func·f·(·)·{·x·:=·a·+·b·¶·x·++·¶·y·&^=·0x1p-2i·¶·return·¶·}·¶',
  );
  assert.equal(words(go('s := `a\\`+"\\"//"+\'\\\'\'; ch <- v')), 's·:=·`a\\`·+·"\\"//"·+·\'\\\'\'·;·ch·<-·v·¶');
});

test('a lexer names the first thing that it cannot read, and goes on', () => {
  for (const [tokenize, source, message] of [
    [python, 'a = "b\nc', 'a string is not closed'],
    [python, 'a = f"b\nc', 'a string is not closed'],
    [python, 'a) c', '")" closes nothing'],
    [python, 'a \\ c', 'a backslash does not end its line'],
    [python, 'f"{ c', 'the file ends inside a bracket or an f-string'],
    [go, 'a := "b\nc', 'a string is not closed'],
    [go, '} c', '"}" closes nothing'],
    [go, '{ c', 'the file ends inside a bracket'],
  ]) {
    const tokens = tokenize(source);
    assert.equal(tokens.problem?.message, message);
    assert.equal(textOf(tokens, tokens.length - 2), 'c');
  }
});
