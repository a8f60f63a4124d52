import { spawn } from 'node:child_process'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Client } from '@shared/contract'
import type { RepoStatus } from '@shared/model/status'
import { routes } from '@shared/routes'
import { dataFolder } from '@main/api/host/data-folder'
import { hasScreen } from '@main/adapters/process/screen'
import { withEngine } from './engine'
import { launchApp } from './launch-app'
import { print } from './output/print'

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'open', win32: 'explorer' }

interface ShowOptions {
  repo?: RepoStatus
  wait?: boolean
  /** Called once the UI has an engine. */
  onReady?: (client: Client) => Promise<unknown>
}

/** Opens the desktop app. Where that cannot be done, says why and serves the same UI to a browser. */
export async function showUi({ repo, wait = false, onReady }: ShowOptions): Promise<void> {
  const hasDisplay = hasScreen(process.env)
  const obstacle = hasDisplay
    ? await launchApp(repo ? [`--open=${repo.path}`] : [], wait)
    : { cause: 'There is no display' }
  if (!obstacle) {
    if (onReady) await withEngine(onReady)
    return print('Nightloop is open.')
  }

  print(`${obstacle.cause}, so Nightloop serves its UI to a browser instead.`)
  if (obstacle.fix) print(obstacle.fix)
  const { serveUi } = await import('./serve-ui')
  await serveUi({
    route: repo && routes.repo(repo.id),
    async onReady(url, client) {
      await onReady?.(client)
      if (hasDisplay) await openBrowser(url)
    },
  })
}

/** Through a private file, since other users can read a command line and the address holds the token. */
async function openBrowser(url: string): Promise<void> {
  const page = join(dataFolder(), 'open.html')
  await writeFile(page, `<meta http-equiv="refresh" content="0; url=${url.replaceAll('&', '&amp;')}">`, { mode: 0o600 })
  // Windows looks for the opener in the working folder first, and ours may be a repository.
  spawn(OPENERS[process.platform] ?? 'xdg-open', [page], { cwd: dataFolder(), detached: true, stdio: 'ignore' })
    .on('error', () => print('No browser could be started. Open the address yourself.'))
    .unref()
}
