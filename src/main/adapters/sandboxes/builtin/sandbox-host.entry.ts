import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type * as Library from '@anthropic-ai/sandbox-runtime'
import { endTree } from '../../process/end-tree'
import { removeSessionFolder } from '../session-folder'
import { Channel } from './channel'
import type { HostCalls, HostQuestions, NetworkPolicy, Programs } from './protocol'
import { MACH_SERVICES } from './seatbelt'

const [mark = '', sessionFolder = ''] = process.argv.slice(2)
/** The library opens these to every sandbox, and the user's own Claude Code keeps files there. */
const SHARED_TEMP_FOLDERS = ['/tmp/claude', '/private/tmp/claude']

/** Outside the packaged app's archive, since the library runs and mounts files of its own. */
const LIBRARY_FILE = require.resolve('@anthropic-ai/sandbox-runtime').replace('app.asar/', 'app.asar.unpacked/')
// It is an ES module, which the oldest runtime that we support cannot `require`.
const library = (import(pathToFileURL(LIBRARY_FILE).href) as Promise<typeof Library>).then(
  ({ SandboxManager }) => SandboxManager,
)
let manager: Awaited<typeof library>
let programs: Programs

function configWith(network: NetworkPolicy): Library.SandboxRuntimeConfig {
  const linux = process.platform === 'linux'
  return {
    network: {
      allowedDomains: network.hosts,
      deniedDomains: [],
      // Linux cannot allow sockets by path, so the host's are hidden there instead.
      ...(linux
        ? { allowAllUnixSockets: true }
        : {
            allowUnixSockets: network.socketFolders,
            allowLocalPorts: network.localPorts,
            allowLocalBinding: network.allowLocalBinding,
            allowMachLookup: MACH_SERVICES,
          }),
    },
    filesystem: { denyRead: [], allowWrite: [], denyWrite: [] },
    credentials: { files: SHARED_TEMP_FOLDERS.map((path) => ({ path, mode: 'deny' })) },
    allowPty: true,
    bwrapPath: programs.bwrap,
    socatPath: programs.socat,
    ripgrep: { command: programs.rg ?? 'rg' },
    javaAgentJarPath: join(dirname(LIBRARY_FILE), '../vendor/java-proxy-agent/srt-proxy-agent.jar'),
  }
}

const literal = (paths: string[]): { path: string; literal: true }[] => paths.map((path) => ({ path, literal: true }))

const calls: HostCalls = {
  async start(input) {
    programs = input.programs
    manager = await library
    await manager.initialize(configWith(input.network), (target) => engine.call('mayReach', target))
  },
  setNetwork: (network) => manager.updateConfig(configWith(network)),
  wrap: ({ command, files }) =>
    manager.wrapWithSandbox(command, programs.bash, {
      filesystem: {
        denyRead: literal(files.hidden),
        allowRead: literal([...files.readable, ...files.writable]),
        allowWrite: literal(files.writable),
        denyWrite: literal([...files.readOnly, ...(process.platform === 'linux' ? [] : SHARED_TEMP_FOLDERS)]),
      },
    }),
}
const engine = new Channel<HostQuestions>(process.stdin, process.stdout, calls)

// The library's own handler would keep this process alive.
process.on('SIGTERM', () => process.exit())
// The engine has died without closing the session.
process.stdin.on('close', () => {
  void endTree({ mark }, 0)
    .then(() => removeSessionFolder(sessionFolder))
    .finally(() => process.exit())
})
