import { app, powerMonitor } from 'electron'
import { plural } from '@shared/format'
import { showDialog } from './dialogs'
import type { EngineLink } from './engine-link'

/** Asks before quitting with loops running, and lets the engine end its agents before the process goes. */
export function guardQuit(engine: EngineLink, beforeExit: () => void): void {
  let phase: 'running' | 'asking' | 'closing' | 'closed' = 'running'

  async function leave(): Promise<void> {
    if (phase === 'closing' || phase === 'closed') return
    phase = 'closing'
    try {
      beforeExit()
      await engine.close()
    } finally {
      phase = 'closed'
      // A quit from within the event of the one that was just refused would be ignored.
      setImmediate(() => app.quit())
    }
  }

  app.on('before-quit', (event) => {
    if (phase !== 'closed') event.preventDefault()
    if (phase !== 'running') return
    phase = 'asking'
    void mayQuit(engine).then(async (agreed) => {
      if (agreed) await leave()
      else if (phase === 'asking') phase = 'running'
    })
  })
  // Nobody is there to ask when the system ends the app.
  powerMonitor.on('shutdown', () => void leave())
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    // Chromium took these signals over while starting, and Node takes one back only for its first listener.
    process.removeAllListeners(signal).on(signal, () => void leave())
  }
}

async function mayQuit(engine: EngineLink): Promise<boolean> {
  const overview = await engine.client.call('overview.get', {}).catch(() => null)
  const names = overview?.repos.filter((repo) => repo.run).map((repo) => repo.name) ?? []
  if (names.length === 0) return true

  const { isHosted } = engine
  const consequence = isHosted
    ? 'Quitting stops them. Unfinished work is kept for the next run. To leave them running, close the window instead.'
    : 'They belong to an engine outside this app, and carry on after you quit. You will get no desktop notifications.'
  const { response } = await showDialog({
    type: 'question',
    title: `Quit ${app.name}`,
    message: `${plural(names.length, 'loop is', 'loops are')} running: ${names.join(', ')}`,
    detail: consequence,
    buttons: ['Cancel', isHosted ? 'Stop loops and quit' : 'Quit and leave them running'],
    defaultId: 0,
    cancelId: 0,
    noLink: true,
  })
  if (response === 0) return false
  // Stopped, as opposed to interrupted, so that the next launch does not resume them. Closing ends them in any case.
  if (isHosted) await engine.client.call('runs.stop', {}).catch(() => {})
  return true
}
