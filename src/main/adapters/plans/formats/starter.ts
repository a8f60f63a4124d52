/** The one task of a new plan. It is real work in any project, so a run started at once wastes nothing. */
export const STARTER_TASK = {
  title: 'Make the project easy to run and test',
  description: 'Later tasks rely on one command that runs the tests. Set it up if there is none.',
  criteria: ['One command runs the tests, and they pass', 'The README says how to run the project and its tests'],
}
