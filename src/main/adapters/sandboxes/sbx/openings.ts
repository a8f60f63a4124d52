import { appendFile, mkdir, readFile, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { ask } from '../guest/client'
import { portArgs, type Sbx } from './cli'

/**
 * The hosts and ports that we opened for one VM. sbx would keep them for good, so each is written down first and taken
 * back at the end, by a later engine if this one dies.
 */
export class Openings {
  private readonly file: string

  constructor(
    private readonly sbx: Sbx,
    private readonly name: string,
    stateDir: string,
  ) {
    this.file = join(stateDir, `${name}.opened`)
  }

  async allow(hosts: string[]): Promise<void> {
    // One star matches one label there, and any number in our settings.
    const patterns = hosts.map((host) => host.replace(/^\*/, '**'))
    const added = await this.note('host', patterns)
    if (added.length > 0) await ask(this.sbx, ['policy', 'allow', 'network', '--sandbox', this.name, added.join(',')])
  }

  async publish(pair: string): Promise<void> {
    if ((await this.note('port', [pair])).length > 0)
      await ask(this.sbx, portArgs(this.sbx, 'publish', this.name, pair))
  }

  /** Each may have gone already, or never have been granted. */
  async takeBack(): Promise<void> {
    const hosts = await this.noted('host')
    const calls = (await this.noted('port')).map((pair) => portArgs(this.sbx, 'unpublish', this.name, pair))
    if (hosts.length > 0) calls.push(['policy', 'rm', 'network', '--sandbox', this.name, '--resource', hosts.join(',')])
    await Promise.allSettled(calls.map((args) => ask(this.sbx, args)))
    await rm(this.file, { force: true })
  }

  private async note(kind: string, values: string[]): Promise<string[]> {
    const earlier = await this.noted(kind)
    const added = [...new Set(values)].filter((value) => !earlier.includes(value))
    await mkdir(dirname(this.file), { recursive: true })
    await appendFile(this.file, added.map((value) => `${kind} ${value}\n`).join(''))
    return added
  }

  private async noted(kind: string): Promise<string[]> {
    const lines = (await readFile(this.file, 'utf8').catch(() => '')).split('\n')
    return lines.filter((line) => line.startsWith(`${kind} `)).map((line) => line.slice(kind.length + 1))
  }
}
