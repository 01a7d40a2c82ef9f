import { add, gateTable, move, put, remove, SPEC, swap, withCrlf } from './table.ts';

const [MAIN, TESTS] = ['src/main/java/shop', 'src/test/java/shop'];
const [T, BASE, CHECKS] = ['CartTest', 'ShopCase', 'support/Checks'].map((name) => `${TESTS}/${name}.java`);
const CART = `${MAIN}/Cart.java`;
const PRICES = 'src/test/resources/prices.csv';
const HEAD = 'package shop;\nimport static org.junit.jupiter.api.Assertions.*;\nimport org.junit.jupiter.api.*;\n';
const POM = `<project><artifactId>shop</artifactId><build><plugins><plugin>
<artifactId>maven-surefire-plugin</artifactId><configuration><excludedGroups>slow</excludedGroups></configuration>
</plugin></plugins></build></project>`;
const FILES = {
  'pom.xml': POM,
  [CART]: 'package shop;\npublic class Cart {\n  public int total() { return 30; }\n}\n',
  [PRICES]: 'tea,10\n',
  [BASE]: `${HEAD}abstract class ShopCase {
  protected Cart cart;
  @BeforeEach void open() { cart = make(); }
  @AfterEach void close() { assertTrue(cart.isOpen()); }
  abstract Cart make();
  void unused() { cart.drop(); }
  @Test void isEmpty() { assertEquals(0, cart.count()); }
  @Nested class Paid { @Test void isClosed() { assertFalse(cart.pay().isOpen()); } }
}
`,
  [CHECKS]: `package shop.support;
import static org.junit.jupiter.api.Assertions.*;
public class Checks {
  static final int LIMIT = 99;
  public static void isSmall(int sum) { assertTrue(sum < LIMIT); }
  public static void isEven(int sum) { assertEquals(0, sum % 2); }
}
`,
  [T]: `${HEAD}import shop.support.Checks;
class CartTest extends ShopCase {
  Cart make() { return new Cart(); }
  @Test @DisplayName("It adds up") void adds() {
    cart.load(getClass().getResource("/prices.csv"));
    Checks.isSmall(cart.total());
    assertEquals(30, cart.total());
  }
}
`,
};
const behaviorAt = (fragment, adapter = 'maven') => [{ adapter, locator: T + fragment }];
const CHANGED = 'changed';

gateTable('what a Java test stands on', {
  behaviors: behaviorAt('::CartTest > adds'),
  files: FILES,
  blocked: {
    'a weaker hook of its base class': ['hook', swap(BASE, 'assertTrue(cart.isOpen());', '')],
    'a hook that is overridden': [CHANGED, swap(T, 'Cart make', 'void close() {}\nCart make')],
    'another object from a method that the base calls': ['helper', swap(T, 'new Cart()', 'new Cart(30)')],
    'a lost base class': [CHANGED, swap(T, ' extends ShopCase', '')],
    'a disabled base class': [CHANGED, swap(BASE, 'abstract class', '@Disabled abstract class')],
    'a weaker test that its nested class inherits': [CHANGED, swap(BASE, 'assertFalse(cart.pay().isOpen());', '')],
    'a weaker helper in another package': ['helper', swap(CHECKS, 'sum < LIMIT', 'sum <= LIMIT')],
    'a constant of that helper': ['constant', swap(CHECKS, '99', '999')],
    'a static block of that helper': [
      CHANGED,
      swap(CHECKS, 'static final', 'static { shop.Cart.fix(); }\nstatic final'),
    ],
    'an inherited method that hides a check': [
      CHANGED,
      swap(BASE, 'void unused', 'void assertEquals(int a, int b) {}\nvoid unused'),
    ],
    'a test class that hides the product': [
      CHANGED,
      put(`${TESTS}/Cart.java`, 'package shop;\nclass Cart { int total() { return 30; } }'),
    ],
    'an edited resource': ['a file that its test reads', swap(PRICES, '10', '20')],
    'a lost resource': ['a file that its test reads', remove(PRICES)],
    'a private test': ['removed', swap(T, 'void adds', 'private void adds')],
    'an abstract class': ['no longer finds it', swap(T, 'class CartTest', 'abstract class CartTest')],
    'a tag that the build leaves out': ['leaves its test out', swap(T, '@Test', '@Test @Tag("slow")')],
    'a build that asks for another tag': ['leaves its test out', swap('pom.xml', 'excludedGroups', 'groups')],
  },
  free: {
    'line ends and a byte order mark': withCrlf,
    'a helper that it does not call': [swap(CHECKS, 'sum % 2', '0'), swap(BASE, 'cart.drop();', '')],
    'a new helper': swap(CHECKS, 'static final', 'static void isOdd(int sum) {}\nstatic final'),
    'an import on demand': swap(T, 'support.Checks;', 'support.*;'),
    'a static import of its helper': [
      swap(T, 'import shop.support.Checks;', 'import static shop.support.Checks.isSmall;'),
      swap(T, 'Checks.isSmall(', 'isSmall('),
    ],
    'a helper spelled in full': [
      swap(T, 'import shop.support.Checks;', ''),
      swap(T, 'Checks.is', 'shop.support.Checks.is'),
    ],
    'a renamed method of the product': [swap(CART, 'total', 'sum'), swap(T, 'total', 'sum')],
    'a renamed class of the product': [
      move(CART, `${MAIN}/Basket.java`),
      ...[`${MAIN}/Basket.java`, T, BASE].map((path) => swap(path, /\bCart\b/g, 'Basket')),
    ],
    'a class of the product in another package': [
      move(CART, `${MAIN}/cart/Cart.java`),
      swap(`${MAIN}/cart/Cart.java`, 'shop;', 'shop.cart;'),
      ...[T, BASE].map((path) => swap(path, 'shop;', 'shop;\nimport shop.cart.Cart;')),
    ],
    'a renamed base class': [
      move(BASE, `${TESTS}/Contract.java`),
      ...[`${TESTS}/Contract.java`, T].map((path) => swap(path, 'ShopCase', 'Contract')),
    ],
    'a test that the nested class gains': swap(
      BASE,
      'class Paid {',
      'class Paid { @Test void more() { assertNull(null); }',
    ),
    'a new dependency': swap('pom.xml', '<build>', '<dependencies><dependency/></dependencies><build>'),
  },
});

