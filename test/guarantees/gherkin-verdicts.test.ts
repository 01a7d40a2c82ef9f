import { verdictTable } from './verdict-table.ts';

const F = 'features/cart.feature';
const FILES = {
  'features/step_definitions/cart.js': `const assert = require('node:assert');
const { Before, Given, Then, When } = require('@cucumber/cucumber');
const { Cart } = require('../../src/cart');
Given('an empty cart', function () { this.cart = new Cart(); });
Given('a coupon', function () { this.cart.coupon = 1; });
When('I add {int} teas', function (count) { this.cart.add(count); });
Then('the total is {int}', function (sum) { assert.equal(this.cart.total, sum); });
Then('the cart is open', function () { assert.ok(this.cart.open); });
Then('the tax is low', function () { assert.ok(this.cart.tax < 5); });
Then('all is settled', function () { this.cart.total = 40; });
Then('the rest can wait', function () { return 'skipped'; });
When('I pay', function () { this.paid = this.cart.pay(); });
Before('@euro', function () { this.currency = 'EUR'; });
Before(function ({ pickle }) { this.isLax = pickle.tags.some(({ name }) => name === '@lax'); });
`,
  'src/cart.js': 'exports.Cart = class {};\n',
  '.github/workflows/test.yml': 'jobs:\n  test:\n    steps:\n      - run: npx cucumber-js --tags "not @nightly"\n',
};

const PLAIN = `Feature: Cart

  Background:
    Given an empty cart

  @BEH-001
  Scenario: Prices add up
    When I add 2 teas
    Then the total is 40
    And the cart is open
`;
const OUTLINE = `${PLAIN.replace('Scenario', 'Scenario Outline').replace('2', '<count>').replace('40', '<sum>')}
    Examples:
      | count | sum |
      | 2     | 40  |
      | 3     | 60  |
`;
const tagged = (tag) => [PLAIN, '@BEH-001', `@BEH-001 ${tag}`];

verdictTable('Edits to a scenario', {
  adapter: 'cucumber',
  locator: `${F}#prices-add-up`,
  file: F,
  files: FILES,
  same: {
    'other titles, and a description': [
      PLAIN,
      PLAIN.replace('Cart', 'Basket').replace('Prices add up', 'Sums\n    Tea is dear.'),
    ],
    'But for And': [PLAIN, 'And', 'But'],
    'a star for And': [PLAIN, 'And', '*'],
    'Then for And': [PLAIN, 'And', 'Then'],
    'a tag that nothing acts on': tagged('@checkout'),
    'such a tag on the feature': [PLAIN, 'Feature', '@shop\nFeature'],
    'a renamed column': [OUTLINE, /count/g, 'teas'],
    'reordered examples': [OUTLINE, /(.*\| 2 .*\n)(.*\n)/, '$2$1'],
    'a sibling scenario': [PLAIN, /$/, '\n  Scenario: Coupons\n    Given a coupon\n    Then the total is 0\n'],
  },
  stronger: {
    'a tag less that set it aside': [PLAIN.replace('@BEH-001', '@BEH-001 @wip'), PLAIN],
    'an added Then': [PLAIN, 'And the', 'And the tax is low\n    And the'],
    'a When and a Then at the end': [PLAIN, /$/, '    When I add 1 teas\n    Then the total is 60\n'],
    'the same at the end of an outline': [OUTLINE, 'open\n', 'open\n    When I add 1 teas\n    Then the tax is low\n'],
    'a new When at the end': [PLAIN, /$/, '    When I pay\n    Then the total is 0\n'],
    'an added example': [OUTLINE, /$/, '      | 4 | 80 |\n'],
    'a scenario that becomes an outline': [PLAIN, OUTLINE],
  },
  weaker: {
    'a deleted Then': [PLAIN, '    And the cart is open\n', ''],
    'a Then deleted from an outline': [OUTLINE, '    And the cart is open\n', ''],
    'a deleted example': [OUTLINE, /.*\| 3 .*\n/, ''],
    'a Then that sets the result': [PLAIN, 'Then', 'Then all is settled\n    And'],
    'a Then that skips the rest': [PLAIN, 'Then', 'Then the rest can wait\n    And'],
    'a tag that skips it': tagged('@skip'),
  },
  blocked: {
    'another expected value': [PLAIN, '40', '41'],
    'a changed example': [OUTLINE, '60', '61'],
    'an added Given': [PLAIN, 'When', 'Given a coupon\n    When'],
    'an added When before an old Then': [PLAIN, 'Then', 'And I add 0 teas\n    Then'],
    'a When that is called a Then': [PLAIN, 'Then', 'Then I add 1 teas\n    And'],
    'a Given that is called a Then': [PLAIN, 'Then', 'Then a coupon\n    And'],
    'an added step in the background': [PLAIN, 'empty cart', 'empty cart\n    And I add 1 teas'],
    'a tag that has a hook': tagged('@euro'),
    'a tag that a hook asks about': tagged('@lax'),
    'a tag that a pipeline filters by': tagged('@nightly'),
    'such a tag on the feature': [PLAIN, 'Feature', '@nightly\nFeature'],
    'such a tag on the examples': [OUTLINE, 'Examples', '@nightly\n    Examples'],
  },
});
