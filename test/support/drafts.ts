/** What a scripted agent can answer with: `agent.say(agent.read('draft.json'))`. */
export const ANSWERS = {
  'questions.json': JSON.stringify({
    questions: [
      { question: 'Which columns should the export have?', options: ['Those of the table', 'Every field'] },
      { question: 'Who may export?', options: ['Any customer', 'Only admins'] },
    ],
  }),
  'draft.json': JSON.stringify({
    title: 'Export orders as CSV',
    summary: 'A small shop. Customers can download their orders.',
    prd: '# Order export\n\n## Problem\n\nCustomers copy orders into spreadsheets by hand.\n\n## Requirements\n\n- One row for each order\n- Dates are in `ISO 8601`\n',
    assumptions: ['The file is UTF-8'],
    tasks: [
      {
        id: 1,
        title: 'Write orders as CSV',
        description: 'A function from orders to text.',
        criteria: ['Commas and quotes are escaped', 'No orders gives the header alone'],
      },
      { id: 2, title: 'Serve the export', criteria: ['GET /orders.csv returns text/csv'], dependsOn: [1] },
      { id: 3, title: 'Add a download button', criteria: ['The button saves orders.csv'], dependsOn: [2] },
    ],
  }),
}