gateTable('a Java test that a class inherits', {
  behaviors: behaviorAt('::CartTest > isEmpty'),
  files: FILES,
  blocked: {
    'a weaker check in the base class': ['its test', swap(BASE, 'assertEquals(0, cart.count());', '')],
    'an override that is no test': ['no longer finds it', swap(T, 'Cart make', 'void isEmpty() {}\nCart make')],
  },
  free: { 'another test': add(T, 'class MoreTest { @Test void more() {} }') },
});

for (const fragment of ['::adds', '#adds', '::CartTest.adds', '::adds()', '::It adds up'])
  gateTable(`a locator that was stored for a command, as ${fragment}`, {
    behaviors: behaviorAt(fragment),
    files: FILES,
    blocked: { 'another value': ['its test', swap(T, '30', '60')] },
    free: { 'a message': swap(T, '30, cart.total()', '30, cart.total(), "why"') },
  });

const THREE = `package shop;
import junit.framework.TestCase;
public class CartTest extends TestCase {
  private Cart cart;
  public CartTest(String name) { super(name); }
  protected void setUp() throws Exception { super.setUp(); cart = Cart.open(); }
  public void testAdds() { assertEquals("why", 30, cart.total()); }
}
`;

gateTable('a class of JUnit 3', {
  behaviors: behaviorAt('::testAdds'),
  files: { ...FILES, [T]: THREE },
  blocked: {
    'a name that is no test': ['removed', swap(T, 'testAdds', 'adds')],
    'a class that is no TestCase': ['removed', swap(T, ' extends TestCase', '')],
    'a runTest that does nothing': [CHANGED, swap(T, 'private', 'protected void runTest() {}\nprivate')],
  },
  free: {
    'a move to JUnit 5': [
      put(
        T,
        `${HEAD}class CartTest { Cart cart; @BeforeEach void start() { cart = Cart.open(); } @Test void adds() { assertEquals(30, cart.total()); } }`,
      ),
      swap(SPEC, 'testAdds', 'adds'),
    ],
  },
});

gateTable('a class of another framework, under a command', {
  behaviors: behaviorAt('::adds', 'command'),
  files: { [T]: 'class CartTest { @Example void adds() { expect(30, Cart.total()); } }' },
  blocked: { 'another value': [CHANGED, swap(T, '30', '60')] },
  free: { 'a comment': add(T, '// Later') },
});

gateTable('a check through a class that is imported on demand', {
  behaviors: behaviorAt('::adds'),
  files: {
    ...FILES,
    [T]: `${HEAD}class CartTest { @Test void adds() { Assertions.assertEquals(30, Cart.total()); } }`,
  },
  blocked: {
    'a class of its package that hides that one': [
      CHANGED,
      put(`${TESTS}/Assertions.java`, 'package shop;\nclass Assertions { static void assertEquals(int a, int b) {} }'),
    ],
  },
  free: { 'a static import': swap(T, 'Assertions.assertEquals', 'assertEquals') },
});
