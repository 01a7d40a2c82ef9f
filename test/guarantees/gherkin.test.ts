import { add, gateTable, move, put, remove, SPEC, swap, withCrlf } from './table.ts';

const F = 'features/cart.feature';

const FEATURE = `@SPEC-001
Feature: Cart
  Shoppers fill carts.

  Background:
    Given an empty cart

  @BEH-001 @money
  Scenario Outline: Prices add up
    When I add <count> teas
    Then the receipt is
      """
      Total
        <sum>
      """

    Examples:
      | count | sum |
      | 2     | 40  |

  Rule: Coupons
    Background:
      Given a coupon

    Scenario: A coupon is used once
      Then it is spent
`;

const behaviorsFor = (adapter) => [{ adapter, locator: `${F}#prices-add-up` }];

const S = 'features/step_definitions/cart.js';
gateTable('cucumber-js', {
  behaviors: behaviorsFor('cucumber'),
  files: {
    [F]: FEATURE,
    [S]: `const { Before, Given, Then, When, defineParameterType } = require('@cucumber/cucumber');
const { total } = require('../../src/cart');
const PRICE = 20;
defineParameterType({ name: 'drink', regexp: /teas|rums/, transformer: (text) => text });
Given('a/an empty cart(s)', function () { this.cart = []; });
When('I add {int} {drink}', function (count) { this.cart.push(count * PRICE); });
Then(/^the receipt is$/, function (text) { assert.equal(total(this.cart), text); });
Given('a coupon', function () { this.coupon = 1; });
Before({ tags: '@money and not @free' }, function () { this.currency = 'EUR'; });
Before('@browser', function () { this.page = 1; });
`,
    'features/support/world.js': 'class World { cart = null; }\nsetWorldConstructor(World);\n',
    'src/cart.js': 'exports.total = () => 40;\n',
    'src/old.js': 'exports.total = () => 40;\n',
  },
  blocked: {
    'a changed step': ['its test changed', swap(F, 'I add', 'I drop')],
    'a changed doc string': ['its test changed', swap(F, '        <sum>', '      <sum>')],
    'a changed example': ['its test changed', swap(F, '40 ', '41 ')],
    'a deleted example': ['its test changed', swap(F, /.*\| 2 .*\n/, '')],
    'a step turned into a comment': ['its test changed', swap(F, '    When', '    # When')],
    'a deleted file': ['removed or renamed', remove(F)],
    'a tag that may skip it': ['its test changed', swap(F, '@money', '@money @wip')],
    'a tag on its examples': ['its test changed', swap(F, '    Examples', '    @wip\n    Examples')],
    'a tag on the feature': ['a suite around', swap(F, '@SPEC-001', '@SPEC-001 @wip')],
    'its tag moved to another scenario': [
      'its test changed',
      swap(F, '@BEH-001 ', ''),
      swap(F, '    Scenario: A', '    @BEH-001\n    Scenario: A'),
    ],
    'a changed background': ['the background', swap(F, 'an empty cart', 'a empty carts')],
    "a background's step definition": ['a step definition', swap(S, 'cart = []', 'cart = [1]')],
    'a step definition met through the examples': ['a step definition', swap(S, 'count * PRICE', '40')],
    'a step definition by regular expression': ['a step definition', swap(S, 'assert.equal', 'void ')],
    'a second definition of a step': ['a step definition', put('features/more.js', "Then('the {word} is', () => {});")],
    'a constant of a step definition': ['constant or helper', swap(S, '= 20', '= 21')],
    'a parameter type': ['a fixture', swap(S, '=> text', '=> 0')],
    'a re-pointed import': ['an import', swap(S, 'src/cart', 'src/old')],
    'a hook for its tag': ['a hook', swap(S, 'EUR', 'USD')],
    'an added hook': ['a hook', add(S, "Before(() => 'skipped');")],
    'the world': ['constant or helper', swap('features/support/world.js', 'null', '[]')],
    'a profile that filters it out': [
      "runner's config",
      put('cucumber.json', '{ "default": { "tags": "not @money" } }'),
    ],
    'a command line that filters it out': [
      "runner's config",
      put('cucumber.js', "module.exports = { default: '--tags @smoke' };"),
    ],
    'a YAML profile that filters it out': [
      "runner's config",
      put('cucumber.yml', 'default:\n  paths:\n    - features/other/*.feature\n'),
    ],
  },
  free: {
    'a new scenario with its own steps': [
      add(F, '    Scenario: New\n      Then I add nothing at all'),
      add(S, "defineParameterType({ name: 'size', regexp: /all/ });\nThen('I add nothing at {size}', () => {});"),
    ],
    "another rule's background and its definition": [
      swap(F, 'Given a coupon', 'Given a coupon\n      And more'),
      swap(S, 'coupon = 1', 'coupon = 2'),
    ],
    'a hook for another tag': swap(S, 'page = 1', 'page = 2'),
    'a renamed scenario': swap(F, 'Prices add up', 'Sums'),
    'comments and descriptions': [
      swap(F, 'fill carts', 'buy things'),
      swap(F, '    When', '    # Tea is dear.\n    When'),
    ],
    'indentation and table padding': [swap(F, /^ {2}/gm, '    '), swap(F, '| 2     | 40  |', '|2|40|')],
    'line ends and byte order marks': withCrlf,
    'a stale slug, since the tag links': swap(SPEC, 'prices-add-up', 'sums'),
    'link tags taken away': [swap(F, '@SPEC-001\n', ''), swap(F, '@BEH-001 ', '')],
    'moved files': [move(F, 'features/shop/cart.feature'), move(S, 'features/support/steps.js')],
    'a refactored source': put('src/cart.js', 'exports.total = () => 4 * 10;'),
    'another profile': put('cucumber.json', '{ "default": { "tags": "not @wip" }, "smoke": { "tags": "@smoke" } }'),
  },
});

