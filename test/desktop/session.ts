import { execFile, spawn, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, onTestFinished } from 'vitest'

const TRAY_ARGS = ['--edge', 'top', '--align', 'left', '--widthtype', 'request', '--height', '28']
const DUNST_CONFIG = '[global]\nmarkup = full\nwidth = 420\nfont = Sans 10\n[urgency_normal]\ntimeout = 0\n'

/** A bus with no services to start on demand, so that it holds only what the test put there. */
const busConfig = (dir: string) => `<busconfig><type>session</type><listen>unix:dir=${dir}</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`

export type DesktopSession = Awaited<ReturnType<typeof startSession>>

/** A Linux desktop of its own: a display, a session bus and, unless `bare`, a tray and a notification daemon. */
export async function startSession({ bare = false } = {}) {
  const dir = mkdtempSync(join(tmpdir(), 'nl-desktop-'))
  const env: Record<string, string> = { PATH: process.env.PATH!, HOME: dir, NO_AT_BRIDGE: '1' }
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }))
  const run = async (file: string, ...args: string[]) => (await promisify(execFile)(file, args, { env })).stdout.trim()

  async function start(file: string, ...args: string[]) {
    const child = spawn(file, args, { env, stdio: ['ignore', 'pipe', 'ignore'] })
    await once(child, 'spawn')
    onTestFinished(async () => void (child.kill() && (await once(child, 'exit'))))
    return child
  }
  const firstLine = async (child: ChildProcess) => String(await once(child.stdout!, 'data')).trim()

  writeFileSync(join(dir, 'bus.conf'), busConfig(dir))
  writeFileSync(join(dir, 'dunstrc'), DUNST_CONFIG)
  env.DISPLAY = `:${await firstLine(await start('Xvfb', '-displayfd', '1', '-noreset', '-screen', '0', '1440x960x24'))}`
  env.DBUS_SESSION_BUS_ADDRESS = await firstLine(
    await start('dbus-daemon', `--config-file=${join(dir, 'bus.conf')}`, '--print-address'),
  )
  const notificationCount = async () => Number(await run('dunstctl', 'count', 'displayed'))
  if (!bare) {
    await start('trayer', ...TRAY_ARGS)
    await start('dunst', '-config', join(dir, 'dunstrc'))
    await expect.poll(notificationCount).toBe(0)
  }

  return {
    env: { DISPLAY: env.DISPLAY, DBUS_SESSION_BUS_ADDRESS: env.DBUS_SESSION_BUS_ADDRESS, NO_AT_BRIDGE: '1' },
    run,
    notificationCount,
    clickNotification: () => run('dunstctl', 'action', '0'),

    /** Clears the screen of notifications, and returns all that the daemon has had, newest first. */
    async takeNotifications() {
      await run('dunstctl', 'close-all')
      const [history] = JSON.parse(await run('dunstctl', 'history')).data as Record<string, { data: string }>[][]
      return history!.map(({ summary, body }) => ({ title: summary!.data, body: body!.data }))
    },

    /** Saves a picture of the whole desktop where NIGHTLOOP_SCREENSHOTS names a folder. */
    async screenshot(name: string) {
      const folder = process.env.NIGHTLOOP_SCREENSHOTS
      if (folder) await run('import', '-window', 'root', join(folder, `${name}.png`))
    },
  }
}
