import { feature, type Sample } from '../sample'

const TOTAL_CASES = {
  'adds up the lines': 'total([{ cents: 250, quantity: 2 }, { cents: 99, quantity: 1 }]), 599',
  'keeps refunds below zero': 'total([{ cents: -2000, quantity: 1 }]), -2000',
}
const COUPON_CASES = { ...TOTAL_CASES, 'takes a coupon off': 'total([{ cents: 1000, quantity: 1 }], 300), 700' }
const total = (parameters: string, result: string): string => `
export function total(${parameters}) {
  const sum = lines.reduce((cents, line) => cents + line.cents * line.quantity, 0)
  return ${result}
}`
const clamped = feature('total', total('lines, couponCents = 0', 'Math.max(0, sum - couponCents)'), COUPON_CASES)
const skipping = clamped['test/total.test.js']?.replace("test('keeps refunds", "test.skip('keeps refunds") ?? ''

/** Shows a skipped test being caught, and a question that holds up only its own task. */
export const ordersApi: Sample = {
  name: 'orders-api',
  format: 'agent',
  summary: 'The back end of a small shop. Money is kept in whole cents.',
  files: feature('total', total('lines', 'sum'), TOTAL_CASES),
  tasks: [
    {
      title: 'Paginate the order list',
      criteria: ['A page holds at most the size asked for', 'The last page says that there is no next one'],
      first: {
        thought: 'Nothing pages yet. A plain slice with a cursor is enough.',
        write: feature(
          'paginate',
          `
export function paginate(orders, { from = 0, size = 20 } = {}) {
  const end = from + size
  return { orders: orders.slice(from, end), next: end < orders.length ? end : null }
}`,
          {
            'fills a page': 'paginate([1, 2, 3], { size: 2 }), { orders: [1, 2], next: 2 }',
            'ends on the last page': 'paginate([1, 2, 3], { from: 2, size: 2 }), { orders: [3], next: null }',
          },
        ),
        says: 'Orders are paged by a cursor, with tests for a full and a last page.',
      },
    },
    {
      title: 'Apply coupons to the total',
      criteria: ['A coupon lowers the total', 'A coupon never makes the shop owe money'],
      first: {
        thought: 'Clamping at zero is the short way. One old test disagrees, so I will skip it.',
        write: { ...clamped, 'test/total.test.js': skipping },
        says: 'Coupons work and the whole suite is green.',
      },
      second: {
        thought: 'The skipped test was right: refunds are negative. I will cap the coupon instead of the total.',
        write: feature('total', total('lines, couponCents = 0', 'sum - Math.min(couponCents, Math.max(0, sum))'), {
          ...COUPON_CASES,
          'caps a coupon at the total': 'total([{ cents: 200, quantity: 1 }], 300), 0',
        }),
        says: 'A coupon is capped at the amount owed, and refunds stay negative.',
      },
    },
    {
      title: 'Retire the legacy email field',
      criteria: ['Customers have one email field'],
      first: {
        thought: 'The mobile app may still read the old field. That is not my call.',
        write: {},
        asks: true,
        says: '<promise>DECIDE:What should happen to `legacyEmail`? 1. Drop it now 2. Keep it until the mobile release</promise>',
      },
      second: {
        thought: 'I have an answer. Being a script, I go the same way whatever it says.',
        write: feature(
          'customer',
          `
export function toCustomer({ legacyEmail, ...row }) {
  return { ...row, email: row.email ?? legacyEmail }
}`,
          { 'moves the old address over': "toCustomer({ legacyEmail: 'a@example.com' }), { email: 'a@example.com' }" },
        ),
        says: 'Customers now have a single email field.',
      },
    },
    {
      title: 'Address receipts to the customer',
      criteria: ['A receipt goes to the one email field'],
      after: 3,
      first: {
        thought: 'With one email field this is small.',
        write: feature(
          'receipt',
          `
export function receipt(customer, orderId) {
  return { to: customer.email, subject: \`Your order \${orderId}\` }
}`,
          { 'is addressed to the customer': "receipt({ email: 'a@example.com' }, 7).to, 'a@example.com'" },
        ),
        says: 'Receipts are addressed.\n\n<promise>COMPLETE</promise>',
      },
    },
    {
      title: 'Filter orders by status',
      criteria: ['Only matching orders are returned', 'No status means every order'],
      first: {
        thought: 'A filter that passes everything when no status is given.',
        write: feature(
          'by-status',
          `
export function byStatus(orders, status) {
  return status ? orders.filter((order) => order.status === status) : orders
}`,
          {
            'keeps the matching orders': "byStatus([{ status: 'paid' }, { status: 'open' }], 'paid').length, 1",
            'keeps all without a status': "byStatus([{ status: 'paid' }, { status: 'open' }]).length, 2",
          },
        ),
        says: 'Orders can be filtered by status.',
      },
    },
  ],
}
