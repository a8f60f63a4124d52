import { resolve } from 'node:path'
import { type Command, Option } from 'commander'
import { NightloopError } from '@shared/errors'
import type { RepoSettings } from '@shared/model/settings'
import { refuseNewProblems } from '@shared/setting-rules'
import { fileInProject } from '../folders'
import { REPO_SETTINGS } from './repo-settings'
import type { Setting } from './setting'
import { toggle } from './value-kinds'

const FLAGGED = REPO_SETTINGS.filter(({ savedOnly }) => !savedOnly)

function optionsFor({ name, short, help, kind, isList }: Setting): Option[] {
  if (kind === toggle) return [new Option(`--${name}`, help), new Option(`--no-${name}`).hideHelp()]
  const option = new Option(
    `${short ? `-${short}, ` : ''}--${name} <${kind.placeholder}>`,
    isList ? `${help}; repeatable` : help,
  )
  return [isList ? option.argParser((value, earlier: string[] = []) => [...earlier, value]) : option]
}

/** Gives a command a flag for every setting, and `-- ARGS` for the agent. */
export function addSettingFlags(command: Command): Command {
  command.optionsGroup('Settings, for this command only:')
  for (const option of FLAGGED.flatMap(optionsFor)) command.addOption(option)
  return command.option('--once', 'A single iteration').option('--no-checks', 'Run no checks')
}

function parseFlag(setting: Setting, typed: string[]): unknown {
  const flag = `--${setting.name}`
  // An empty shell variable makes a flag swallow the next one.
  const swallowed = typed.find((value) => value.startsWith('--'))
  if (swallowed) throw new NightloopError('usage', `${flag} needs a value, but is followed by ${swallowed}.`)
  return setting.parse(typed, flag)
}

/** The settings that the flags name, and no others. */
export function overridesFrom(command: Command, dir: string, agentArgs: string[]): Partial<RepoSettings> {
  const flags = command.opts<Record<string, string | string[] | boolean | undefined>>()
  const overrides: Partial<RepoSettings> = Object.fromEntries(
    FLAGGED.flatMap((setting) => {
      const given = flags[new Option(`--${setting.name}`).attributeName()]
      if (given === undefined) return []
      return [[setting.field, typeof given === 'boolean' ? given : parseFlag(setting, [given].flat())]]
    }),
  )
  if (flags.checks === false) {
    if (overrides.checks) throw new NightloopError('usage', '--check and --no-checks contradict each other. Drop one.')
    overrides.checks = []
  }
  if (flags.once) overrides.maxIterations = 1
  if (agentArgs.length > 0) overrides.agentArgs = agentArgs
  refuseNewProblems(overrides, {}, { root: dir })
  return withProjectFiles(overrides, dir)
}

/** As the shell would find it. A quoted `~` is left for the engine, which knows whose home is meant. */
const typedPath = (path: string): string => (path.startsWith('~') ? path : resolve(path))

/** Settings name files relative to the project, whatever folder they were typed in. */
export function withProjectFiles(settings: Partial<RepoSettings>, dir: string): Partial<RepoSettings> {
  return {
    ...settings,
    ...(settings.heldOut && { heldOut: typedPath(settings.heldOut) }),
    ...(settings.allowRead && { allowRead: settings.allowRead.map(typedPath) }),
    ...(settings.plan && { plan: fileInProject(dir, settings.plan) }),
    ...(settings.prompt && { prompt: fileInProject(dir, settings.prompt) }),
  }
}
