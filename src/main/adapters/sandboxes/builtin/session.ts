import { delimiter, resolve } from 'node:path'
import { NightloopError } from '@shared/errors'
import type { Command, Launch } from '../../process/command'
import { endTree } from '../../process/end-tree'
import { entryCommand } from '../../process/entries'
import { pathEntries, pick } from '../../process/environment'
import { EXEC_GRACE_MS, execLaunch, hostLaunch } from '../../process/exec'
import { randomMark, withMarks } from '../../process/marks'
import { realPaths } from '../../process/paths'
import { checkoutMark, smallEnvironment, trustedEnvironment } from '../environment'
import { Logins } from '../home/logins'
import { pnpmSettings } from '../home/pnpm-store'
import { makePrivateHome, stageHome } from '../home/private-home'
import { allowedHosts, parseHost } from '../hosts'
import { registrySettings } from '../registries'
import type { SandboxSession, SandboxSpec } from '../sandbox'
import { RUN_SCRIPT, type Inside } from '../script'
import { makeSessionFolder, makeSubfolders, removeSessionFolder } from '../session-folder'
import { Teardown } from '../teardown'
import { commandLine, keepingTerminal, linksScript } from './command-line'
import { fileView } from './file-view'
import { startHelper } from './helper'
import { Network } from './network'
import type { FilePolicy, HostCalls, HostQuestions } from './protocol'
import { requirePrograms } from './requirements'
import { runnerExec } from './runner'
import { withOwnRules } from './seatbelt'
import { writeShims } from './shims'
import { storeView } from './store-view'
import { exportJavaFolders, PROFILES, toolVariables } from './tool-settings'

/** The user's own proxy is for our proxy to go through; commands inside can reach only ours. */
const isProxyVariable = (name: string): boolean => /^(https?|all|no)_proxy$/i.test(name)

export function openSession(spec: SandboxSpec): Promise<SandboxSession> {
  return Teardown.guard((teardown) => open(spec, teardown))
}

async function open(spec: SandboxSpec, teardown: Teardown): Promise<SandboxSession> {
  const hostEnv = trustedEnvironment(spec)
  const programs = await requirePrograms(hostEnv)
  const homeDir = await makePrivateHome(spec)
  const folder = await makeSessionFolder(spec)
  teardown.add(() => removeSessionFolder(folder))
  const folders = await makeSubfolders(folder, ['tmp', 'inward', 'outward', 'stage', 'shims', 'empty'])
  const { tmp: tmpDir, inward, outward, stage, shims, empty } = folders
  const view = fileView(spec, { readable: [outward, stage, shims], writable: [homeDir, tmpDir, inward] })
  const store = storeView(spec, homeDir, view.isVisible)
  const pnpm = pnpmSettings(store.path)
  const registries = await registrySettings(hostEnv)
  const network = new Network(spec, { outward, inward, writable: [tmpDir, homeDir, spec.topDir] }, programs.socat)
  teardown.add(() => network.close())
  for (const host of [...allowedHosts(spec), ...registries.hosts]) await network.allow(host)

  const mark = randomMark()
  const marks = [checkoutMark(spec), mark]
  let closed = false
  teardown.add(() => {
    closed = true
    return endTree({ mark, wrapped: process.platform === 'linux' }, EXEC_GRACE_MS)
  })
  const {
    argv: [file = '', ...args],
    env: runtimeEnv,
  } = entryCommand('sandbox-host', [mark, folder])
  // From an empty folder: the library puts placeholders for dotfiles in its own, which would break `git add`.
  const helperEnv = {
    ...pick(hostEnv, isProxyVariable),
    ...runtimeEnv,
    PATH: hostEnv.PATH ?? '',
    HOME: empty,
    TMPDIR: outward,
  }
  const questions: HostQuestions = { mayReach: ({ host, port }) => network.mayReach(host, port) }
  const host = startHelper<HostCalls>(
    hostLaunch({ file, args, cwd: empty, env: withMarks(helperEnv, ...marks) }),
    questions,
  )
  const [furnish] = await Promise.all([
    stageHome(spec, stage, { files: { ...PROFILES, ...pnpm.files, ...registries.files }, links: view.homeLinks }),
    writeShims(shims, spec.hostEnv),
    host.channel.call('start', { programs, network: network.policy }),
  ])

  async function wrap(files: FilePolicy): Promise<string> {
    const wrapped = await host.channel.call('wrap', { command: RUN_SCRIPT, files })
    return process.platform === 'darwin' ? withOwnRules(wrapped, realPaths([spec.projectDir, tmpDir])) : wrapped
  }
  const prelude = [...linksScript(view.links), ...store.setUp, exportJavaFolders(homeDir, tmpDir)]
  let last: { key: string; wrapped: string } | undefined
  async function confine(inside: Inside, interactive = false): Promise<Launch> {
    const files = view.policy()
    files.hidden.push(...store.hidden)
    // On macOS the local ports are part of the profile.
    const key = JSON.stringify([files, network.policy.localPorts])
    const wrapped = last?.key === key && host.running() ? last.wrapped : await wrap(files)
    last = { key, wrapped }
    if (closed) throw new NightloopError('sandbox-error', 'The sandbox has been closed.')
    const setUp = [...prelude, ...network.outwardScript(), ...inside.setUp]
    const line = commandLine(programs.bash, interactive ? keepingTerminal(wrapped) : wrapped, { ...inside, setUp })
    const own = randomMark()
    return {
      ...line,
      cwd: '/',
      env: withMarks(line.env, ...marks, own),
      contained: process.platform === 'linux',
      end: (pid, graceMs) => endTree({ pid, mark: own, wrapped: process.platform === 'linux' }, graceMs),
    }
  }

  const given = pick(smallEnvironment(spec), (name) => !isProxyVariable(name))
  const tools = toolVariables(tmpDir, [shims, ...pathEntries(spec.hostEnv)].join(delimiter))
  const env = { ...view.env, ...registries.env, ...pnpm.env, ...given, ...tools, HOME: homeDir }
  const inside = (command: Command): Inside => ({
    argv: command.argv,
    cwd: resolve(spec.projectDir, command.cwd ?? '.'),
    env: { ...env, ...command.env },
    setUp: [],
  })
  const execQuick = runnerExec(() => confine({ ...entryCommand('sandbox-runner'), cwd: '/', setUp: [] }), {
    cwd: spec.projectDir,
    env,
  })
  await furnish(execQuick)
  const logins = new Logins(spec, homeDir, execQuick)
  teardown.add(() => logins.close())
  await logins.exchange()

  return {
    tmpDir,
    homeDir,
    async launch(command, { stdinFile } = {}) {
      await logins.exchange()
      return confine({ ...inside(command), stdinFile, setUp: await network.inwardScript() }, !stdinFile)
    },
    exec: async (command, options) => execLaunch(await confine(inside(command)), options),
    execQuick,
    async allowHost(typed) {
      await network.allow(parseHost(typed))
      await host.channel.call('setNetwork', network.policy)
    },
    close: () => teardown.run(),
  }
}
