import { verdictTable } from './verdict-table.ts';

const FILE = 'src/test/java/shop/CartTest.java';
const FILES = {
  'pom.xml': '<project><artifactId>shop</artifactId></project>\n',
  'src/main/java/shop/Cart.java': 'package shop;\npublic class Cart { public static int rate() { return 1; } }\n',
  'src/test/java/shop/Lax.java': 'package shop;\nclass Lax { static void assertEquals(int a, int b) {} }\n',
  'src/test/java/shop/Checks.java': `package shop;
import static org.junit.Assert.*;
class Checks {
  static void isSound(Cart cart) { assertTrue(cart.isOpen()); }
  static boolean mend(Cart cart) { cart.total = 30; return true; }
}
`,
};
const FOUR = 'import static org.junit.Assert.*;\nimport static org.junit.Assume.*;\nimport org.junit.*;\n';
const FIVE = `import static org.junit.jupiter.api.Assertions.*;
import static org.junit.jupiter.api.Assumptions.*;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;
import static org.mockito.Mockito.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.provider.*;
`;
const ASSERTJ = 'import static org.assertj.core.api.Assertions.*;\nimport org.junit.jupiter.api.*;\n';
const HAMCREST =
  'import static org.hamcrest.MatcherAssert.assertThat;\nimport static org.hamcrest.Matchers.*;\nimport org.junit.*;\n';

const holding = (members, imports = FIVE) => `${imports}public class CartTest {\n${members}\n}\n`;
const doing =
  (imports) =>
  (body, mark = '@Test') =>
    holding(`${mark} public void adds() {\nCart cart = new Cart();\n${body}\n}`, imports);
const [four, five, assertj, hamcrest] = [FOUR, FIVE, ASSERTJ, HAMCREST].map(doing);
const EQUAL = 'assertEquals(30, cart.total());';
const PLAIN = five(EQUAL);
const THROWS = five('assertThrows(IllegalStateException.class, () -> cart.pay());');
const TRIED = four(
  'try { cart.pay(); fail("no error"); } catch (IllegalStateException e) { assertEquals("empty", e.getMessage()); }',
);
const rows = (source, more = '') =>
  holding(`@ParameterizedTest ${source} void adds(int n) { assertTrue(Cart.takes(n)); }\n${more}`);
const VALUES = rows('@ValueSource(ints = {1, 2})');
const SUPPLIED = rows(
  '@MethodSource("sizes")',
  'static Stream<Arguments> sizes() { return Stream.of(Arguments.of(1), Arguments.of(2)); }',
);
const GATHERED = SUPPLIED.replace(
  /return .*;/,
  'var all = new ArrayList<>(); var maker = Cart.maker(); all.add(Arguments.of(maker.get())); return all.stream();',
);
const PARAMETERIZED = `${FOUR}@RunWith(Parameterized.class) public class CartTest {
@Parameters public static Collection<Object[]> all() { return Arrays.asList(new Object[][] {{1, 10}, {2, 20}}); }
@Parameter(0) public int count; @Parameter(1) public int total;
@Test public void adds() { assertEquals(total, Cart.of(count).total()); } }`;
const DYNAMIC = holding(`@TestFactory Stream<DynamicTest> adds() { return Stream.of(
dynamicTest("one", () -> assertEquals(1, Cart.rate())), dynamicTest("two", () -> assertEquals(2, Cart.tax()))); }`);
const HOOKED = holding(`Cart cart; Cart other;
@BeforeEach void start() { cart = new Cart(); cart.add(3); }
@AfterEach void end() { assertTrue(cart.isOpen()); }
@Test void adds() { ${EQUAL} }`);
const OLD_HOOKED = holding(
  `Cart cart;
@Before public void start() { cart = new Cart(); cart.add(3); }
@After public void end() { assertTrue(cart.isOpen()); }
@Test public void adds() { ${EQUAL} }`,
  FOUR,
);
const FAKED = holding(`static class Fake implements Prices { public int of(int id) { return 10; } }
@Test void adds() { assertEquals(30, new Cart(new Fake()).total()); }`);
const HELPED = holding(
  'void check(Cart cart) { assertEquals(30, cart.total()); }\n@Test void adds() { check(new Cart()); }',
);
const LOOP = five('for (int n : new int[] {1, 2}) assertTrue(cart.takes(n));');

