import { expect, it } from 'vitest'
import { kindsOf } from '../../../../../test/support/memory-trees'
import { DELETED, SKIPPED, table } from '../../../../../test/support/test-edits'

const source = `#include "unity.h"
static void refunds(void) { TEST_ASSERT_EQUAL(-5, refund(5)); }
static void test_total(void) { assert(total(1, 2) == 3); }
int main(void) {
  RUN_TEST(refunds);
  test_total();
}
`
table('tests/cart.c', source, [
  ['RUN_TEST(refunds);', '', DELETED],
  ['test_total();', '', DELETED],
  ['TEST_ASSERT', 'TEST_IGNORE(); $&', SKIPPED],
  ['== 3', '== 4', 'test-edited'],
  [/refunds/g, 'pays_back', ''],
])

it.each([
  ['tests/test_cart.c', source],
  ['test/cart.c', 'int main(void) { return refund(5) != -5; }'],
  ['cart_test.c', 'TEST(cart, refunds) { CHECK(refund(5) == -5); }'],
  ['tests/cart_test.cpp', 'TEST(Cart, Refunds) { EXPECT_EQ(refund(5), -5); }'],
  ['Shop/CartTests.cs', 'class CartTests { [Fact] void Refunds() {} }'],
])('deleting %s is caught, unless its subject goes too', async (file, text) => {
  const before = {
    [file]: text,
    'src/cart.c': 'int refund(int n) { return -n; }\nint total(int a, int b) { return a + b; }',
  }
  expect(await kindsOf(before, { [file]: null })).toBe(DELETED)
  expect(await kindsOf(before, { [file]: null, 'src/cart.c': null })).toBe('')
})
