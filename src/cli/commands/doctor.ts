import type { Command } from 'commander'
import type { PreflightFinding } from '@shared/contract/setup'
import { plural } from '@shared/format'
import { cleanEnvironment } from '@main/adapters/process/environment'
import { follow, withEngine } from '../engine'
import { PROBLEM_FOUND_EXIT_CODE } from '../exit-codes'
import { print, printJson } from '../output/print'
import { startStatusLine } from '../output/status-line'
import { indent, paint, type Span } from '../output/text'
import { addSettingFlags, overridesFrom } from '../settings/flags'
import { folderAndAgentArgs } from '../trailing-arguments'

const MARKS: Record<PreflightFinding['level'], Span> = {
  ok: paint('good', '✓ '),
  warning: paint('warning', '! '),
  error: paint('bad', '✗ '),
}

export function addDoctorCommand(program: Command): void {
  const command = program
    .command('doctor')
    .usage('[options] [DIR] [-- ARGS]')
    .argument('[DIR]')
    .allowExcessArguments()
    .description('Find what would go wrong in a run, and say how to fix it')
    .option('--quick', "Leave out the checks, the trial downloads and the sandbox's self-test")
    .option('--json', 'Print JSON')
  addSettingFlags(command).action(async (_dir, { quick = false, json }: { quick?: boolean; json?: boolean }) => {
    const [path, agentArgs] = folderAndAgentArgs(command.args)
    const input = {
      path,
      quick,
      overrides: overridesFrom(command, path, agentArgs),
      env: cleanEnvironment(process.env),
    }
    let doing = 'Starting'
    const statusLine = json ? undefined : startStatusLine(() => doing)
    const findings = await withEngine((client) =>
      follow(client, 'preflight', input, (event) => {
        doing = event.doing ?? doing
        return event.doing === null ? event.findings : undefined
      }),
    ).finally(() => statusLine?.stop())

    const errors = findings.filter(({ level }) => level === 'error').length
    if (json) printJson({ ok: errors === 0, findings })
    else show(findings, errors)
    if (errors > 0) process.exitCode = PROBLEM_FOUND_EXIT_CODE
  })
}

function show(findings: PreflightFinding[], errors: number): void {
  const width = Math.max(...findings.map(({ topic }) => topic.length)) + 2
  for (const { level, topic, message, fix } of findings) {
    print(MARKS[level], paint('bold', topic.padEnd(width)), indent(message, width + 2).trimStart())
    if (fix) print(paint('dim', indent(fix, width + 2)))
  }
  print(errors > 0 ? `\n${plural(errors, 'problem')} would stop a run.` : '\nNothing found would stop a run.')
}