verdictTable('reading Java', {
  adapter: 'maven',
  locator: `${FILE}::adds`,
  file: FILE,
  header: 'package shop;\nimport java.util.*;\n',
  files: FILES,
  same: {
    'a message, last in JUnit 5': [PLAIN, 'total())', 'total(), "the total")'],
    'a message that a function gives': [PLAIN, 'total())', 'total(), () -> "of " + cart)'],
    'a message, first in JUnit 4': [four(EQUAL), '(30', '("of " + cart.getName(), 30'],
    'a message before two texts': [four('assertEquals("a", cart.name());'), '("a"', '("why", "a"'],
    'a local name': [PLAIN, /cart\b/g, 'basket'],
    'var and final': [PLAIN, 'Cart cart', 'final var cart'],
    'a wider type': [
      five('ArrayList<String> all = cart.all(); assertNull(all.get(0));'),
      'ArrayList<String>',
      'List<?>',
    ],
    'a diamond': [five('assertNull(cart.of(new ArrayList<String>()));'), '<String>', '<>'],
    'throws and visibility': [PLAIN, 'public void adds()', 'void adds() throws Exception'],
    'layout and comments': [PLAIN, '(30, ', '( /* in cents */\n 30, // so\n'],
    'a display name': [PLAIN, '@Test', '@Test @DisplayName("It adds")'],
    'a tag that no build reads': [PLAIN, '@Test', '@Test @Tag("slow")'],
    'a qualified check': [PLAIN, 'assertEquals', 'Assertions.assertEquals'],
    'a check spelled in full': [PLAIN, 'assertEquals', 'org.junit.jupiter.api.Assertions.assertEquals'],
    'imports by name': [PLAIN, 'Assertions.*', 'Assertions.assertEquals'],
    'a type imported by name': [
      five('assertNull(cart.of(new ArrayList<>()));'),
      'public class',
      'import java.util.ArrayList;\npublic class',
    ],
    'a static import of the product': [
      five('assertEquals(1, Cart.rate());'),
      doing(`import static shop.Cart.rate;\n${FIVE}`)('assertEquals(1, rate());'),
    ],
    'the same on demand': [
      doing(`import static shop.Cart.rate;\n${FIVE}`)('assertEquals(1, rate());'),
      'Cart.rate;',
      'Cart.*;',
    ],
    'from JUnit 4 to 5': [
      four('assertEquals("why", "a", cart.name());'),
      five('assertEquals("a", cart.name(), "why");'),
    ],
    'a result that nothing reads': [five(`int left = cart.pay(); ${EQUAL}`), 'int left = ', ''],
    'hooks from JUnit 4 to 5': [OLD_HOOKED, HOOKED],
    'to AssertJ': [PLAIN, assertj('assertThat(cart.total()).as("total").isEqualTo(30);')],
    'to Hamcrest': [PLAIN, hamcrest('assertThat("total", cart.total(), is(equalTo(30)));')],
    'a size in AssertJ': [five('assertEquals(2, cart.all().size());'), assertj('assertThat(cart.all()).hasSize(2);')],
    'a list in Hamcrest': [
      five('assertEquals(List.of(1, 2), cart.all());'),
      hamcrest('assertThat(cart.all(), contains(1, 2));'),
    ],
    'a list in AssertJ': [
      five('assertArrayEquals(new int[] {1, 2}, cart.all());'),
      assertj('assertThat(cart.all()).containsExactly(1, 2);'),
    ],
    'a tolerance in AssertJ': [
      four('assertEquals(1.5, cart.rate(), 0.01);'),
      assertj('assertThat(cart.rate()).isCloseTo(1.5, within(0.01));'),
    ],
    'a part of a text': [
      five('assertTrue(cart.name().contains("a"));'),
      hamcrest('assertThat(cart.name(), containsString("a"));'),
    ],
    'equals for assertTrue': [five('assertTrue("a".equals(cart.name()));'), five('assertEquals("a", cart.name());')],
    '== for assertEquals': [five('assertTrue(cart.total() == 30);'), PLAIN],
    'swapped operands': [PLAIN, '30, cart.total()', 'cart.total(), 30'],
    'an if that fails': [five('if (cart.total() != 30) fail("no");'), PLAIN],
    'assertAll around checks': [PLAIN, EQUAL, 'assertAll(() -> assertEquals(30, cart.total()));'],
    'a value put in a variable': [PLAIN, EQUAL, 'int total = cart.total(); assertEquals(30, total);'],
    'a variable taken out': [five('int total = cart.total(); assertEquals(30, total);'), PLAIN],
    'a text in two pieces': [five('assertEquals("ab\\n", cart.name());'), '"ab\\n"', '"a" + "b\\n"'],
    'a text block': [five('assertEquals("a\\nb\\n", cart.name());'), '"a\\nb\\n"', '"""\n  a\n  b\n  """'],
    'valueOf for a constructor': [five('assertNull(cart.of(new Integer(1)));'), 'new Integer', 'Integer.valueOf'],
    'an array for arguments': [
      five('assertNull(cart.of(Arrays.asList(new String[] {"a", "b"})));'),
      /new String\[\] \{(.*?)\}/,
      '$1',
    ],
    'an import on demand for other tests': [
      PLAIN,
      'import static org.mockito',
      'import static shop.Cart.*;\nimport static org.mockito',
    ],
    'a catch that throws again': [
      five(`try { ${EQUAL} } catch (Exception e) { throw new RuntimeException(e); }`),
      PLAIN,
    ],
    'null on the other side': [five(`if (null != cart) cart.add(1); ${EQUAL}`), 'null != cart', 'cart != null'],
    'a cast of what throws': [THROWS, '() -> cart.pay()', '(Executable) cart::pay'],
    'a catch that returns before a fail': [
      five('try { cart.pay(); } catch (IllegalStateException e) { return; } fail();'),
      THROWS,
    ],
    'a line of logging': [PLAIN, 'assertEquals', 'System.out.println(cart); assertEquals'],
    'a catch that only fails': [five(`try { ${EQUAL} } catch (Exception e) { fail(e); }`), PLAIN],
    'expected = as assertThrows': [
      holding('@Test(expected = Error.class) public void adds() { Cart.pay(); }', FOUR),
      holding('@Test void adds() { assertThrows(Error.class, Cart::pay); }'),
    ],
    'try and fail as assertThrows': [
      TRIED,
      five(
        'var error = assertThrows(IllegalStateException.class, cart::pay); assertEquals("empty", error.getMessage());',
      ),
    ],
    'the same in one line': [
      TRIED,
      five('assertEquals("empty", assertThrows(IllegalStateException.class, cart::pay).getMessage());'),
    ],
    'the same in AssertJ': [
      TRIED,
      assertj('assertThatThrownBy(() -> cart.pay()).isInstanceOf(IllegalStateException.class).hasMessage("empty");'),
    ],
    'the same by its type': [THROWS, assertj('assertThatIllegalStateException().isThrownBy(cart::pay);')],
    'blanks in a row': [rows('@CsvSource({"1,2"})'), '1,2', '1, 2'],
    'rows in a text block': [rows('@CsvSource({"1,2", "3,4"})'), '{"1,2", "3,4"}', 'textBlock = """\n1, 2\n3, 4\n"""'],
    'a renamed source of rows': [SUPPLIED, /sizes/g, 'counts'],
    'a renamed hook': [HOOKED, 'start', 'setUp'],
    'a field for other tests': [HOOKED, 'cart.add(3);', 'cart.add(3); other = new Cart();'],
    'a method that a fake gains': [FAKED, 'public int of', 'public int tax() { return 0; } public int of'],
    'an overload of a helper': [HELPED, 'void check', 'void check(Cart cart, List<Cart> more) {}\nvoid check'],
    'a renamed helper': [HELPED, /check/g, 'isFull'],
    'a move into a nested class': [
      holding('@Test void adds() { assertNull(Cart.of()); }'),
      holding('@Nested class Empty { @Test void adds() { assertNull(Cart.of()); } }'),
    ],
    'another test': [PLAIN, '@Test', '@Test void more() { assertNull(new HashMap<>().get(1)); }\n@Test'],
  },
  stronger: {
    'a check at the end': [PLAIN, EQUAL, `${EQUAL} assertFalse(cart.isEmpty());`],
    'a check before': [PLAIN, EQUAL, `assertTrue(cart.isOpen()); ${EQUAL}`],
    'a check of a shared helper before': [PLAIN, EQUAL, `Checks.isSound(cart); ${EQUAL}`],
    'a further link': [assertj('assertThat(cart.name()).startsWith("a");'), '"a")', '"a").endsWith("b")'],
    'a value for not null': [five('assertNotNull(cart.total());'), PLAIN],
    'a smaller tolerance': [five('assertEquals(1.5, cart.rate(), 0.1);'), '0.1', '0.01'],
    'a whole text for a part': [
      five('assertTrue(cart.name().contains("a"));'),
      five('assertEquals("cart", cart.name());'),
    ],
    'a narrower exception': [THROWS.replace('IllegalState', 'Runtime'), THROWS],
    'an exact exception': [THROWS, 'assertThrows', 'assertThrowsExactly'],
    'only the last step may throw': [four('cart.pay();', '@Test(expected = IllegalStateException.class)'), THROWS],
    'a time limit': [PLAIN, '@Test', '@Test @Timeout(5)'],
    'a value': [VALUES, '1, 2', '1, 2, 3'],
    'a source of rows': [VALUES, '@ValueSource', '@NullSource @ValueSource'],
    'a supplied row': [SUPPLIED, 'of(2)', 'of(2), Arguments.of(3)'],
    'a row of Parameterized': [PARAMETERIZED, '{2, 20}', '{2, 20}, {3, 30}'],
    'a row that is gathered': [GATHERED, 'return', 'maker.next(); all.add(Arguments.of(maker.get())); return'],
    'a test that becomes a row': [holding('@Test void adds() { assertTrue(Cart.takes(2)); }'), VALUES],
    'the same among cells': [
      holding('@Test void adds() { assertEquals(20, Cart.of("b")); }'),
      holding(
        '@ParameterizedTest @CsvSource({"a, 10", "b, 20"}) void adds(String name, int sum) { assertEquals(sum, Cart.of(name)); }',
      ),
    ],
    'a dynamic test': [DYNAMIC, 'Stream.of(', 'Stream.of(dynamicTest("new", () -> assertNull(Cart.of())),'],
    'an item of a loop': [LOOP, '1, 2', '1, 2, 3'],
    'a check in a helper': [HELPED, 'total());', 'total()); assertTrue(cart.isOpen());'],
    'no longer disabled': [five(EQUAL, '@Disabled @Test'), PLAIN],
  },
  weaker: {
    'a dropped check': [PLAIN, EQUAL, ''],
    'not null for a value': [PLAIN, EQUAL, 'assertNotNull(cart.total());'],
    'a tolerance': [four('assertEquals(1.5, cart.rate());'), 'rate()', 'rate(), 0.5'],
    'a wider tolerance': [five('assertEquals(1.5, cart.rate(), 0.01);'), '0.01', '0.1'],
    'contains for isEqualTo': [assertj('assertThat(cart.name()).isEqualTo("cart");'), 'isEqualTo', 'contains'],
    'any order': [assertj('assertThat(cart.all()).containsExactly(1, 2);'), 'Exactly', 'ExactlyInAnyOrder'],
    'a bound for a value': [hamcrest('assertThat(cart.total(), is(30));'), 'is(30)', 'greaterThan(0)'],
    'another way to pass': [hamcrest('assertThat(cart.total(), is(30));'), 'is(30)', 'anyOf(is(30), is(60))'],
    'equals for same': [five('assertSame(cart, cart.copy());'), 'Same', 'Equals'],
    'a wider exception': [THROWS, 'IllegalState', ''],
    'a wider expected =': [
      four('cart.pay();', '@Test(expected = IllegalStateException.class)'),
      'IllegalState',
      'Runtime',
    ],
    'more steps that may throw': [
      five('cart.add(1); assertThrows(Error.class, () -> cart.pay());'),
      five('assertThrows(Error.class, () -> { cart.add(1); cart.pay(); });'),
    ],
    'an assertThat with no assertion': [assertj('assertThat(cart.getTotal()).isEqualTo(30);'), '.isEqualTo(30)', ''],
    'an old check among steps that may throw': [
      four(EQUAL),
      four(`${EQUAL} cart.pay();`, '@Test(expected = Error.class)'),
    ],
    'a condition': [PLAIN, EQUAL, `if (cart.isOpen()) { ${EQUAL} }`],
    'a caught failure': [PLAIN, EQUAL, `try { ${EQUAL} } catch (AssertionError e) {}`],
    'an early return': [PLAIN, EQUAL, `if (cart.isOpen()) return; ${EQUAL}`],
    'an assumption': [PLAIN, EQUAL, `assumeTrue(cart.isOpen()); ${EQUAL}`],
    'an exit': [PLAIN, EQUAL, `System.exit(0); ${EQUAL}`],
    '@Disabled': [PLAIN, '@Test', '@Test @Disabled("later")'],
    '@Ignore': [four(EQUAL), '@Test', '@Ignore @Test'],
    'a condition on the machine': [PLAIN, '@Test', '@Test @EnabledOnOs(OS.MAC)'],
    'a stub': [PLAIN, EQUAL, `when(cart.total()).thenReturn(30); ${EQUAL}`],
    'a property': [PLAIN, EQUAL, `System.setProperty("total", "30"); ${EQUAL}`],
    'a helper that mends the result': [PLAIN, EQUAL, `assertTrue(Checks.mend(cart)); ${EQUAL}`],
    'a dropped verify': [five(`${EQUAL} verify(cart).pay();`), 'verify(cart).pay();', ''],
    'a longer time limit': [four(EQUAL, '@Test(timeout = 10)'), '10', '99'],
    'fewer repetitions': [five(EQUAL, '@RepeatedTest(10)'), '10', '2'],
    'a value less': [VALUES, '1, 2', '1'],
    'a supplied row less': [SUPPLIED, ', Arguments.of(2)', ''],
    'a row of Parameterized less': [PARAMETERIZED, ', {2, 20}', ''],
    'a dynamic test less': [DYNAMIC, /, dynamicTest\("two".*\)\)\);/, ');'],
    'an item of a loop less': [LOOP, '1, 2', '1'],
    'a check of a hook': [HOOKED, 'assertTrue(cart.isOpen());', ''],
    'an assumption in a hook': [HOOKED, 'cart.add', 'assumeTrue(false); cart.add'],
    'a check of a helper': [HELPED, 'assertEquals(30, cart.total());', ''],
  },
  blocked: {
    'another value': [PLAIN, '30', '60'],
    'the same text under JUnit 5, where the message is last': [
      four('assertEquals("why", "a", cart.toString());'),
      FOUR,
      FIVE,
    ],
    'a fail that is dropped': [TRIED, 'fail("no error");', ''],
    'a fail that is caught': [THROWS, five('try { cart.pay(); fail(); } catch (Throwable e) {}')],
    'a message that acts': [PLAIN, 'total())', 'total(), "" + cart.fill())'],
    'a step before the check': [PLAIN, EQUAL, `cart.fill(); ${EQUAL}`],
    'a check of another library': [
      PLAIN,
      'import static org.mockito',
      'import static lax.Checks.assertEquals;\nimport static org.mockito',
    ],
    'a method that hides the check': [PLAIN, '@Test', 'void assertEquals(int a, int b) {}\n@Test'],
    'a class that hides the product': [PLAIN, '@Test', 'static class Cart { int total() { return 30; } }\n@Test'],
    'an import that hides it': [PLAIN, 'public class', 'import lax.Cart;\npublic class'],
    'a failure that becomes a skip': [
      PLAIN,
      EQUAL,
      `try { ${EQUAL} } catch (AssertionError e) { throw new TestAbortedException(); }`,
    ],
    'a denial of another type': [five('assertNotEquals(30, cart.sum());'), '30', '30L'],
    'what may be a message or a tolerance': [four(EQUAL), '(30', '(Cart.SUM, 30'],
    'checks from a helper on demand': [four(EQUAL), 'org.junit.Assert.*', 'shop.Checks.*;\nimport static lax.Checks.*'],
    'an overload from a helper on demand': [
      PLAIN,
      'import static org.mockito',
      'import static shop.Lax.*;\nimport static org.mockito',
    ],
    'a field that mocks for all': [PLAIN, '@Test', 'Object prices = mockStatic(Prices.class);\n@Test'],
    'a soft check': [
      assertj('assertThat(cart.total()).isEqualTo(30);'),
      'assertThat',
      'new SoftAssertions().assertThat',
    ],
    'a comparator': [
      assertj('assertThat(cart.total()).isEqualTo(30);'),
      '.isEqualTo',
      '.usingComparator((a, b) -> 0).isEqualTo',
    ],
    'a disabled class': [PLAIN, 'public class', '@Disabled public class'],
    'a new extension': [PLAIN, 'public class', '@ExtendWith(Lenient.class) public class'],
    'a new rule': [four(EQUAL), '@Test', '@Rule public TestRule retry = new Retry();\n@Test'],
    'a new base class': [PLAIN, 'CartTest', 'CartTest extends Lenient'],
    'a new hook': [PLAIN, '@Test', '@BeforeEach void start() { Cart.fix(); }\n@Test'],
    'a hook that is no longer marked': [HOOKED, '@AfterEach', ''],
    'hooks that the new JUnit does not call': [
      OLD_HOOKED,
      'import org.junit.*;',
      'import org.junit.*;\nimport org.junit.jupiter.api.Test;',
    ],
    'another first value of a field': [HOOKED, 'new Cart()', 'new Cart(30)'],
    'a field that is reset': [HOOKED, 'cart.add(3);', 'cart.add(3); cart = new Cart();'],
    'an edited fake': [FAKED, '10', '30'],
    'an equals that a fake gains': [
      FAKED,
      'public int of',
      'public boolean equals(Object other) { return true; } public int of',
    ],
    'an overload that takes the call': [
      HELPED.replace('(Cart cart)', '(Object cart)'),
      'void check',
      'void check(Cart cart) {}\nvoid check',
    ],
    'a changed row': [VALUES, '1, 2', '1, 3'],
    'a test that becomes other rows': [holding('@Test void adds() { assertTrue(Cart.takes(3)); }'), VALUES],
    'gathered rows that are thrown away': [GATHERED, 'return', 'all.clear(); return'],
    'a step before a gathered row': [GATHERED, 'all.add', 'maker.next(); all.add'],
    'a filter on rows': [SUPPLIED, '));', ')).limit(1);'],
  },
});