const P = 'features/steps/cart.py';
gateTable('behave', {
  behaviors: behaviorsFor('behave'),
  files: {
    [F]: FEATURE,
    [P]: `from behave import given, then, when

@given('an empty cart')
def step_impl(context):
    context.execute_steps('''
        Given a shop
    ''')

@given('a shop')
def step_impl(context):
    context.shop = 1

@when('I add {count:d} teas')
def step_impl(context, count):
    context.sum = count * 20

@then(r'the (?P<paper>receipt|bill) is')
def step_impl(context, paper):
    assert context.sum

@then('it is spent')
def step_impl(context):
    assert context.spent
`,
    'features/environment.py': 'def before_scenario(context, scenario):\n    context.ready = True\n',
  },
  blocked: {
    'a step definition with fields': ['a step definition', swap(P, '* 20', '* 21')],
    'a step definition by regular expression': ['a step definition', swap(P, 'assert context.sum', 'pass')],
    'a step that a step runs': ['a step definition', swap(P, 'shop = 1', 'shop = 2')],
    'a changed hook': ['a hook', swap('features/environment.py', 'context.ready = True', 'scenario.skip()')],
    'default tags that leave it out': ["runner's config", put('behave.ini', '[behave]\ndefault_tags = -@money\n')],
  },
  free: {
    "another scenario's step definition": swap(P, 'assert context.spent', 'pass'),
    'default tags that keep it': put('behave.ini', '[behave]\ndefault_tags = ~@wip\n'),
  },
});

const B = 'tests/test_cart.py';
gateTable('pytest-bdd', {
  behaviors: behaviorsFor('pytest-bdd'),
  files: {
    [F]: FEATURE,
    [B]: `from pytest_bdd import parsers, scenario, when

@scenario('../features/cart.feature', 'Prices add up')
def test_prices():
    pass

@when(parsers.parse('I add {count:d} teas'))
def add(cart, count):
    cart.append(count)
`,
    'tests/conftest.py':
      "@pytest.fixture\ndef cart():\n    return []\n\n@given('an empty cart')\ndef empty(cart):\n    cart.clear()\n",
    'tests/test_other.py': "scenarios('other.feature')\n\n@when('I add 2 teas')\ndef add():\n    pass\n",
  },
  blocked: {
    'a step definition': ['a step definition', swap(B, 'append(count)', 'append(2)')],
    'a step definition in a conftest': ['a step definition', swap('tests/conftest.py', 'cart.clear()', 'pass')],
    'a fixture of a step': ['a fixture', swap('tests/conftest.py', '[]', '[1]')],
    'an expected failure of its test function': [
      'constant or helper',
      swap(B, '@scenario', '@pytest.mark.xfail\n@scenario'),
    ],
    'a filter by mark': ["runner's config", put('setup.cfg', '[tool:pytest]\naddopts = -m "not money"\n')],
  },
  free: {
    'the same step in the file of another feature': swap('tests/test_other.py', 'pass', 'return 1'),
    'binding the other scenarios': add(B, "scenarios('../features')"),
  },
});
