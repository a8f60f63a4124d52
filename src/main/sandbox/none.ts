import { homedir } from 'node:os'
import { resolve } from 'node:path'
import type { Command } from '../process/command'
import { endTree } from '../process/end-tree'
import { entryCommand } from '../process/entries'
import { EXEC_GRACE_MS, hostExec, hostLaunch } from '../process/exec'
import { randomMark, withMarks } from '../process/marks'
import { withStdinFrom } from './command-line'
import { checkoutMark, pick, smallEnvironment } from './environment'
import type { SandboxBackend, SandboxSession, SandboxSpec } from './sandbox'
import { makeSessionFolder, removeSessionFolder } from './session-folder'
import { endHostSurvivors } from './survivors'

/** What makes the home the user's own: the macOS keychain goes by USER, and git looks in XDG_CONFIG_HOME. */
const ACCOUNT_VARIABLES = /^(HOME|USER|LOGNAME|XDG_CONFIG_HOME|XDG_DATA_HOME)$/
/** Few programs start on Windows without these. */
const WINDOWS_VARIABLES =
  /^(SystemRoot|SystemDrive|windir|ComSpec|PATHEXT|USERPROFILE|USERNAME|HOMEDRIVE|HOMEPATH|(LOCAL)?APPDATA|Program(Data|Files.*))$/i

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
    ...pick(spec.hostEnv, (name) => ACCOUNT_VARIABLES.test(name) || (windows && WINDOWS_VARIABLES.test(name))),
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
