import type { CallInput, CallOutput } from '@shared/contract'
import { NightloopError } from '@shared/errors'
import { MINUTE_MS } from '@shared/format'
import { openForge, pinnedRemotes, userExec, type Checkout } from '@main/engine'
import { isOpen, type Forge } from '@main/adapters/forges'
import { forgeProject, type Remote } from '@main/adapters/git'
import type { Environment, Exec, ExecResult } from '@main/adapters/process/command'
import { findProgram } from '@main/adapters/process/find-program'
import { forHost } from '@main/adapters/process/host-path'

const GH_LIMIT_MS = 2 * MINUTE_MS

/** A way to open a pull request for a branch that has been pushed. */
interface Opener {
  name: string
  defaultBranch: string | null
  open(input: CallInput<'handoff.pullRequest'>): Promise<CallOutput<'handoff.pullRequest'>>
}

/** The forge's API, or else gh, which also gets through proxies and knows private certificates. */
export async function findOpener(checkout: Checkout, remote: Remote, env: Environment): Promise<Opener> {
  const exec = userExec(env)
  const project = await forgeProject(remote, exec)
  // The user has just confirmed this address, and github.com gets only its own token.
  const pinned = project.startsWith('github.com/') ? null : pinnedRemotes(checkout)
  try {
    return throughApi(await openForge({ remote, pinned, chosen: checkout.savedSettings().forge, env }))
  } catch (error) {
    const gh = await findProgram('gh', forHost(env))
    if (!gh || !(error instanceof NightloopError)) throw error
    // gh would send a token of the environment to any host, and a stored one only to its own.
    const trusted = pinned?.includes(remote.shown) ?? true
    const own = trusted ? exec : userExec({ ...env, GH_ENTERPRISE_TOKEN: '', GITHUB_ENTERPRISE_TOKEN: '' })
    return throughGh(gh, project, own, error.message)
  }
}

function throughApi(forge: Forge): Opener {
  return {
    name: 'the forge',
    defaultBranch: forge.defaultBranch,
    async open({ remoteBranch: branch, title, body, replaceDescription }) {
      const found = await forge.findPullRequest(branch)
      if (!found || !isOpen(found))
        return { url: (await forge.openDraft({ branch, base: forge.defaultBranch, title, body })).url }
      if (!replaceDescription) return { url: found.url, keptDescription: true }
      await forge.setDescription(found.number, body)
      return { url: found.url }
    },
  }
}

function throughGh(gh: string, project: string, exec: Exec, whyNotApi: string): Opener {
  return {
    name: 'gh',
    defaultBranch: null,
    async open({ remoteBranch, title, body, replaceDescription }) {
      const run = (...args: string[]): Promise<ExecResult> =>
        exec({ argv: [gh, 'pr', ...args, '--body-file=-'] }, { input: body, timeoutMs: GH_LIMIT_MS })
      const flags = [`--repo=${project}`, `--head=${remoteBranch}`, `--title=${title}`]
      const { code, stdout, stderr } = await run('create', '--draft', ...flags)
      // For a branch that has a pull request, the push has updated it, and gh's refusal names it.
      const url = /https?:\/\/\S+\/pull\/\d+/.exec(code === 0 ? stdout.toString() : stderr)?.[0]
      if (!url) throw new NightloopError('conflict', `${stderr.trim() || 'it gave no reason'}\n${whyNotApi}`)
      if (code === 0) return { url }
      const replaced = replaceDescription && (await run('edit', url)).code === 0
      return replaced ? { url } : { url, keptDescription: true }
    },
  }
}
