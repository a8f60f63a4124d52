import { homedir } from 'node:os'
import { resolve } from 'node:path'
import type { Command } from '../process/command'
import { endTree } from '../process/end-tree'
import { entryCommand } from '../process/entries'
import { EXEC_GRACE_MS, hostExec, hostLaunch } from '../process/exec'
import { randomMark, withMarks } from '../process/marks'
import { withStdinFrom } from '../process/shell'
import { accountVariables, checkoutMark, smallEnvironment } from './environment'
import type { SandboxBackend, SandboxSession, SandboxSpec } from './sandbox'
import { makeSessionFolder, removeSessionFolder } from './session-folder'
import { endHostSurvivors } from './survivors'

export const none: SandboxBackend = {
  usesHostAgents: true,
  probe: () =>
    Promise.resolve({
      kind: 'none',
      problem: null,
      confines: 'Nothing: the agent can read, change and reach all that you can.',
    }),
  open,
  endSurvivors: endHostSurvivors,
  remove: () => Promise.resolve(),
}

async function open(spec: SandboxSpec): Promise<SandboxSession> {
  const tmpDir = await makeSessionFolder(spec)
  const mark = randomMark()
  const windows = process.platform === 'win32'
  const own = {
    HOME: homedir(),
    ...accountVariables(spec.hostEnv),
    ...(windows ? { TEMP: tmpDir, TMP: tmpDir } : { TMPDIR: tmpDir }),
  }
  const env = withMarks({ ...own, ...smallEnvironment(spec) }, checkoutMark(spec), mark)
  const cwd = spec.projectDir
  return {
    tmpDir,
    homeDir: null,
    launch(command, { stdinFile } = {}) {
      const redirected: Command = windows
        ? entryCommand('redirect', [stdinFile ?? '', ...command.argv])
        : { argv: withStdinFrom(stdinFile, command.argv) }
      const [file = '', ...args] = redirected.argv
      const line = { file, args, cwd: resolve(cwd, command.cwd ?? '.') }
      return Promise.resolve(hostLaunch({ ...line, env: { ...env, ...command.env, ...redirected.env } }))
    },
    exec: hostExec({ cwd, env }),
    execQuick: hostExec({ cwd, env, keepLeftovers: true }),
    allowHost: () => Promise.resolve(),
    async close() {
      await endTree({ mark }, EXEC_GRACE_MS)
      await removeSessionFolder(tmpDir)
    },
  }
}
