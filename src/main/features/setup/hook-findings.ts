import type { PreflightFinding } from '@shared/contract/setup'
import { listed } from '@shared/format'
import { runCommand } from '@main/adapters/checks/run-checks'
import { hostGitIn } from '@main/adapters/git/host-git'
import { findHooks, runHooks } from '@main/adapters/git/hooks'
import { pinnedEnv } from '@main/adapters/git/settings'
import { openWorkTree, type WorkTree } from '@main/adapters/git/work-tree'
import { pick } from '@main/adapters/process/environment'
import type { SandboxedCheckout } from '@main/engine'
import { causeOf } from './failure-causes'
import { ok, outputEnd, type Progress, warning } from './findings'

const TOPIC = 'Hooks'
const SAMPLE_MESSAGE = 'TASK-1: Try the hooks\n\nNo commit is made.'

interface Options {
  signal: AbortSignal
  refused: string[]
  /** The work tree is a trial one, so a hook may do as it likes there. */
  disposable: boolean
}

const workTreeOf = ({ checkout, session }: SandboxedCheckout): WorkTree =>
  openWorkTree({ location: checkout.location, exec: session.execQuick, tmpDir: session.tmpDir })

/** Puts an empty commit to the hooks. That is enough for the pre-commit framework to fetch and build its tools. */
export async function tryHooks(
  sandboxed: SandboxedCheckout,
  progress: Progress,
  { signal, refused, disposable }: Options,
): Promise<void> {
  const { checkout, settings, session, workspace } = sandboxed
  const workTree = workTreeOf(sandboxed)
  const [hooks, { head, branch }] = await Promise.all([findHooks(workTree), checkout.reader.head()])
  if (hooks.length === 0 || head === null) return
  progress.doing('Trying the commit hooks')
  const message = await workspace.styled(SAMPLE_MESSAGE)
  const proposal = { head, branch, tree: head, message, inCopy: !disposable, apart: [] }
  const { refusal } = await runHooks(workTree, hooks, proposal, (command) =>
    runCommand(command, { exec: session.exec, timeoutMs: settings.checkTimeoutMs, signal }),
  )
  if (signal.aborted) return
  if (!refusal) return progress.found(ok(TOPIC, `A trial commit passes ${listed(hooks.map(({ name }) => name))}.`))

  const found = await causeOf(refusal, refused.splice(0), sandboxed, session)
  const how = refusal.status === 'timed-out' ? 'times out on' : 'refuses'
  const text = `The ${refusal.command} ${how} a trial commit, "${message.split('\n')[0]}".${found ? ` ${found.cause}` : ''}`
  const fix = found?.fix ?? 'Mend that, or say in the prompt what the hook demands. Work that it refuses is rejected.'
  const finding = warning(TOPIC, `${text}\n${outputEnd(refusal.output)}`.trim(), fix)
  progress.found({ ...finding, ...(found?.remedy && { remedy: found.remedy }) })
}

/** A sandbox gets neither the user's keys nor their global settings for signing and hooks. */
export async function globalRuleFindings(sandboxed: SandboxedCheckout): Promise<PreflightFinding[]> {
  const { checkout, settings, hostEnv } = sandboxed
  if (settings.sandbox === 'none') return []
  const { location } = checkout
  const home = pick(hostEnv, (name) => name === 'HOME' || name === 'XDG_CONFIG_HOME')
  const fields = await hostGitIn(location.gitDir, { ...pinnedEnv(location), ...home }).fields([
    'config',
    '--list',
    '--show-scope',
    '-z',
  ])
  const globalValue = (key: string): string | undefined => {
    const at = fields.findLastIndex((entry, index) => entry.startsWith(`${key}\n`) && fields[index - 1] !== 'command')
    return fields[at - 1] === 'global' ? fields[at]?.slice(key.length + 1) : undefined
  }
  const findings: PreflightFinding[] = []
  if (/^(true|yes|on|1)$/i.test(globalValue('commit.gpgsign') ?? '')) {
    const message =
      'You sign your commits, but your keys stay out of the sandbox, so the run’s commits will be unsigned.'
    findings.push(
      warning(
        'Commits',
        message,
        'If they must be signed, sign them when you merge, such as with "git rebase --gpg-sign".',
      ),
    )
  }
  const folder = globalValue('core.hookspath')
  if (folder) {
    const fix = 'To run them, set core.hooksPath in this repository, and show the folder with --allow-read.'
    findings.push(warning(TOPIC, `Your global hooks in ${folder} do not run in the sandbox.`, fix))
  }
  return findings
}
