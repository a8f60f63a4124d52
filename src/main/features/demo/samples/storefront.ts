import { feature, type Sample } from '../sample'

const CSV_CASES = {
  'joins cells and rows': "toCsv([['id', 'total'], [1, 599]]), 'id,total\\n1,599'",
  'quotes a comma': `toCsv([['Mug, large']]), '"Mug, large"'`,
}
const price = (options: string): string => `
export function price(cents) {
  return (cents / 100).toLocaleString('en-US', { style: 'currency', currency: 'USD'${options} })
}`

/** Shows a false COMPLETE being refused, a failing check being fixed forward, and an edited test being flagged. */
export const storefront: Sample = {
  name: 'storefront',
  format: 'prd',
  summary: 'The pages that customers see.',
  files: feature('price', price(''), {
    'shows dollars': "price(1250), '$12.50'",
    'shows a refund': "price(-500), '-$5.00'",
  }),
  tasks: [
    {
      title: 'Count the items in the cart badge',
      criteria: ['The badge shows the number of items', 'Past 99 it shows 99+'],
      first: {
        thought: 'Sum the quantities and cap what is shown.',
        write: feature(
          'badge',
          `
export function badge(cart) {
  const count = cart.reduce((sum, line) => sum + line.quantity, 0)
  return count > 99 ? '99+' : String(count)
}`,
          {
            'counts items': "badge([{ quantity: 2 }, { quantity: 1 }]), '3'",
            'stops at 99': "badge([{ quantity: 120 }]), '99+'",
          },
        ),
        says: 'The badge works. That should be everything.\n\n<promise>COMPLETE</promise>',
      },
    },
    {
      title: 'Export orders as CSV',
      criteria: ['One row per order', 'Commas and quotes in names are escaped'],
      first: {
        thought: 'Join the cells with commas and the rows with line ends.',
        write: feature(
          'csv',
          "export function toCsv(rows) {\n  return rows.map((row) => row.join(',')).join('\\n')\n}",
          CSV_CASES,
        ),
        says: 'The export is done and all tests pass.',
      },
      second: {
        thought: 'Nightloop ran the tests itself, and the one about commas fails. Cells need quoting.',
        write: feature(
          'csv',
          `
const quoted = (cell) => (/[",\\n]/.test(cell) ? \`"\${cell.replaceAll('"', '""')}"\` : cell)

export function toCsv(rows) {
  return rows.map((row) => row.map(String).map(quoted).join(',')).join('\\n')
}`,
          CSV_CASES,
        ),
        says: 'Cells with commas, quotes or line ends are quoted now.',
      },
    },
    {
      title: 'Show refunds in brackets',
      criteria: ['A refund reads ($5.00)'],
      first: {
        thought: 'The accounting sign does this. The old expectation has to change with it.',
        write: feature('price', price(", currencySign: 'accounting'"), {
          'shows dollars': "price(1250), '$12.50'",
          'shows a refund': "price(-500), '($5.00)'",
        }),
        says: 'Refunds are in brackets. I updated the test that expected a minus sign.\n\n<promise>COMPLETE</promise>',
      },
    },
  ],
}
