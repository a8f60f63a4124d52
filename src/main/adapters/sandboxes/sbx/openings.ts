import { appendFile, mkdir, readFile, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { writeFile } from 'atomically'
import { messageOf } from '@shared/errors'
import { ask } from '../guest/client'
import { portArgs, type Sbx } from './cli'

/** How sbx refuses to remove what has gone already, or was never granted. */
const ABSENT = /not found|no (such|matching)|does not exist|not published/i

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

  /** Returns what could not be closed, as a message. That stays on the list, and the next call tries it again. */
  async takeBack(): Promise<string | null> {
    const [hosts, ports] = [await this.noted('host', 'stuck-host'), await this.noted('port', 'stuck-port')]
    const removeHosts = (resource: string): Promise<string> =>
      ask(this.sbx, ['policy', 'rm', 'network', '--force', '--sandbox', this.name, '--resource', resource])
    const unpublish = (pair: string): Promise<string> => ask(this.sbx, portArgs(this.sbx, 'unpublish', this.name, pair))

    const stuck: { kind: string; value: string; cause: string }[] = []
    const closeEach = async (
      kind: string,
      values: string[],
      close: (value: string) => Promise<string>,
    ): Promise<void> => {
      for (const value of values) {
        await close(value).catch((error) => {
          if (!ABSENT.test(messageOf(error))) stuck.push({ kind, value, cause: messageOf(error) })
        })
      }
    }
    if (hosts.length > 0) {
      await removeHosts(hosts.join(',')).catch(async (error) => {
        // One absent host fails the whole call.
        if (ABSENT.test(messageOf(error))) await closeEach('host', hosts, removeHosts)
        else stuck.push(...hosts.map((value) => ({ kind: 'host', value, cause: messageOf(error) })))
      })
    }
    await closeEach('port', ports, unpublish)

    if (!stuck[0]) return rm(this.file, { force: true }).then(() => null)
    await writeFile(this.file, stuck.map(({ kind, value }) => `stuck-${kind} ${value}\n`).join(''))
    const open = stuck.map(({ kind, value }) => `${kind} ${value}`).join(', ')
    return `The sandbox ${this.name} is still open to ${open}, because ${stuck[0].cause}\nThe next run tries again. To close all now, run: sbx rm ${this.name}`
  }

  private async note(kind: string, values: string[]): Promise<string[]> {
    const earlier = await this.noted(kind)
    const added = [...new Set(values)].filter((value) => !earlier.includes(value))
    await mkdir(dirname(this.file), { recursive: true })
    await appendFile(this.file, added.map((value) => `${kind} ${value}\n`).join(''))
    return added
  }

  private async noted(...kinds: string[]): Promise<string[]> {
    const lines = (await readFile(this.file, 'utf8').catch(() => '')).split('\n').map((line) => line.split(' '))
    return [...new Set(lines.flatMap(([kind = '', value = '']) => (kinds.includes(kind) ? value : [])))]
  }
}
