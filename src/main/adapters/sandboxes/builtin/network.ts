import { join } from 'node:path'
import { messageOf } from '@shared/errors'
import { quote } from '../../process/shell'
import { trustedEnvironment } from '../environment'
import { hostLabel } from '../hosts'
import { parsePorts, type PortPair } from '../ports'
import { askToolsForRegistries } from '../registries'
import type { SandboxSpec } from '../sandbox'
import type { NetworkPolicy } from './protocol'
import { dialPort, dialSandboxSocket, Relays } from './relays'

const LINUX = process.platform === 'linux'
const LOOPBACK_NAMES = ['localhost', '127.0.0.1', '::1']
const LOOPBACK_PORT = /^(localhost|127\.0\.0\.1):(\d+)$/
/** An agent that tries endless names must not flood the user. */
const MAX_REPORTED_HOSTS = 100

interface Folders {
  /** Read-only inside: the host listens here. */
  outward: string
  /** Writable inside: the sandbox listens here. */
  inward: string
  /** Where commands may make sockets of their own. */
  writable: string[]
}

/** A session's allowed hosts and ports. On Linux each command has a loopback of its own, so ports are relayed. */
export class Network {
  private readonly hosts = new Set<string>()
  private readonly localPorts = new Set<number>()
  private readonly reported = new Set<string>()
  private readonly relays = new Relays()
  private readonly closed = new AbortController()
  private readonly published: PortPair[]
  private registries: Promise<string[]> | undefined
  private publishing: Promise<unknown> | undefined

  constructor(
    private readonly spec: SandboxSpec,
    private readonly folders: Folders,
    private readonly socat = 'socat',
  ) {
    this.published = parsePorts(spec.settings.ports)
  }

  get policy(): NetworkPolicy {
    return {
      hosts: [...this.hosts],
      localPorts: [...this.localPorts],
      socketFolders: this.folders.writable,
      allowLocalBinding: this.spec.settings.allowLocalBinding,
    }
  }

  async allow(host: string): Promise<void> {
    this.hosts.add(host)
    const [, name, digits] = LOOPBACK_PORT.exec(host) ?? []
    const port = Number(digits)
    if (!name || this.localPorts.has(port)) return
    this.localPorts.add(port)
    if (LINUX) await this.relays.add({ path: join(this.folders.outward, `${port}.sock`) }, () => dialPort(name, port))
  }

  async mayReach(host: string, port: number | undefined): Promise<boolean> {
    const label = hostLabel(host.toLowerCase(), port)
    this.registries ??= askToolsForRegistries(trustedEnvironment(this.spec), this.closed.signal)
    if ((await this.registries).includes(label)) return true
    if (!this.reported.has(label) && this.reported.size < MAX_REPORTED_HOSTS && !this.closed.signal.aborted) {
      this.reported.add(label)
      this.spec.onHostRefused(label)
    }
    return false
  }

  /** Lines of bash that make the allowed ports of the host's loopback answer on the command's own. */
  outwardScript(): string[] {
    // The library also exempts private ranges from its proxy, to which there is no other route.
    const direct = quote(LOOPBACK_NAMES.filter((name) => !this.hosts.has(name)).join(','))
    const ports = LINUX ? [...this.localPorts] : []
    return [
      `export NO_PROXY=${direct} no_proxy=${direct}`,
      ...ports.map((port) => {
        const socket = quote(`UNIX-CONNECT:${join(this.folders.outward, `${port}.sock`)}`)
        const listening = `:${port.toString(16).toUpperCase().padStart(4, '0')} 00000000:0000 0A`
        return `${this.relay(`TCP4-LISTEN:${port},bind=127.0.0.1,reuseaddr`, socket)}
until [[ $(< /proc/net/tcp) == *'${listening}'* ]] || ! kill -0 $! 2>/dev/null; do :; done`
      }),
    ]
  }

  /** Opens the published ports on the host, and returns the lines of bash that lead them to a command. */
  async inwardScript(): Promise<string[]> {
    await (this.publishing ??= Promise.all(this.published.map((pair) => this.publish(pair))))
    return (LINUX ? this.published : []).map(({ host, sandbox }) => {
      const socket = quote(join(this.folders.inward, `${host}.sock`))
      // A dev server that listens on "localhost" may have taken either address family.
      const dial = ['TCP4:127.0.0.1', 'TCP6:[::1]'].map((to) => `${quote(this.socat)} -t 60 - '${to}:${sandbox}'`)
      return `rm -f ${socket}; DIAL=${quote(dial.join(' || '))} ${this.relay(`UNIX-LISTEN:${socket}`, `'SYSTEM:eval $DIAL'`)}
until [ -S ${socket} ] || ! kill -0 $! 2>/dev/null; do :; done`
    })
  }

  close(): void {
    this.closed.abort()
    this.relays.close()
  }

  private relay(listen: string, to: string): string {
    return `${quote(this.socat)} -t 60 ${listen},fork,backlog=4096 ${to} >/dev/null 2>&1 &`
  }

  private async publish({ host, sandbox }: PortPair): Promise<void> {
    const warn = (cause: string): void => this.spec.onWarning(`Port ${host} is not published: ${cause}`)
    if (!LINUX && host === sandbox) return
    const path = join(this.folders.inward, `${host}.sock`)
    await this.relays
      .add({ host: '127.0.0.1', port: host }, () => (LINUX ? dialSandboxSocket(path) : dialPort('localhost', sandbox)))
      .catch((error: NodeJS.ErrnoException) =>
        warn(error.code === 'EADDRINUSE' ? 'it is in use. Free it, or choose another.' : messageOf(error)),
      )
  }
}
