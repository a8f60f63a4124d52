import { randomBytes } from 'node:crypto'
import { join } from 'node:path'
import type { Client } from '@shared/contract'
import { startWebServer } from '@main/api/transport/web-server'
import { dataFolder } from '@main/api/host/data-folder'
import { hostEngine } from '@main/api/host/host-engine'
import { onStopSignal } from '@main/api/host/stop-signals'
import { print, printAside } from './output/print'
import { paint } from './output/text'

export interface ServeOptions {
  port?: number
  origins?: string[]
  /** Where the UI opens. */
  route?: string
  onReady?(url: string, client: Client): Promise<void>
}

/** Serves the UI until it is interrupted. It shares an engine that is already running, and takes over if that ends. */
export async function serveUi({ port = 0, origins = [], ...options }: ServeOptions): Promise<never> {
  const token = randomBytes(32).toString('base64url')
  const fragment = `/#token=${token}${options.route ? `&route=${encodeURIComponent(options.route)}` : ''}`
  const folder = join(__dirname, '..', 'renderer')
  const interrupted = untilAskedToEnd()

  for (let first = true; ; first = false) {
    const engine = await hostEngine(dataFolder(), 'serve')
    try {
      const server = await startWebServer({ client: engine.client, folder, port, token, origins })
      port = server.port
      if (first) {
        announce(
          [server.origin, ...origins].map((origin) => origin + fragment),
          engine.hosted,
        )
        await options.onReady?.(server.origin + fragment, engine.client)
      } else print('The other engine has ended. The address stays the same.')
      const done = await Promise.race([interrupted, ...(engine.hosted ? [] : [engine.disconnected])])
      if (done) printAside('Stopping…')
      await server.close()
      if (done) break
    } finally {
      await engine.close()
    }
  }
  process.exit()
}

/** This process may host the engine, so it must not end before the engine has stopped its agents. */
function untilAskedToEnd(): Promise<true> {
  for (const stream of [process.stdout, process.stderr]) stream.removeAllListeners('error').on('error', () => {})
  return new Promise((resolve) => {
    onStopSignal((signal) => {
      // Node undoes what nohup does about SIGHUP, but nohup also takes the output off the terminal.
      if (signal === 'SIGHUP' && !process.stderr.isTTY) return
      resolve(true)
    })
  })
}

function announce(urls: string[], hosted: boolean): void {
  for (const url of urls) print('Nightloop is at ', paint('accent', url))
  const ending = hosted
    ? 'Ctrl-C ends the engine and its loops.'
    : 'Another process hosts the engine, so loops outlast Ctrl-C.'
  print(paint('dim', `Whoever has this address can run commands as you. ${ending}`))
}
