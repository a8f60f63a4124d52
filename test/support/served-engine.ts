import { readdirSync, readlinkSync } from 'node:fs'
import { attachEngine } from '@main/api/host/attach-engine'
import type { TestCli } from './cli'

/** An engine in a process of its own, as `serve` runs it, with a client. */
export async function serveEngine(cli: TestCli) {
  const served = await cli.serve()
  const { client } = (await attachEngine(cli.dataFolder))!
  return {
    ...served,
    client,
    overview: () => client.call('overview.get', {}),
    /** As a crash would: it gets no chance to tidy up. */
    async kill() {
      served.child.kill('SIGKILL')
      await served.done
    },
  }
}

/** The processes whose working folder is inside `dir`. Linux only: elsewhere there is no /proc to ask. */
export function processesIn(dir: string) {
  if (process.platform !== 'linux') return []
  return readdirSync('/proc').filter((pid) => {
    try {
      return /^\d+$/.test(pid) && `${readlinkSync(`/proc/${pid}/cwd`)}/`.startsWith(`${dir}/`)
    } catch {
      return false
    }
  })
}
