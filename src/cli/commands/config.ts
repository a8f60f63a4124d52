import type { Command } from 'commander'
import { NightloopError } from '@shared/errors'
import { findRepo, registeredRepo, withEngine } from '../engine'
import { existingFolder, isFolder } from '../folders'
import { print, printJson, printTable } from '../output/print'
import { paint } from '../output/text'
import { withProjectFiles } from '../settings/flags'
import { GLOBAL_SETTINGS } from '../settings/global-settings'
import { REPO_SETTINGS } from '../settings/repo-settings'
import { parseValue, type Setting } from '../settings/setting'
import { toggle } from '../settings/value-kinds'
import { trailingArguments } from '../trailing-arguments'

type Values = Record<string, unknown>

interface ConfigFlags {
  global?: boolean
  unset?: boolean
  clear?: boolean
  json?: boolean
}

/** Where settings are kept. */
interface Scope {
  settings: Setting[]
  read(): Promise<Values>
  write(changes: Values): Promise<Values>
}

const GLOBAL: Scope = {
  settings: GLOBAL_SETTINGS,
  read: () => withEngine(async (client) => (await client.call('overview.get', {})).settings),
  write: (settings) => withEngine((client) => client.call('settings.setGlobal', { settings })),
}

function repoScope(dir?: string): Scope {
  const path = existingFolder(dir)
  return {
    settings: REPO_SETTINGS,
    read: () =>
      withEngine(async (client) => {
        const { id } = await registeredRepo(client, path)
        return (await client.call('settings.get', { repoId: id })).settings
      }),
    write: (changes) =>
      withEngine(async (client) => {
        // A subfolder can be a project of its own, but only one that was named is taken for that.
        const around = dir === undefined ? await findRepo(client, path) : null
        const repo = around ?? (await client.call('repos.add', { path }))
        return client.call('settings.set', { repoId: repo.id, settings: withProjectFiles(changes, repo.path) })
      }),
  }
}

export function addConfigCommand(program: Command): void {
  program
    .command('config')
    .arguments('[DIR] [KEY] [VALUE...]')
    .description("Read or set a repository's settings; keys are named like the flags of run")
    .option('--global', "The engine's settings instead")
    .option('--unset', 'Return KEY to its default')
    .option('--clear', 'Make the list KEY empty')
    .option('--json', 'Print JSON')
    .action((_dir, _key, _values, flags: ConfigFlags, command: Command) => config(command.args, flags))
}

async function config(operands: string[], flags: ConfigFlags): Promise<void> {
  const hasDir = !flags.global && startsWithFolder(operands)
  const scope = flags.global ? GLOBAL : repoScope(hasDir ? operands[0] : undefined)
  const [key, ...typed] = operands.slice(hasDir ? 1 : 0)
  if (key === undefined) {
    if (flags.unset || flags.clear) throw new NightloopError('usage', 'Name the setting to change.')
    return showAll(scope.settings, await scope.read(), flags)
  }

  // Like the flag of that name, it stands for an empty list of checks.
  if (key === 'no-checks' && !flags.global) {
    if (typed.length === 0 && !flags.unset) return print(toggle.format(String((await scope.read()).checks) === ''))
    const checks = !flags.unset && parseValue(toggle, typed.join(' '), key) ? [] : null
    return showAll([settingNamed(scope, 'check')], await scope.write({ checks }), flags)
  }

  const setting = settingNamed(scope, key)
  const changes = changesTo(setting, typed, flags)
  if (changes) {
    const changed = scope.settings.filter(({ field }) => field in changes)
    return showAll(changed, await scope.write(changes), flags)
  }
  const value = (await scope.read())[setting.field]
  if (flags.json) printJson(jsonOf(setting, value))
  else for (const line of setting.format(value)) print(line)
}

function isRepoKey(word?: string): boolean {
  return word === 'no-checks' || REPO_SETTINGS.some(({ name }) => name === word)
}

/** A folder may be named like a key, as in `config plan agent`. */
function startsWithFolder([first, second]: string[]): boolean {
  if (first === undefined) return false
  if (isRepoKey(first)) return isFolder(first) && isRepoKey(second)
  return isFolder(first) || /[\\/]/.test(first) || isRepoKey(second)
}

function settingNamed({ settings }: Scope, key: string): Setting {
  const found = settings.find(({ name }) => name === key)
  if (found) return found
  const fix = GLOBAL_SETTINGS.some(({ name }) => name === key)
    ? `It is the engine's: nightloop config --global ${key}`
    : `The settings are: ${settings.map(({ name }) => name).join(', ')}.`
  throw new NightloopError('usage', `There is no setting “${key}” here. ${fix}`)
}

/** Null when the setting is only read. */
function changesTo(setting: Setting, typed: string[], { unset, clear }: ConfigFlags): Values | null {
  if ([unset, clear, typed.length > 0].filter(Boolean).length > 1) {
    throw new NightloopError('usage', 'Give only one of a value, --unset and --clear.')
  }
  if (clear && !setting.isList) throw new NightloopError('usage', `${setting.name} is not a list. Use --unset.`)
  if (unset || clear) return { [setting.field]: clear ? [] : setting.defaultValue }
  if (typed.length === 0) return null
  const agentArgs = trailingArguments()
  if (setting.name === 'agent' && agentArgs.length === typed.length - 1 && agentArgs.length > 0) {
    return { agent: setting.parse(typed.slice(0, 1), 'agent'), agentArgs }
  }
  return { [setting.field]: setting.parse(typed, setting.name) }
}

/** Numbers and switches as JSON has them, and everything else as it would be typed. */
function jsonOf(setting: Setting, value: unknown): unknown {
  const texts = setting.format(value)
  if (value === null || typeof value === 'boolean') return value
  if (setting.isList) return texts
  return typeof value === 'number' && texts[0] === String(value) ? value : texts[0]
}

function showAll(settings: Setting[], values: Values, { json }: ConfigFlags): void {
  if (json) return printJson(Object.fromEntries(settings.map((one) => [one.name, jsonOf(one, values[one.field])])))
  printTable(
    settings.flatMap((setting) => {
      const value = values[setting.field]
      const tone = JSON.stringify(value) === JSON.stringify(setting.defaultValue) ? 'dim' : 'bold'
      const texts = setting.format(value)
      const lines = texts.length > 0 ? texts : [value === null ? '(unset)' : '(none)']
      return lines.map((text, index) => [index === 0 ? setting.name : '', paint(tone, text)])
    }),
  )
}
