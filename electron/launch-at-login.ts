import { mkdir, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { app } from 'electron'

const HIDDEN_FLAG = '--hidden'

/** An app that starts with the session stays in the tray. */
export function wasLaunchedAtLogin(argv: string[]): boolean {
  return argv.includes(HIDDEN_FLAG)
}

export function startsHidden(): boolean {
  return process.platform === 'darwin' ? app.getLoginItemSettings().wasOpenedAtLogin : wasLaunchedAtLogin(process.argv)
}

export async function setLaunchAtLogin(openAtLogin: boolean): Promise<void> {
  const args = [...(app.isPackaged ? [] : [app.getAppPath()]), HIDDEN_FLAG]
  if (process.platform !== 'linux')
    return app.setLoginItemSettings({ openAtLogin, args: args.map((arg) => `"${arg}"`) })

  const file = join(app.getPath('appData'), 'autostart', 'nightloop.desktop')
  if (!openAtLogin) return rm(file, { force: true })
  // An AppImage is mounted somewhere else each time.
  const command = [process.env.APPIMAGE ?? process.execPath, ...args].map(quoteForDesktopEntry).join(' ')
  await mkdir(dirname(file), { recursive: true })
  await writeFile(file, `[Desktop Entry]\nType=Application\nName=${app.name}\nIcon=nightloop\nExec=${command}\n`)
}

/** An Exec value is unescaped twice: as a string, then as a command line. */
function quoteForDesktopEntry(argument: string): string {
  return `"${argument
    .replace(/["`$\\]/g, '\\$&')
    .replaceAll('\\', '\\\\')
    .replaceAll('%', '%%')}"`
}
