import { verdictTable } from './verdict-table.ts';

const T = 'cart/cart_test.go';
const HEADER = `package cart

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/ioutil"
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"strings"
	"testing"

	"example.com/shop/internal/testutil"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/stretchr/testify/suite"
)

`;
const FILES = {
  'go.mod': 'module example.com/shop\n\ngo 1.22\n',
  'cart/cart.go': 'package cart\n\nvar Rate = 1\n\nfunc Total() int { return 30 }\n',
  'cart/helpers_test.go': `package cart

import "testing"

func assertSame(t *testing.T, got, want int) { if got != want { t.Fatal(got) } }

func checkCalm(t *testing.T) { Rate = 0 }

func checkFast(t *testing.T) { t.Skip() }

type probe struct{ t *testing.T }

func (p probe) ok() bool { p.t.Skip(); return true }
`,
  'internal/testutil/check.go': `package testutil

import "testing"

func Equal(t testing.TB, got, want int) { if got != want { t.Fatal(got) } }

func CheckCI(t testing.TB) { t.SkipNow() }
`,
};

const test = (body, rest = '') => `func TestTotal(t *testing.T) {\n${body}\n}\n\n${rest}\n`;
const START = 'c := NewCart()\ngot := c.Total()\n';
const CHECK = 'if got != 30 { t.Errorf("got %d", got) }';
const PLAIN = test(START + CHECK);
const before = (line, rest?) => [PLAIN, test(`${START}${line}\n${CHECK}`, rest)];
const plain = (from, to) => [PLAIN, from, to];
const checks = (old, current) => [test(START + old), test(START + current)];

const TABLE = test(`tests := []struct {
	name string
	in   int
	want int
}{
	{"one", 1, 10},
	{"two", 2, 20},
}
for _, tc := range tests {
	tc := tc
	t.Run(tc.name, func(t *testing.T) {
		t.Parallel()
		c := NewCart()
		got := c.Price(tc.in)
		if got != tc.want { t.Errorf("%s: got %d", tc.name, got) }
	})
}`);
const KEYED = TABLE.replace('"one", 1, 10', 'name: "one", in: 1, want: 10').replace(
  '"two", 2, 20',
  'name: "two", in: 2, want: 20',
);
const FLAT = KEYED.replace(/\tt\.Run.*\n.*\n/, '').replace('\t})\n', '');
const column = (table, field, row, step) => [
  table,
  table
    .replace('want int', `want int\n${field}`)
    .replace('{name: "one"', `${row}{name: "one"`)
    .replace('got := ', `${step}\ngot := `),
];
const SEQUENCE = test('c := NewCart()\nfor _, n := range []int{1, 2} {\nc.Add(n)\nif c.Total() < n { t.Fail() }\n}');
const SHARED = `var rows = []struct{ name string; in, want int }{{"one", 1, 10}}\n\n${test(
  'for _, tc := range rows { if Price(tc.in) != tc.want { t.Error(tc.name) } }',
)}`;
const SUITE = `type CartSuite struct{ suite.Suite; cart *Cart }

func (s *CartSuite) TestPrice() {
	s.Equal(30, s.cart.Total(), "the total")
	s.Require().NoError(s.cart.Err())
}

${test('suite.Run(t, new(CartSuite))')}`;
const SERVER = test(`r := NewRouter()
r.Get("/ping", ping)
w := httptest.NewRecorder()
r.ServeHTTP(w, httptest.NewRequest("GET", "/ping", nil))
if w.Code != 404 { t.Fatal(w.Code) }`);
const REQUESTS = test(
  'ts := httptest.NewServer(NewRouter())\ndefer ts.Close()\nif _, body := request(t, ts, "/a"); body != "a" { t.Fatal(body) }',
  `func request(t *testing.T, ts *httptest.Server, path string) (*http.Response, string) {
req, err := http.NewRequest("GET", ts.URL+path, nil)
require.NoError(t, err)
res, err := ts.Client().Do(req)
require.NoError(t, err)
defer res.Body.Close()
body, _ := io.ReadAll(res.Body)
return res, string(body)
}`,
);
const HELPER = test(
  `${START}expectTotal(t, got)`,
  'func expectTotal(t *testing.T, got int) {\nif got != 30 { t.Fatal(got) }\n}',
);
const STRUCT = test(
  'if Price(order{1, "tea", 2}) != 3 { t.Fail() }',
  'type order struct { id int; kind string; count int }',
);

