import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { promisify } from 'node:util'
import type { Menu, MessageBoxOptions, NativeImage, Notification } from 'electron'
import { _electron } from 'playwright-core'
import { expect, onTestFinished } from 'vitest'
import type { TestCli } from '../support/cli'
import { PROJECT_ROOT } from '../support/cli-user'
import type { DesktopSession } from './session'

const TRAY_ICONS = join(PROJECT_ROOT, 'resources/icons/tray')

/** What the app has handed to Electron, which has no way to read a tray or to click a native dialog. */
interface Observed {
  menu?: Menu
  image?: NativeImage
  notification?: Notification
  dialogs: MessageBoxOptions[]
  /** The button that the next dialog is answered with. */
  button: number
}
declare const observed: Observed

export function appCommand(...args: string[]) {
  const executablePath: string = createRequire(import.meta.url)('electron')
  // Chromium's sandbox refuses to run as root.
  return { executablePath, args: [PROJECT_ROOT, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []), ...args] }
}

/** Playwright calls `process.getBuiltinModule`, which an older Electron lacks, and it drops NODE_OPTIONS. */
function launcherFor(executablePath: string, dir: string) {
  const [launcher, preload] = [join(dir, 'electron.sh'), join(dir, 'preload.cjs')]
  writeFileSync(preload, 'process.getBuiltinModule ??= require; delete process.env.NODE_OPTIONS')
  writeFileSync(launcher, `#!/bin/sh\nNODE_OPTIONS='--require ${preload}' exec '${executablePath}' "$@"\n`, {
    mode: 0o755,
  })
  return launcher
}

/** The built app in real Electron, with the same home and data folder as `cli`. */
export async function launchApp(session: DesktopSession, cli: TestCli, ...args: string[]) {
  const env = { ...cli.env, ...session.env }
  const command = appCommand(...args)
  const executablePath = launcherFor(command.executablePath, cli.scratch)
  const electron = await _electron.launch({ ...command, executablePath, env, colorScheme: null, timeout: 120_000 })
  const child = electron.process()
  const exited = once(child, 'exit')
  electron.context().setDefaultTimeout(60_000)

  onTestFinished(async () => void (child.kill() && (await exited)))

  await electron.evaluate(({ Tray, Notification, dialog }) => {
    Object.assign(globalThis, { observed: { dialogs: [], button: 0 } })
    const { setContextMenu, setImage } = Tray.prototype
    Tray.prototype.setContextMenu = function (menu) {
      setContextMenu.call(this, (observed.menu = menu!))
    }
    Tray.prototype.setImage = function (image) {
      setImage.call(this, (observed.image = image as NativeImage))
    }
    const { show } = Notification.prototype
    Notification.prototype.show = function () {
      show.call((observed.notification = this))
    }
    dialog.showMessageBox = async (options: unknown) => {
      observed.dialogs.push(options as MessageBoxOptions)
      return { response: observed.button, checkboxChecked: false }
    }
  })
  const windowCount = () => electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows().length)

  return {
    electron,
    exited,
    windowCount,
    pid: await electron.evaluate(() => process.pid),
    dialogs: () => electron.evaluate(() => observed.dialogs),
    trayLabels: () => electron.evaluate(() => observed.menu?.items.map(({ label }) => label).filter(Boolean) ?? []),

    keepsAwake: () =>
      electron.evaluate(({ powerSaveBlocker }) => [0, 1, 2].some((id) => powerSaveBlocker.isStarted(id))),

    /** Read through the main process, since Playwright gives up on a page that has crashed. */
    pageText: (): Promise<string> =>
      electron.evaluate(({ BrowserWindow }) => {
        const contents = BrowserWindow.getAllWindows()[0]?.webContents
        return contents && !contents.isLoading() ? contents.executeJavaScript('document.body.innerText') : ''
      }),

    /** Sends the event that macOS and Windows would; Linux has no inline replies. */
    replyToNotification: (reply: string) =>
      electron.evaluate((_electron, reply) => observed.notification!.emit('reply', { reply }), reply),

    /** The name of the file in resources/icons/tray that the tray shows. */
    async trayIcon() {
      const files = readdirSync(TRAY_ICONS)
      const index = await electron.evaluate(
        ({ nativeImage }, paths) =>
          paths.findIndex((path) => observed.image?.toBitmap().equals(nativeImage.createFromPath(path).toBitmap())),
        files.map((file) => join(TRAY_ICONS, file)),
      )
      return files[index]?.replace('.png', '')
    },

    /** Clicks an item, given a part of the label at each level. */
    clickMenu: (which: 'tray' | 'app', ...labels: string[]) =>
      electron.evaluate(
        ({ Menu }, { which, labels }) => {
          let menu = which === 'tray' ? observed.menu : Menu.getApplicationMenu()
          for (const label of labels) {
            const item = menu!.items.find((candidate) => candidate.label.includes(label))!
            menu = item.submenu
            if (!menu) item.click()
          }
        },
        { which, labels },
      ),

    async closeWindow() {
      await electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.close())
      await expect.poll(windowCount).toBe(0)
    },

    /** Asks to quit, and answers the question, if there is one, with this button. */
    quit: (button: number) =>
      electron.evaluate(({ app }, button) => {
        observed.button = button
        setImmediate(() => app.quit())
      }, button),

    /** Starts the app a second time, and waits for that process to end. */
    async launchAgain(...more: string[]) {
      const { executablePath, args } = appCommand(...more)
      await promisify(execFile)(executablePath, args, { env })
    },
  }
}
