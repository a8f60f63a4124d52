import { cp, mkdir, readFile, realpath, rm, symlink, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { messageOf, NightloopError } from '@shared/errors'
import type { Exec } from '../../process/command'
import { lstatOf, passesThrough, statOf } from '../../process/paths'
import { shell } from '../../process/shell'
import { agentFolders, userHome } from '../environment'
import type { SandboxTarget, SandboxSpec } from '../sandbox'
import { removeFolder } from '../session-folder'
import { gitSettings } from './git-settings'

const COPY_TIMEOUT_MS = 120_000

export async function makePrivateHome({ stateDir }: SandboxTarget): Promise<string> {
  const home = join(stateDir, 'home')
  // What it leads to is about to be opened for writing.
  if (lstatOf(home)?.isSymbolicLink()) await rm(home)
  await mkdir(home, { recursive: true, mode: 0o700 })
  return realpath(home)
}

export async function removePrivateHome({ stateDir }: SandboxTarget): Promise<void> {
  await removeFolder(join(stateDir, 'home'))
}

/** By path relative to the home. */
export interface Furnishings {
  files: Record<string, string>
  links: Record<string, string>
}

/**
 * Gathers what the private home starts a session with in `stage`, which the sandbox can read, and returns the step that
 * puts it in place. That step runs inside: on the host, a link that an earlier agent left could lead anywhere.
 */
export async function stageHome(
  spec: SandboxSpec,
  stage: string,
  extra: Furnishings,
): Promise<(inside: Exec) => Promise<void>> {
  const place = async (path: string): Promise<string> => {
    await mkdir(dirname(join(stage, path)), { recursive: true })
    return join(stage, path)
  }
  const files = { ...(await gitSettings(spec)), ...extra.files }
  for (const [path, text] of Object.entries(files)) await writeFile(await place(path), text)
  for (const [path, target] of Object.entries(extra.links)) await symlink(target, await place(path))
  const copies = sharedConfig(spec)
  for (const path of copies) await copyConfig(spec, path, await place(path))

  return async (inside) => {
    const record = join(spec.stateDir, 'furnished.txt')
    const earlier = (await readFile(record, 'utf8').catch(() => '')).split('\n').filter(Boolean)
    const paths = [...Object.keys(files), ...Object.keys(extra.links), ...copies]
    // A session for another agent, such as a second opinion, must not take away what the loop's agent was given.
    const kept = earlier.filter((path) => !paths.includes(path) && isShared(spec, path))
    const argv = shell(FURNISH, stage, ...new Set([...paths, ...earlier.filter((path) => !kept.includes(path))]))
    const { code, stderr } = await inside({ argv, cwd: stage }, { timeoutMs: COPY_TIMEOUT_MS })
    if (code !== 0) {
      const fix = `Free some disk space, or delete ${join(spec.stateDir, 'home')}.`
      throw new NightloopError('sandbox-error', `The sandbox's home could not be set up: ${stderr.trim()}\n${fix}`)
    }
    await writeFile(record, [...paths, ...kept].join('\n'))
  }
}

/** What is up to date stays, since another session of this checkout may be using it. What is no longer staged goes. */
const FURNISH = `set -e; stage=$1; shift
for path do
  from=$stage/$path to=$HOME/$path
  if cmp -s "$from" "$to" 2>/dev/null; then continue; fi
  rm -rf "$to"
  if [ -e "$from" ]; then mkdir -p "\${to%/*}"; cp -RP "$from" "$to"; fi
done`

function sharedConfig(spec: SandboxSpec): string[] {
  return [...new Set(spec.agents.flatMap((agent) => agent.configPaths))].filter((path) => isShared(spec, path))
}

function isShared({ settings, hostEnv }: SandboxSpec, path: string): boolean {
  return settings.shareAgentConfig && !!statOf(join(userHome(hostEnv), path))
}

async function copyConfig(spec: SandboxSpec, path: string, to: string): Promise<void> {
  const untrusted = agentFolders(spec)
  const filter = (source: string): boolean => !!statOf(source) && !passesThrough(source, untrusted)
  await cp(join(userHome(spec.hostEnv), path), to, { recursive: true, dereference: true, filter }).catch((error) =>
    spec.onWarning(`~/${path} could not be brought into the sandbox: ${messageOf(error)}`),
  )
}
