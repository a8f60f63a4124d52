import { basename, dirname, join, relative } from 'node:path'
import type { CheckResult } from '@shared/model/iteration'
import { readContextOf, readDocument } from '@main/engine'
import { untrackedMatching } from '@main/adapters/git/ignored-files'
import { listeningPorts } from '@main/adapters/process/listening-ports'
import { isWithin, lstatOf, realPaths, statOf } from '@main/adapters/process/paths'
import { whyNotShown } from '@main/adapters/sandboxes/allow-read'
import type { SandboxSession } from '@main/adapters/sandboxes/sandbox'
import { fileNamesIn, folderFor, isSocketForbidden, localPortsIn, pathsIn, variablesIn } from './failure-clues'
import { failingInside } from './look-inside'
import { addToSetting, ALLOW_LOCAL_SERVERS, allowHosts, type Fix } from './remedies'
import type { Target } from './target'

export type Cause = Fix & { cause: string }

/** They name local dependencies, which an import error does not. */
const MANIFESTS = ['package.json', 'pyproject.toml', 'go.mod', 'go.work', 'Cargo.toml', 'Gemfile']
const INTERPRETERS = ['.venv/bin/python', 'venv/bin/python']
/** A check's output is the repository's to write, so no single press hands over what looks like a secret. */
const SECRET_NAME = /KEY|TOKEN|SECRET|PASS|AUTH|CREDENTIAL/
const SETTINGS_FOLDER = /\/(\.|Library\b)/

/** Why a check fails in the sandbox that may pass outside it. `refused` are the hosts that it asked for in vain. */
export async function causeOf(
  result: CheckResult,
  refused: string[],
  target: Target,
  session: SandboxSession,
): Promise<Cause | null> {
  return (
    (await closedPort(result, target)) ??
    forbiddenSocket(result, target) ??
    browserSandbox(result, target) ??
    (await missingFromWorktree(result, target)) ??
    (await hiddenPath(result, target, session)) ??
    refusedHosts(refused, target) ??
    (await missingVariable(result, target, session))
  )
}

async function closedPort({ output }: CheckResult, { settings }: Target): Promise<Cause | null> {
  if (settings.sandbox === 'none') return null
  const listening = await listeningPorts()
  const isAllowed = (port: number): boolean => settings.allowHosts.some((host) => host.endsWith(`:${port}`))
  const ports = localPortsIn(output).filter((port) => listening.includes(port))
  const port = ports.find((each) => !isAllowed(each))
  const bySocket = output.includes('.s.PGSQL.')
  const useTcp = 'Have the check connect to localhost, such as with PGHOST=localhost.'
  if (port === undefined) {
    return bySocket && ports.length > 0 ? { cause: "The sandbox hides PostgreSQL's socket.", fix: useTcp } : null
  }
  const cause = `It needs localhost:${port}, and the sandbox keeps this machine's ports closed.`
  if (settings.sandbox !== 'builtin') return { cause, fix: 'Have the check connect to host.docker.internal instead.' }
  const allow = addToSetting(settings, 'allowHosts', [`localhost:${port}`], `port ${port}`)
  return { cause, ...allow, fix: bySocket ? `${useTcp} ${allow.fix}` : allow.fix }
}

function forbiddenSocket({ output }: CheckResult, { settings }: Target): Cause | null {
  const applies = process.platform === 'darwin' && settings.sandbox === 'builtin' && !settings.allowLocalBinding
  if (!applies || !isSocketForbidden(output)) return null
  return { cause: 'It uses a local server, which the sandbox does not allow by default.', ...ALLOW_LOCAL_SERVERS }
}

function browserSandbox({ output }: CheckResult, { settings }: Target): Cause | null {
  if (settings.sandbox === 'none' || !/No usable sandbox|MachPortRendezvous/.test(output)) return null
  if (process.platform === 'darwin' && settings.sandbox === 'builtin') {
    return { cause: 'Chromium cannot start in the built-in sandbox on macOS.', fix: 'Choose sbx or a container.' }
  }
  const cause = "Chromium's own sandbox cannot start inside this one."
  return { cause, fix: 'Start it with --no-sandbox. The built-in sandbox adds that when it is found on PATH.' }
}

async function missingFromWorktree(
  { output, command }: CheckResult,
  { checkout, settings }: Target,
): Promise<Cause | null> {
  const { parent, path } = checkout
  if (!parent) return null
  const absent = fileNamesIn(`${output}\n${command}`.replaceAll(`${path}/`, '')).filter(
    (name) =>
      lstatOf(join(parent.path, name))?.isFile() && !lstatOf(join(path, name)) && !name.includes('node_modules/'),
  )
  const [found] = await untrackedMatching(
    parent.location,
    absent.map((name) => `/${name}`),
  )
  if (!found) return null
  const name = found.slice(parent.location.prefix.length)
  const cause = `It names ${name}, which your checkout has and a worktree does not get.`
  return { cause, ...addToSetting(settings, 'copy', [name], name) }
}

async function hiddenPath(result: CheckResult, target: Target, session: SandboxSession): Promise<Cause | null> {
  const { checkout, settings, hostEnv } = target
  if (settings.sandbox === 'none') return null
  const home = checkout.parent ?? checkout
  const { topDir } = home.location
  // What a worktree looks for beside itself lies beside the repository.
  const beside = dirname(checkout.location.topDir)
  const fromHome = (path: string): string =>
    isWithin(path, beside) && !isWithin(path, checkout.location.topDir)
      ? join(dirname(topDir), relative(beside, path))
      : path
  const context = readContextOf(checkout, hostEnv)
  const text = [result.output, result.command, ...MANIFESTS.map((file) => readDocument(checkout, file))].join('\n')
  const interpreters = realPaths(INTERPRETERS.map((file) => join(checkout.path, file)))
  // A guest lacks every path of the host, so a missing one says little there unless it is the user's.
  const isUsers = (path: string): boolean => settings.sandbox === 'builtin' || isWithin(path, hostEnv.HOME ?? topDir)
  const outside = [...interpreters, ...pathsIn(text, home.path).map(fromHome)].filter(
    (path) => !isWithin(path, topDir) && isUsers(path) && !whyNotShown(path, context) && !statOf(path)?.isSocket(),
  )
  const [path] = await failingInside(session, 'test -r "$value"', outside)
  if (!path) return null
  const folder = statOf(path)?.isDirectory() ? path : folderFor(path, topDir)
  const shown = whyNotShown(folder, context) ? path : folder
  const { fix, remedy } = addToSetting(settings, 'allowRead', [shown], basename(shown))
  const mayBeSecret = realPaths([shown]).some((real) => SETTINGS_FOLDER.test(real))
  return { cause: `It needs ${path}, which the sandbox hides.`, fix, ...(!mayBeSecret && { remedy }) }
}

function refusedHosts(refused: string[], { settings }: Target): Cause | null {
  if (refused.length === 0) return null
  return { cause: `It tried to reach ${refused.join(', ')}, and was refused.`, ...allowHosts(settings, refused) }
}

async function missingVariable(
  { output }: CheckResult,
  target: Target,
  session: SandboxSession,
): Promise<Cause | null> {
  const held = variablesIn(output).filter((name) => target.hostEnv[name])
  const [name] = await failingInside(session, 'printenv "$value"', held)
  if (!name) return null
  const { fix, remedy } = addToSetting(target.settings, 'env', [name], name)
  const cause = `It names ${name}, which your shell has and the sandbox does not get.`
  return { cause, fix, ...(!SECRET_NAME.test(name) && { remedy }) }
}
