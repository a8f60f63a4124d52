import { Command, type CommanderError } from 'commander'
import { NightloopError } from '@shared/errors'
import { description, version } from '../../package.json'
import { addConfigCommand } from './commands/config'
import { addConnectCommand } from './commands/connect'
import { addControlCommands } from './commands/control'
import { addDemoCommand } from './commands/demo'
import { addDiagnosticsCommand } from './commands/diagnostics'
import { addDoctorCommand } from './commands/doctor'
import { addHistoryCommand } from './commands/history'
import { addInitCommand } from './commands/init'
import { addIterationCommands } from './commands/iteration'
import { addOpenCommand } from './commands/open'
import { addPlanCommand } from './commands/plan'
import { addReplyCommands } from './commands/reply'
import { addReportCommand } from './commands/report'
import { addRepoCommands } from './commands/repos'
import { addRunCommand } from './commands/run'
import { addServeCommand } from './commands/serve'
import { addStatusCommand } from './commands/status'
import { addTasksCommand } from './commands/tasks'
import { addTestNoticeCommand } from './commands/test-notice'
import { addWorktreesCommand } from './commands/worktrees'

const GROUPS: Record<string, ((program: Command) => void)[]> = {
  'Start here:': [addOpenCommand, addDemoCommand, addInitCommand, addPlanCommand],
  'Repositories:': [addRepoCommands, addConfigCommand, addDoctorCommand, addWorktreesCommand],
  'Loops:': [addRunCommand, addControlCommands, addReplyCommands],
  'Results:': [addStatusCommand, addTasksCommand, addHistoryCommand, addReportCommand, addIterationCommands],
  'The engine:': [addServeCommand, addTestNoticeCommand, addDiagnosticsCommand, addConnectCommand],
}

export function createProgram(): Command {
  const program = new Command('nightloop')
    .description(`${description}.`)
    .version(version)
    .helpCommand(false)
    .enablePositionalOptions()
    .configureHelp({ subcommandTerm: (command) => `${command.name()} ${command.usage().replace(/\[options] ?/, '')}` })
    .configureOutput({ outputError() {} })
    .addHelpText('after', '\nDIR defaults to the current folder. For the flags of a command: nightloop COMMAND --help')
  for (const [heading, commands] of Object.entries(GROUPS)) {
    program.commandsGroup(heading)
    for (const add of commands) add(program)
  }
  throwOnExit(program, 'nightloop')
  for (const command of program.commands) throwOnExit(command, `nightloop ${command.name()}`)
  return program
}

function throwOnExit(command: Command, name: string): void {
  command.exitOverride((error: CommanderError) => {
    if (error.exitCode === 0) throw error
    const cause = error.code === 'commander.help' ? 'a command is missing' : error.message.replace(/^error: /, '')
    throw new NightloopError('usage', `${cause}\nSee "${name} --help".`)
  })
}
