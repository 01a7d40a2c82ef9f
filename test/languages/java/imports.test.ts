import assert from 'node:assert/strict';
import { test } from 'node:test';
import { targetsIn } from '../../support/graph.ts';

const MAIN = 'src/main/java/shop';
const LIBRARY = {
  [`${MAIN}/Cart.java`]: 'package shop; public class Cart { public static class Line {} } record Coupon(int off) {}',
  [`${MAIN}/Money.java`]: 'package shop; public enum Money { ZERO }',
  [`${MAIN}/pay/Card.java`]: 'package shop.pay; public interface Card {}',
  [`${MAIN}/pay/Money.java`]: 'package shop.pay; public class Money {}',
  [`${MAIN}/pay/Audited.java`]: 'package shop.pay; public @interface Audited {}',
};

async function targets(source) {
  const file = `${MAIN}/App.java`;
  return (await targetsIn({ ...LIBRARY, [file]: source }))(file).map((target) => target.replace(`${MAIN}/`, ''));
}

test('an import of a type, a nested type or a static member leads to its file', async () => {
  const source = `package app;
    import shop.pay.Card; import shop.Cart.Line; import static shop.Money.ZERO; import static shop.pay.Money.*;
    import java.util.List; import java.io.*; import shop.Gone;`;
  assert.deepEqual(await targets(source), [
    'pay/Card.java',
    'Cart.java',
    'Money.java',
    'pay/Money.java',
    'external:java.util',
    'external:java.io',
    'unresolved:shop.Gone',
  ]);
});

test('a wildcard leads only to the types that are used, and the own package comes before it', async () => {
  assert.deepEqual(
    await targets('package shop; import shop.pay.*; @Audited class App { Money total(Coupon... all) {} }'),
    ['pay/Audited.java', '~Money.java', '~Cart.java'],
  );
});

test('an imported or nested type hides one of the package, and a full name needs no import', async () => {
  const source =
    'package shop; import shop.pay.Money; class App { class Cart {} Cart cart; Money m; shop.pay.Card card; }';
  assert.deepEqual(await targets(source), ['pay/Money.java', 'pay/Card.java']);
});

test('comments, strings and members name no type', async () => {
  const source = `package shop; /* Cart */ class App { char q = '"'; String a = "Money", b = """\n  "Cart" \\"""\n""";\n int c = get().Money + 1; } // Cart`;
  assert.deepEqual(await targets(source), []);
});

test('of two modules that declare a type, the nearest counts, and no test code of another', async () => {
  const config = 'package acme; class Config {}';
  const user = 'package acme; class User { Config config; }';
  const found = await targetsIn({
    'a/src/main/java/acme/Config.java': config,
    'a/src/test/java/acme/ConfigTest.java': user,
    'b/src/main/java/acme/Config.java': config,
    'c/src/test/java/acme/Config.java': config,
    'c/src/main/java/acme/User.java': user,
  });
  assert.deepEqual(found('a/src/test/java/acme/ConfigTest.java'), ['~a/src/main/java/acme/Config.java']);
  assert.deepEqual(found('c/src/main/java/acme/User.java'), [
    '~a/src/main/java/acme/Config.java',
    '~b/src/main/java/acme/Config.java',
  ]);
});

test('a nested type hides nothing outside the body that declares it', async () => {
  assert.deepEqual(await targets('package shop; class App extends Cart { static class Cart {} Cart inner; }'), [
    '~Cart.java',
  ]);
});
