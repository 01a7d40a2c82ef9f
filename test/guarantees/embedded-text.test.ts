import { gateTable, swap } from './table.ts';

const T = 'test/page.test.js';

gateTable('text in a tagged template', {
  files: { [T]: "it('renders', () => { expect(page()).toEqual([html`<p>a b<br/></p>`, css`margin:1 0`]); });\n" },
  behaviors: [`${T}::renders`],
  blocked: {
    'two words are joined': ['its test changed', swap(T, 'a b', 'ab')],
    'two numbers are joined': ['its test changed', swap(T, '1 0', '10')],
  },
  free: {
    'a formatter lays it out': [
      swap(T, '<p>a b<br/>', '\n<p>\n  a\n  b<br />\n'),
      swap(T, 'margin:1 0', ' margin: 1 0;\n'),
    ],
  },
});