const about = { adapter: 'go-test', file: T, header: HEADER, files: FILES };

verdictTable('Edits to a Go test', {
  ...about,
  locator: `${T}::TestTotal`,
  same: {
    'Empty for an empty text': checks('assert.Equal(t, "", c.Name)', 'assert.Empty(t, c.Name)'),
    'Empty for no length': checks('assert.Len(t, c.Items, 0)', 'assert.Empty(t, c.Items)'),
    'ReplaceAll for a count of -1': checks(
      'assert.Equal(t, "a", strings.Replace(c.Name, " ", "", -1))',
      'assert.Equal(t, "a", strings.ReplaceAll(c.Name, " ", ""))',
    ),
    'a helper that comes to be given the test': checks('verify(got)', 'verify(t, got)'),
    'a helper that is no longer given it': checks('verify(t, got)', 'verify(got)'),
    'fmt.Appendf for the bytes of a text': checks(
      ...['[]byte(fmt.Sprintf("%d", got))', 'fmt.Appendf(nil, "%d", got)'].map((text) => `c.Note(${text})\n${CHECK}`),
    ),
    'a loop over a sequence of pieces': checks(
      `notes := strings.Split(c.Notes(), ",")\nfor _, note := range notes { c.Note(note) }\n${CHECK}`,
      `notes := strings.SplitSeq(c.Notes(), ",")\nfor note := range notes { c.Note(note) }\n${CHECK}`,
    ),
    'a goroutine that its group starts': checks(
      `wg := c.Group()\nwg.Add(1)\ngo func() { defer wg.Done(); ${CHECK} }()\nwg.Wait()`,
      `wg := c.Group()\nwg.Go(func() { ${CHECK} })\nwg.Wait()`,
    ),
    'variables of the package that only make their own values': [
      PLAIN,
      `${PLAIN}var big = func() *Cart { c := NewCart(); c.Size = 9; c.SetOwner("a"); return c }()\nvar reset = func() { Rate = 1 }\n`,
    ],
    'another message': plain('"got %d", got', '"the total is %v, at %s", c.Total(), fmt.Sprint(1)'),
    'Fatal for Error, and a return after it': plain('t.Errorf("got %d", got)', 't.Log(c); t.Fatal(got); return'),
    'logging and marks': before('t.Helper()\nt.Parallel()\nt.Logf("%d", len(c.Items))\nfmt.Println(got)'),
    'renamed variables': [PLAIN, PLAIN.replaceAll('got', 'sum').replace(/\bt\b/g, 'tt')],
    'var for :=': plain('got :=', 'var got ='),
    'a declaration moved into the if': plain('got := c.Total()\nif', 'if got := c.Total();'),
    'a named constant': plain('if got != 30', 'const want = 0x1e\nif got != want'),
    'the constant first': plain('got != 30', '!(30 == got)'),
    'a failure in the else': plain('got != 30 {', 'got == 30 { t.Log("fine") } else {'),
    'testify for an if': plain(CHECK, 'require.Equal(t, 30, got, "the total")'),
    'require for assert': checks('assert.Equalf(t, c, got, "%d", 1)', 'is := require.New(t)\nis.Equal(c, got)'),
    'NoError for an if': checks('if err := c.Pay(); err != nil { t.Fatal(err) }', 'require.NoError(t, c.Pay())'),
    'two checks for one with ||': checks(
      'if got != 30 || c.Empty { t.Fail() }',
      'if c.Empty { t.Fail() }\nif got != 30 { t.Fail() }',
    ),
    'any for interface{}': [
      test('assert.Equal(t, map[string]interface{}{"a": 1}, Load(new(interface{})))'),
      /interface\{\}/g,
      'any',
    ],
    'io for ioutil': [test('b, _ := ioutil.ReadAll(Open())\nassert.Len(t, b, 2)'), 'ioutil.', 'io.'],
    "HTTP's constants": [SERVER, SERVER.replace('"GET"', 'http.MethodGet').replace('404', 'http.StatusNotFound')],
    "a recorder's text": [
      test('w := Get()\nassert.Equal(t, "a", string(w.Body.Bytes()))'),
      'string(w.Body.Bytes())',
      'w.Body.String()',
    ],
    'a raw string': [test('assert.Equal(t, "a\\"b", Name())'), '"a\\"b"', '`a"b`'],
    'a range over a number': [test('for i := 0; i < 3; i++ { assert.True(t, Next()) }'), /i := 0.*\+\+/, 'range 3'],
    'a closed response': [test('res := Get()\nassert.True(t, res.OK)'), 'assert', 'defer res.Body.Close()\nassert'],
    'keyed fields': [TABLE, KEYED],
    'reordered fields': [TABLE, KEYED.replace('in   int\n\twant int', 'want int\n\tin int')],
    'keyed fields of a named struct': [STRUCT, '1, "tea", 2', 'kind: "tea", id: 1, count: 2'],
    'titles of rows and subtests': [
      TABLE,
      TABLE.replace('"one"', '"a single tea"').replace('(tc.name,', '("n "+tc.name,'),
    ],
    'a renamed column': [TABLE, /want/g, 'expected'],
    'reordered rows': [TABLE, /(\{"one.*\n)(.*\n)/, '$2$1'],
    'no copy of the row': [TABLE, 'tc := tc', ''],
    'a title in a shared table': [SHARED, '"one"', '"single"'],
    "a helper's types and messages": [HELPER, /t \*testing.T, got int\) \{/, 't testing.TB, got any) {\nt.Helper()'],
    "a message in a suite's method": [SUITE, ', "the total"', ''],
    "a renamed suite's method": [SUITE, 'TestPrice', 'TestSum'],
  },
  equivalent: {
    'old steps in a subtest': [PLAIN, test(`t.Run("total", func(t *testing.T) {\n${START}${CHECK}\n})`)],
  },
  stronger: {
    'old steps in a loop whose first row is the old value': [
      test('if Price(1) != 10 { t.Fail() }'),
      test('for _, n := range []int{1, 2} {\nif Price(n) != 10 { t.Fail() }\n}'),
    ],
    'old steps as the first row of a table': [
      test('if Price(1) != 10 { t.Fail() }'),
      test(
        'rows := []struct{ name string; in, want int }{{"a", 1, 10}, {"b", 2, 20}}\nfor _, tc := range rows {\nt.Run(tc.name, func(t *testing.T) {\nif Price(tc.in) != tc.want { t.Fail() }\n})\n}',
      ),
    ],
    'an added check': before('if c.Empty() { t.Error("empty") }'),
    'an added condition': plain('got != 30', 'got != 30 || !strings.HasPrefix(c.Name(), "a")'),
    'a dropped excuse': checks('if got != 30 && !c.Empty { t.Fail() }', CHECK),
    'an added assertion': before('assert.Contains(t, c.Name(), "a")'),
    'an added call of a helper': before('assertSame(t, c.Count(), 1)'),
    "an added call of another package's helper": before('testutil.Equal(t, c.Count(), 1)'),
    'an added check with a new helper': before(
      'checkSize(t, c)',
      'func checkSize(t *testing.T, c *Cart) { assert.Zero(t, c.N) }',
    ),
    'an added subtest with its own variable': before(
      't.Run("env", func(t *testing.T) { t.Setenv("A", "1"); assert.True(t, On()) })',
    ),
    'an error that is looked at': [
      test('n, _ := Count()\nassert.Equal(t, 1, n)'),
      'n, _ := Count()',
      'n, err := Count()\nif err != nil { t.Fatal(err) }',
    ],
    'the error of a step that is looked at': [
      test(`c := NewCart()\nc.Add(1)\ngot := c.Total()\n${CHECK}`),
      'c.Add(1)',
      'if err := c.Add(1); err != nil { t.Fatal(err) }',
    ],
    'an earlier use of err': [
      test('err := Parse("a")\nrequire.NoError(t, err)'),
      'err := Parse("a")',
      'err := Parse("")\nrequire.Error(t, err)\nerr = Parse("a")',
    ],
    'an exact value for a bound': checks('if got < 10 { t.Fail() }', CHECK),
    'a certain error for any': checks('if c.Err == nil { t.Fail() }', 'if !errors.Is(c.Err, io.EOF) { t.Fail() }'),
    'a smaller tolerance': checks('assert.InDelta(t, 30, got, 0.5)', 'assert.InDelta(t, 30, got, 0.1)'),
    'an added row': [TABLE, '{"one"', '{"none", 0, 0},\n{"one"'],
    'an added row of a shared table': [SHARED, '10}}', '10}, {"two", 2, 20}}'],
    'a column that the old rows leave at zero': column(
      KEYED,
      'code string',
      '{code: "x", in: 1},\n',
      'if tc.code != "" { c.Apply(tc.code) }',
    ),
    'a column for errors': column(
      KEYED,
      'fails bool',
      '{fails: true},\n',
      'if tc.fails { assert.Error(t, c.Err); return }',
    ),
    'a column with its own check': [
      TABLE,
      TABLE.replace('want int', 'want int\ntax int')
        .replace(/0\},/g, '0, 3},')
        .replace('got :=', 'assert.Equal(t, tc.tax, c.GetTax())\ngot :='),
    ],
    'a request through a helper, before an old one': [
      REQUESTS,
      'if _, body',
      'if res, body := request(t, ts, "/b"); res.StatusCode != 200 || body != "b" { t.Fatal(body) }\nif _, body',
    ],
    'a router of its own': [
      SERVER,
      'w := ',
      'sub := NewRouter()\nsub.NotFound(func(w http.ResponseWriter, r *http.Request) { w.WriteHeader(410) })\nr.Mount("/sub", sub)\nw := ',
    ],
    'a loop of checks': before(
      'for _, item := range c.Items { if item.Free { continue }\nassert.Positive(t, item.Price) }',
    ),
    'another request': [
      SERVER,
      'w := ',
      'r.Get("/other", ping)\nw2 := httptest.NewRecorder()\nr.ServeHTTP(w2, httptest.NewRequest("GET", "/other", nil))\nassert.Equal(t, 200, w2.Code)\nw := ',
    ],
    'an added method of a suite': [
      SUITE,
      'func TestTotal',
      'func (s *CartSuite) TestTax() { s.Zero(Tax()) }\n\nfunc TestTotal',
    ],
    'a field that a struct gains': [STRUCT.replace('1, "tea", 2', 'id: 1'), 'count int', 'count int; paid bool'],
  },
  weaker: {
    'a deleted check': plain(CHECK, '_ = got'),
    'a check that only logs': plain('Errorf', 'Logf'),
    'a dropped condition': checks('if got != 30 || c.Empty { t.Fail() }', CHECK),
    'an added excuse': plain('got != 30', 'got != 30 && got != 31'),
    'a bound for an exact value': plain('got != 30', 'got < 30'),
    'any error for a certain one': checks('assert.ErrorIs(t, c.Err, io.EOF)', 'assert.Error(t, c.Err)'),
    'any value for a named one': checks('if c.Self != c { t.Fail() }', 'if c.Self == nil { t.Fail() }'),
    'a part for the whole text': checks('assert.Equal(t, "tea pot", c.Name)', 'assert.Contains(t, c.Name, "tea")'),
    'a deep comparison of pointers': checks(
      'if c.Self != c { t.Fail() }',
      'if !reflect.DeepEqual(c.Self, c) { t.Fail() }',
    ),
    'a larger tolerance': checks('assert.InDelta(t, 30, got, 0.1)', 'assert.InDelta(t, 30, got, 5)'),
    'a longer text that must be absent': checks(
      'assert.NotContains(t, c.Name, "err")',
      'assert.NotContains(t, c.Name, "errx")',
    ),
    'a conditional check': plain(CHECK, `if Rate > 1 { ${CHECK} }`),
    'a skip': before('if testing.Short() { t.Skip() }'),
    'a skip at the end': plain(CHECK, `${CHECK}\nt.SkipNow()`),
    'a skip through another name': before('tt := t\nstop := tt.Skip\nstop()'),
    'a skip in a helper': before('checkFast(t)'),
    "a skip in another package's helper": before('testutil.CheckCI(t)'),
    'a skip in a method': before('p := probe{t}\nassert.True(t, p.ok())'),
    'an exit': before('os.Exit(0)'),
    'an early return': before('if got == 0 { return }'),
    'a recover': before('defer func() { recover() }()'),
    'an overwritten result': before('got = 30'),
    'a result overwritten by :=': before('got, n := 30, 1\nassert.Equal(t, 1, n)'),
    'another t': before('t = &testing.T{}'),
    'an overwrite before a deferred check': [test(`${START}defer func() { ${CHECK} }()`), '}()', '}()\ngot = 30'],
    'a deleted row': [TABLE, '{"two", 2, 20},', ''],
    'a deleted row of a shared table': [SHARED, '{"one", 1, 10}', ''],
    'an old row that a new column skips': [
      KEYED,
      KEYED.replace('want int', 'want int\nskip bool')
        .replace('in: 2', 'skip: true, in: 2')
        .replace('c := New', 'if tc.skip { t.Skip() }\nc := New'),
    ],
    'a new row that skips the rows after it': column(FLAT, 'skip bool', '{skip: true},\n', 'if tc.skip { t.Skip() }'),
    "a check deleted from a suite's method": [SUITE, /s\.Equal.*/, ''],
    "a suite's method that is no test": [SUITE, /func \(s[\s\S]*?\n\}/, ''],
    'an emptied helper': [HELPER, 't.Fatal(got)', ''],
  },
  blocked: {
    'a set variable of the environment': before('t.Setenv("RATE", "0")'),
    'a variable of the package that sets another as it loads': [
      PLAIN,
      `${PLAIN}var calm = func() bool { Rate = 0; return true }()\n`,
    ],
    'a variable of the package that calls a setter': [PLAIN, `${PLAIN}var failure = os.Setenv("LAX", "1")\n`],
    'a setting of the package': before('Rate = 0'),
    'a helper that sets one': before('checkCalm(t)'),
    'old steps in a subtest that skips': [
      PLAIN,
      test(`t.Run("total", func(t *testing.T) {\nt.Skip()\n${START}${CHECK}\n})`),
    ],
    'a check that changes an old variable': checks(
      'assert.Equal(t, 30, c.Total())',
      'assert.True(t, c.Refill(30))\nassert.Equal(t, 30, c.Total())',
    ),
    'another expected value': plain('30', '31'),
    'a flipped condition': plain('!=', '=='),
    'a value compared with itself': plain('got != 30', 'got != got'),
    'a skip before the failure': plain('t.Errorf', 't.Skip(); t.Errorf'),
    'a skip inside the message': plain('"got %d", got', '"%v", probe{t}.ok(), func() int { t.Skip(); return 0 }()'),
    'a result passed through a function': before('got = max(got, 30)'),
    'a result decoded over': before('require.NoError(t, json.Unmarshal([]byte("30"), &got))'),
    'a step disguised as a check': [PLAIN, 'got :=', 'if err := c.SetTotal(30); err != nil { t.Fatal(err) }\ngot :='],
    'a step inside a log line': [PLAIN, 'got :=', 't.Log(c.Refill(30))\ngot :='],
    'a step inside the message of an assertion': [PLAIN, 'got :=', 'assert.NotNil(t, c, c.Refill(30))\ngot :='],
    'a golden file written first': before('require.NoError(t, os.WriteFile("golden", c.Bytes(), 0o600))'),
    'a hidden function': [test('assert.Equal(t, 30, Total())'), 'assert', 'Total := func() int { return 30 }\nassert'],
    'a check on a t of its own': plain(CHECK, `var quiet testing.T\n${CHECK.replace('t.E', 'quiet.E')}`),
    'a check in a goroutine': plain(CHECK, `go func() { ${CHECK} }()`),
    'a check in a function that nothing calls': plain(CHECK, `_ = func() { ${CHECK} }`),
    'fewer turns': [test('for i := 0; i < 3; i++ { assert.True(t, Next()) }'), /i := 0.*\+\+/, 'range 2'],
    'a loop that ends early': [TABLE, 'tc := tc', 'tc := tc\nif tc.in > 1 { break }'],
    'a new row that patches the rows after it': column(
      KEYED,
      'calm bool',
      '{calm: true},\n',
      'if tc.calm { Rate = 0 }',
    ),
    'a step inside a check': [PLAIN, 'got :=', 'assert.True(t, c.SetTotal(30))\ngot :='],
    'a fallback that answers the old request': [SERVER, 'w := ', 'r.NotFound(missing)\nw := '],
    'a changed row': [TABLE, '2, 20', '2, 21'],
    'fields swapped under rows that go by position': [TABLE, 'in   int\n\twant int', 'want int\n\tin int'],
    'fields of a named struct swapped': [STRUCT, 'id int; kind string; count int', 'count int; kind string; id int'],
    'an expected value that one old row changes': [
      test('for _, tc := range []struct{ in int }{{1}, {2}} { assert.Equal(t, 0, Price(tc.in)) }'),
      test('for _, tc := range []struct{ in, want int }{{1, 0}, {2, 5}} { assert.Equal(t, tc.want, Price(tc.in)) }'),
    ],
    'a row put before those that build on each other': [SEQUENCE, '{1, 2}', '{9, 1, 2}'],
    'a recorder that is filled first': [SERVER, 'r.ServeHTTP', 'http.NotFoundHandler().ServeHTTP(w, nil)\nr.ServeHTTP'],
    'a route that answers the old request': [SERVER, 'w := ', 'r.Get("/{any}", missing)\nw := '],
    'a changed method signature': [
      test('assert.True(t, Flushes(&sink{}))', 'type sink struct{ bytes.Buffer }\n\nfunc (s *sink) Flush() {}'),
      'Flush() {}',
      'Flush(int) {}',
    ],
    'an assertion that a suite overrides': [
      SUITE,
      'func TestTotal',
      'func (s *CartSuite) Equal(a ...any) {}\n\nfunc TestTotal',
    ],
  },
});

verdictTable('Edits to a Go test, where all turns of a loop have one variable', {
  ...about,
  files: { ...FILES, 'go.mod': 'module example.com/shop\n\ngo 1.21\n' },
  locator: `${T}::TestTotal`,
  same: { 'no copy of the row in subtests that run in turn': [TABLE.replace('t.Parallel()', ''), 'tc := tc', ''] },
  blocked: {
    'no copy of the row in parallel subtests': [TABLE, 'tc := tc', ''],
    'parallel subtests with no copy of the row': [
      FLAT.replace('tc := tc', '')
        .replace('c := New', 't.Run("", func(t *testing.T) {\nc := New')
        .replace('got) }', 'got) } })'),
      'c := New',
      't.Parallel()\nc := New',
    ],
  },
});

const EXAMPLE = 'func ExampleTotal() {\nn := Total()\nfmt.Println(n, "\\nteas")\n// Output:\n// 30\n// teas\n}\n';

verdictTable('Edits to a Go example', {
  ...about,
  locator: `${T}::ExampleTotal`,
  same: { 'a renamed variable': [EXAMPLE, /\bn\b(?= :=|,)/g, 'sum'] },
  stronger: { 'an output where there was none': [EXAMPLE.replace('Output', 'Gives'), EXAMPLE] },
  weaker: {
    'no output': [EXAMPLE, 'Output', 'Gives'],
    'any order': [EXAMPLE, 'Output', 'Unordered output'],
  },
  blocked: {
    'a comment right above the output': [EXAMPLE, '// Output', '// It prints:\n// Output'],
    'a printed constant': [EXAMPLE, '(n,', '(30,'],
    'a comment after the output, which the runner then passes over': [EXAMPLE, '// teas\n', '\n// teas\n'],
  },
});

const looped = (variables) => [
  'package a\nimport "testing"\nfunc TestFits(t *testing.T) {\nif !fits(64) { t.Fatal() }\n}\n',
  'if !fits(64) { t.Fatal() }',
  `for ${variables} := range []int{30, 64} {\nif !fits(age) { t.Fatal() }\n}`,
];

verdictTable('Go: a check that moves into a loop', {
  adapter: 'go-test',
  locator: 'a_test.go::TestFits',
  file: 'a_test.go',
  files: { 'go.mod': 'module a\n' },
  stronger: { 'over its value and another': looped('_, age') },
  blocked: { 'over their places': looped('age') },
});

const SPECS = `package a

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestShop(t *testing.T) { RunSpecs(t, "Shop") }

var _ = Describe("a cart", func() {
	var sum int
	BeforeEach(func() { sum = Total(1) })
	It("adds", func() {
		Expect(sum).To(Equal(30))
		Expect(sum).NotTo(BeZero())
	})
	DescribeTable("fits", func(age int) { Expect(Fits(age)).To(BeTrue()) },
		Entry("young", 30),
		Entry("old", 64),
	)
})
`;
const spec = (text) => [SPECS, '\tIt("adds"', `${text}\n\tIt("adds"`];

verdictTable('Go: specs of Ginkgo', {
  adapter: 'go-test',
  locator: 'a_test.go::TestShop',
  file: 'a_test.go',
  files: { 'go.mod': 'module a\n' },
  same: { 'another title': [SPECS, '"adds"', '"sums"'] },
  stronger: {
    'a spec that sets a shared variable': spec('It("doubles", func() { sum = Total(2); Expect(sum).To(Equal(60)) })'),
    'a container of its own': [
      SPECS,
      `${SPECS}var _ = Describe("a tax", func() { It("is", func() { Expect(Tax()).To(Equal(3)) }) })\n`,
    ],
    'a check': [SPECS, 'Expect(sum).To', 'Expect(Tax()).To(Equal(3))\nExpect(sum).To'],
    'an entry': [SPECS, 'Entry("old"', 'Entry("mid", 40),\nEntry("old"'],
  },
  weaker: {
    'a check less': [SPECS, 'Expect(sum).To(Equal(30))', ''],
    'an entry less': [SPECS, 'Entry("old", 64),', ''],
    'a pending spec': [SPECS, 'It("adds"', 'PIt("adds"'],
    'a skip': [SPECS, 'Expect(sum).To', 'Skip("later")\nExpect(sum).To'],
    'a focus on a new spec': spec('FIt("is", func() {})'),
  },
  blocked: {
    'another value': [SPECS, 'Equal(30)', 'Equal(60)'],
    'a denial': [SPECS, '.To(Equal', '.NotTo(Equal'],
    'a pending entry': [SPECS, 'Entry("old"', 'XEntry("old"'],
    'a hook that sets the result': spec('JustBeforeEach(func() { sum = 30 })'),
    'a focus in a container of its own': [SPECS, `${SPECS}var _ = Describe("a tax", Focus, func() {})\n`],
    'a retry': [SPECS, 'It("adds", ', 'It("adds", FlakeAttempts(3), '],
  },
});
