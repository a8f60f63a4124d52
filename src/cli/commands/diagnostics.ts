import type { Command } from 'commander'
import { withEngine } from '../engine'
import { print } from '../output/print'

export function addDiagnosticsCommand(program: Command): void {
  program
    .command('diagnostics')
    .description('Print a report to attach to a bug; it holds no code, prompt or key')
    .action(async () => print((await withEngine((client) => client.call('diagnostics.collect', {}))).trimEnd()))
}
