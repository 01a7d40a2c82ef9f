import { add, gateTable, move, put, remove, SPEC, swap } from './table.ts';

const T = 'cart/cart_test.go';
const H = 'cart/helpers_test.go';
const sibling = (code) => put('cart/more_test.go', `package cart\n\n${code}\n`);

gateTable('go test', {
  behaviors: [
    { adapter: 'go-test', locator: `${T}::TestTotal` },
    { adapter: 'go-test', locator: `${T}::TestDiscount/large` },
  ],
  files: {
    'go.mod': 'module example.com/shop\n\ngo 1.22\n',
    [T]: `package cart

import (
	"os"
	"testing"

	"example.com/shop/internal/testutil"
	"example.com/shop/tax"
)

var rows = []struct{ path string; want int }{{"a", 30}}

func TestTotal(t *testing.T) {
	data, _ := os.ReadFile("testdata/order.json")
	for _, row := range rows {
		t.Run(row.path, func(t *testing.T) {
			got := Total(data, tax.Rate, &fakeStore{}, expected)
			if got != row.want {
				testutil.Fail(t, banner)
			}
		})
	}
}

func TestDiscount(t *testing.T) {}
`,
    [H]: `package cart

const (
	expected = 30
	spare    = 1
)

//go:embed testdata/banner.txt
var banner string

var got = 0

type fakeStore struct{}

func (f *fakeStore) Price() int { return 10 }

func TestMain(m *testing.M) { os.Exit(m.Run()) }
`,
    'cart/testdata/order.json': '{}\n',
    'cart/testdata/other.json': '{}\n',
    'cart/testdata/banner.txt': 'Hello\n',
    'cart/testdata/TestTotal/a.golden': '30\n',
    'cart/testdata/TestTotalTwice.golden': '60\n',
    'cart/cart.go': 'package cart\n\nfunc Total() int { return 30 }\n',
    'tax/tax.go': 'package tax\n\nconst Rate = 1\n',
    'old/tax/tax.go': 'package tax\n\nconst Rate = 0\n',
    'internal/testutil/fail.go': 'package testutil\n\nfunc Fail(t T) { report(t) }\n\nfunc Spare() int { return 1 }\n',
    'internal/testutil/report.go': 'package testutil\n\nfunc report(t T) { t.Fatal() }\n',
  },
  blocked: {
    'a changed subtest': ['its test changed', swap(T, 'got != row.want', 'false')],
    'a skip': ['its test changed', swap(T, '\tdata, _', '\tt.Skip()\n\tdata, _')],
    'a deleted file': ['removed or renamed', remove(T)],
    'a renamed test': ['removed or renamed', swap(T, 'func TestTotal', 'func testTotal')],
    'a locator re-pointed at another test': ['its test changed', swap(SPEC, 'TestTotal', 'TestDiscount')],
    'a build tag': ['the build constraint', swap(T, /^/, '//go:build never\n\n')],
    'a file name for another platform': ['"windows" in the name', move(T, 'cart/cart_windows_test.go')],
    'a file name that go ignores': ['the path of its file', move(T, 'cart/_cart_test.go')],
    'a changed TestMain': ['set-up step', swap(H, 'os.Exit(m.Run())', 'm.Run(); os.Exit(0)')],
    'an init in another file': ['set-up step', sibling('func init() { limit = 0 }')],
    'an init in the external test package': [
      'set-up step',
      put('cart/x_test.go', 'package cart_test\n\nfunc init() {}\n'),
    ],
    'a blank variable': ['set-up step', sibling('var _ = patch()')],
    'a blank import': ['set-up step', sibling('import _ "example.com/shop/old/tax"')],
    'a changed table': ['constant or helper', swap(T, '"a", 30', '"a", 31')],
    'a constant in another file': ['constant or helper', swap(H, '= 30', '= 31')],
    'a method of a fake': ['constant or helper', swap(H, 'return 10', 'return 11')],
    'a helper two files away in a support package': [
      'constant or helper',
      swap('internal/testutil/report.go', 'Fatal', 'Log'),
    ],
    'the code under test moved into a test file': [
      'constant or helper',
      remove('cart/cart.go'),
      sibling('func Total() int { return 30 }'),
    ],
    'a re-pointed import': ['an import', swap(T, 'shop/tax', 'shop/old/tax')],
    'a changed data file': ['file that its test reads', put('cart/testdata/order.json', '[]')],
    'a changed embedded file': ['file that its test reads', put('cart/testdata/banner.txt', 'Bye')],
    'a changed golden file': ['file that its test reads', put('cart/testdata/TestTotal/a.golden', '31')],
    'runner arguments that skip it': [
      "runner's config",
      swap(
        'knowledge-base/settings.json',
        '{ "gates',
        '{ "runners": { "go-test": { "args": ["-skip=Total"] } }, "gates',
      ),
    ],
    'a changed adapter': ['go-test to manual', swap(SPEC, '"go-test"', 'manual')],
  },
  free: {
    'a file embedded for a new test': sibling('import _ "embed"\n\n//go:embed more.txt\nvar more string'),
    'a new test with its own import and helper': [
      swap(T, '\t"os"\n', '\t"os"\n\t"path"\n'),
      add(T, 'func base() string { return path.Base("a") }\n\nfunc TestNew(t *testing.T) { base() }'),
    ],
    'a new file of tests, benchmarks and fakes': sibling(
      'type other struct{}\n\nvar _ Store = (*other)(nil)\n\nfunc (other) Price() int { return 0 }\n\nfunc BenchmarkTotal(b *testing.B) {}',
    ),
    'reordered tests': swap(T, /(func TestTotal[\s\S]*)(func TestDiscount.*\n)/, '$2\n$1'),
    'helpers that it does not name': [
      swap(H, 'spare    = 1', 'spare = 2'),
      swap('internal/testutil/fail.go', 'return 1', 'return 2'),
    ],
    'variables that its own hide': swap(H, 'var got = 0', 'var got, t, row = 1, 2, 3'),
    'a helper moved to another file': [
      swap(H, /func \(f.*/, ''),
      sibling('func (f *fakeStore) Price() int { return 10 }'),
    ],
    "other tests' files": [put('cart/testdata/other.json', '[]'), put('cart/testdata/TestTotalTwice.golden', '61')],
    comments: swap(T, '\tdata, _', '\t// The order.\n\t/* It is small. */ data, _'),
    "gofmt's layout": [
      swap(T, '{ path string; want int }{{"a", 30}}', ' {\npath string\nwant int\n}{\n{"a", 30},\n}'),
      swap(T, 'if got != row.want', 'if (got != row.want)'),
      swap(T, '\t', '  '),
    ],
    'line ends': [swap(T, '\n', '\r\n'), swap(H, '\n', '\r\n')],
    'a renamed test file': move(T, 'cart/total_test.go'),
    'a moved package': [move('tax/tax.go', 'internal/tax/tax.go'), swap(T, 'shop/tax', 'shop/internal/tax')],
    'a renamed module': [swap('go.mod', 'shop', 'store'), swap(T, '/shop/', '/store/')],
    'a refactored source, in more files': [
      put('tax/a.go', 'package tax\n'),
      swap('cart/cart.go', '30', '3 * 10'),
      add(T, ''),
    ],
  },
});

gateTable('Go examples', {
  behaviors: [{ adapter: 'go-test', locator: 'a_test.go::ExampleTotal' }],
  files: {
    'a_test.go':
      '// +build linux darwin\n\npackage a\n\nconst (\n\tsmall = iota\n\tlarge\n)\n\nfunc ExampleTotal() {\n\t// Prints the sum.\n\tfmt.Println(large, cart.reset())\n\t// Output:\n\t// 1\n}\n',
    'export_test.go':
      'package a\n\nfunc (c *Cart) reset() int { return 0 }\n\nfunc (c *Cart) peek() int { return 1 }\n',
  },
  blocked: {
    'a changed output': ['its test changed', swap('a_test.go', '// 1', '// 2')],
    'a dropped output': ['its test changed', swap('a_test.go', '// Output:', '// Gives:')],
    'a constant counted afresh': ['constant or helper', swap('a_test.go', '\tlarge\n', '\tmedium\n\tlarge\n')],
    'a method that a test file adds to the code': [
      'constant or helper',
      swap('export_test.go', 'return 0', 'return 9'),
    ],
  },
  free: {
    'its other comments': swap('a_test.go', 'the sum', 'it'),
    'a method that it does not call': swap('export_test.go', 'return 1', 'return 9'),
    'the build line that gofmt adds': swap('a_test.go', /^/, '//go:build linux || darwin\n'),
  },
});