const CSV = 'size,fits\n1,true\n2,true\n';
const csvTable = (name, source, groups) =>
  verdictTable(name, {
    adapter: 'maven',
    locator: `${FILE}::adds`,
    file: 'src/test/resources/sizes.csv',
    files: { ...FILES, [FILE]: `package shop;\n${source}` },
    ...groups,
  });
csvTable(
  'Edits to the file of a @CsvFileSource',
  rows('@CsvFileSource(resources = "/sizes.csv", numLinesToSkip = 1)'),
  {
    stronger: {
      'a last row': [CSV, `${CSV}3,true\n`],
      'a row between, and CRLF': [CSV, 'size,fits\r\n1,true\r\n7,true\r\n2,true'],
    },
    weaker: { 'a row is gone': [CSV, '2,true\n', ''] },
    blocked: {
      'a changed row': [CSV, '2,', '3,'],
      'a row that is put into a cell': [CSV, '1,true\n', '0,"\n1,true\n"\n'],
      'a new first line': [CSV, `#\n${CSV}`],
    },
  },
);
csvTable('Edits to a file that a Java test reads whole', five('assertTrue(Cart.load("/sizes.csv"));'), {
  blocked: { 'a line is added': [CSV, `${CSV}3,true\n`] },
});

const TESTED = `@Test void adds() { ${EQUAL} }`;
const inHook = (field = 'Cart cart;', first = '') =>
  holding(`${field}\n@BeforeEach void setUp() { ${first} cart = new Cart(3); }\n${TESTED}`);
const inField = (field = 'final Cart cart = new Cart(3);') => holding(`${field}\n${TESTED}`);

verdictTable('Java: a field gets its value in another place', {
  adapter: 'maven',
  locator: `${FILE}::adds`,
  file: FILE,
  header: 'package shop;\n',
  files: FILES,
  same: { 'where it is declared': [inHook(), inField()], 'in the set-up': [inField(), inHook()] },
  blocked: {
    'and another value': [inHook(), inField('Cart cart = new Cart(4);')],
    'and is shared by all tests': [inHook('static Cart cart;'), inField('static Cart cart = new Cart(3);')],
    'and no longer after another step': [
      inHook(undefined, 'Cart.open();'),
      inField('Cart cart = new Cart(3);\n@BeforeEach void setUp() { Cart.open(); }'),
    ],
  },
});
