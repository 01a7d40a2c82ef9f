/** The parts of a test file as people write one. With 25 tests it has about 300 lines. */
export interface TestFile {
  readonly path: string;
  readonly adapter: string;
  readonly head: string;
  readonly title: (number: number) => string;
  /** `more` is put after the test's last line. */
  readonly test: (number: number, more?: string) => string;
  readonly check: (number: number) => string;
}

export const TEST_FILES: Readonly<Record<string, TestFile>> = {
  JavaScript: {
    path: 'test/cart.test.js',
    adapter: 'node-test',
    head: `import assert from 'node:assert/strict';
import { beforeEach, test } from 'node:test';
import { openShop } from '../src/shop.js';

const PRICES = { tea: 300, cup: 1200 };
const line = (item, amount) => ({ item, amount, price: PRICES[item] });
let shop;
beforeEach(async () => {
  shop = await openShop({ prices: PRICES, currency: 'EUR' });
});
`,
    title: (number) => `charges for order ${number}`,
    check: (number) => `  assert.notEqual(receipt.id, ${number});\n`,
    test: (number, more = '') => `
test('charges for order ${number}', async () => {
  const cart = shop.cartOf({ id: 'user-${number}', country: 'DE' });
  for (const each of [line('tea', ${number}), line('cup', 1)]) cart.add(each);
  const { status, receipt } = await cart.checkOut({ coupon: null });
  assert.equal(status, 200);
  assert.deepEqual(
    receipt.lines.map(({ item }) => item),
    ['tea', 'cup'],
  );
  await assert.rejects(() => cart.checkOut(), /already paid/);
${more}});
`,
  },
  Python: {
    path: 'tests/test_cart.py',
    adapter: 'pytest',
    head: `import pytest
from shop import AlreadyPaid, open_shop

PRICES = {"tea": 300, "cup": 1200}


@pytest.fixture
def shop():
    with open_shop(prices=PRICES, currency="EUR") as opened:
        yield opened
`,
    title: (number) => `test_charges_for_order_${number}`,
    check: (number) => `    assert response.id != ${number}\n`,
    test: (number, more = '') => `

def test_charges_for_order_${number}(shop):
    cart = shop.cart_of(id="user-${number}", country="DE")
    for item, amount in [("tea", ${number}), ("cup", 1)]:
        cart.add(item, amount, price=PRICES[item])
    response = cart.check_out(coupon=None)
    assert response.status == 200
    assert [line.item for line in response.receipt.lines] == ["tea", "cup"]
    assert response.receipt.total == ${number} * 300 + 1200
    with pytest.raises(AlreadyPaid, match="already paid"):
        cart.check_out()
${more}`,
  },
};
