import type { Command } from 'commander'
import { DraftFormat } from '@shared/model/draft'
import { absolutePath, checkoutOf } from '../folders'
import { print, printTable } from '../output/print'
import { paint } from '../output/text'
import { parseValue } from '../settings/setting'
import { choice } from '../settings/value-kinds'

const FORMAT = choice(DraftFormat.options)

export function addInitCommand(program: Command): void {
  program
    .command('init')
    .argument('[DIR]')
    .description('Write a starting plan and prompt; overwrites nothing')
    .option(`--format <${FORMAT.placeholder}>`, 'The kind of plan', 'agent')
    .action(async (dir: string | undefined, flags: { format: string }) => {
      const path = absolutePath(dir)
      const format = parseValue(FORMAT, flags.format, '--format')
      const { initPlan } = await import('@main/features/planning/init-plan')
      const { written, kept } = await initPlan(path, format)
      printTable([...written.map((file) => ['wrote', file]), ...kept.map((file) => [paint('dim', 'kept'), file])])
      if (written.length === 0) return print('The plan is there already, and nothing was changed.')
      const start = checkoutOf(path) ? '"nightloop run"' : '"git init" and "nightloop run"'
      print(`Put your own tasks in the plan, then start with ${start}.`)
    })
}
