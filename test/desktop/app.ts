import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { promisify } from 'node:util'
import type * as Electron from 'electron'
import type { Menu, MessageBoxOptions, NativeImage, Notification } from 'electron'
import { _electron, type ElectronApplication } from 'playwright-core'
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

/**
 * Playwright's `evaluate`, but run from a timer. V8's inspector holds the promise of a call weakly, so a busy main
 * process can collect it; the timer keeps it alive.
 */
function evaluator(electron: ElectronApplication) {
  return <Result, Arg = undefined>(callback: (electron: typeof Electron, arg: Arg) => Result, arg?: Arg) =>
    electron.evaluate(
      (modules, { source, arg }) =>
        new Promise((resolve) => setImmediate(resolve)).then(() => (0, eval)(source)(modules, arg)),
      { source: `(${callback})`, arg: arg as unknown },
    ) as Promise<Awaited<Result>>
}

/** The built app in real Electron, with the same home and data folder as `cli`. */
export async function launchApp(session: DesktopSession, cli: TestCli, ...args: string[]) {
  const env = { ...cli.env, ...session.env }
  const electron = await _electron.launch({ ...appCommand(...args), env, colorScheme: null, timeout: 120_000 })
  const evaluate = evaluator(electron)
  const child = electron.process()
  const exited = once(child, 'exit')
  electron.context().setDefaultTimeout(60_000)

  onTestFinished(async () => void (child.kill() && (await exited)))

  await evaluate(({ Tray, Notification, dialog }) => {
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
    dialog.showMessageBox = async (...args: unknown[]) => {
      observed.dialogs.push(args.at(-1) as MessageBoxOptions)
      return { response: observed.button, checkboxChecked: false }
    }
  })
  const windowCount = () => evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows().length)

  return {
    electron,
    evaluate,
    exited,
    windowCount,
    pid: await evaluate(() => process.pid),
    dialogs: () => evaluate(() => observed.dialogs),
    trayLabels: () => evaluate(() => observed.menu?.items.map(({ label }) => label).filter(Boolean) ?? []),

    keepsAwake: () => evaluate(({ powerSaveBlocker }) => [0, 1, 2].some((id) => powerSaveBlocker.isStarted(id))),

    /** Read through the main process, since Playwright gives up on a page that has crashed. */
    pageText: (): Promise<string> =>
      evaluate(({ BrowserWindow }) => {
        const contents = BrowserWindow.getAllWindows()[0]?.webContents
        return contents && !contents.isLoading() ? contents.executeJavaScript('document.body.innerText') : ''
      }),

    /** Sends the event that macOS and Windows would; Linux has no inline replies. */
    replyToNotification: (reply: string) =>
      evaluate((_electron, reply) => observed.notification!.emit('reply', { reply }), reply),

    /** As above, for the button with this label. */
    pressInNotification: (label: string) =>
      evaluate((_electron, label) => {
        const actionIndex = observed.notification!.actions.findIndex(({ text }) => text === label)
        return observed.notification!.emit('action', { actionIndex })
      }, label),

    /** The name of the file in resources/icons/tray that the tray shows. */
    async trayIcon() {
      const files = readdirSync(TRAY_ICONS)
      const index = await evaluate(
        ({ nativeImage }, paths) =>
          paths.findIndex((path) => observed.image?.toBitmap().equals(nativeImage.createFromPath(path).toBitmap())),
        files.map((file) => join(TRAY_ICONS, file)),
      )
      return files[index]?.replace('.png', '')
    },

    /** Clicks an item, given a part of the label at each level. */
    clickMenu: (which: 'tray' | 'app', ...labels: string[]) =>
      evaluate(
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
      await evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.close())
      await expect.poll(windowCount).toBe(0)
    },

    /** Asks to quit, and answers the question, if there is one, with this button. */
    quit: (button: number) =>
      evaluate(({ app }, button) => {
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
