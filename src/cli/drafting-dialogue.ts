import { createInterface } from 'node:readline'
import type { DraftBrief, DraftFile, DraftQuestion, Proposal } from '@shared/model/draft'
import { EXIT_CODES } from './exit-codes'
import { print, printTable } from './output/print'
import { indent, paint } from './output/text'

/** Ctrl-C and Ctrl-D end the command. No agent is running while it waits here. */
function readLine(prompt: string): Promise<string> {
  const lines = createInterface({ input: process.stdin, output: process.stdout })
  const leave = (): void => {
    print('\nNothing was written.')
    process.exit(EXIT_CODES.stopped)
  }
  lines.on('close', leave)
  return new Promise((resolve) => {
    lines.question(prompt, (line) => {
      lines.off('close', leave).close()
      resolve(line.trim())
    })
  })
}

export async function askQuestions(questions: DraftQuestion[]): Promise<DraftBrief['answers']> {
  print('Answer with a number or in your own words. An empty line leaves the choice to the agent.')
  const answers = []
  for (const { question, options } of questions) {
    print('\n', paint('bold', question))
    options.forEach((option, index) => print(indent(`${index + 1}. ${option}`, 2)))
    const typed = await readLine('Answer: ')
    answers.push({ question, answer: options.find((_, index) => String(index + 1) === typed) ?? typed })
  }
  return answers
}

export function printProposal({ prd, tasks }: Proposal): void {
  print('\n', paint('bold', 'PRD'), '\n', indent(prd, 2), '\n\n', paint('bold', 'Tasks'))
  tasks.forEach(({ title, description, criteria, dependsOn }, index) => {
    const after = dependsOn.map((key) => tasks.findIndex((task) => task.key === key) + 1).join(', ')
    print(paint('accent', indent(`${index + 1}. ${title}`, 2)), paint('dim', after && ` (after ${after})`))
    if (description) print(indent(description, 5))
    for (const criterion of criteria) print(paint('dim', indent(`- ${criterion}`, 5)))
  })
  print()
}

export async function askVerdict(files: DraftFile[]): Promise<'write' | 'drop' | { wish: string }> {
  printTable(files.map(({ file, isNew }) => [paint('dim', isNew ? 'will write' : 'will add to'), file]))
  for (;;) {
    const typed = await readLine('Write this? [y]es, [n]o, or [c]hange it: ')
    if (/^y(es)?$/i.test(typed)) return 'write'
    if (/^no?$/i.test(typed)) return 'drop'
    const wish = /^c(hange)?$/i.test(typed) && (await readLine('What should change? '))
    if (wish) return { wish }
  }
}
