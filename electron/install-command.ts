import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { pathEntries } from '@main/adapters/process/environment'
import { launcherScript } from '@main/adapters/process/launcher'
import { loginEnvironment } from '@main/adapters/process/login-environment'
import { NightloopError } from '@shared/errors'

const SIGNATURE = 'Installed by the Nightloop app'

/** Writes a `nightloop` command that runs on the app's own runtime, and returns what to tell the user. */
export async function installCommand(): Promise<string> {
  const isWindows = process.platform === 'win32'
  // Both can be written without privileges, and are on most users' PATH.
  const folder = isWindows ? join(homedir(), 'AppData/Local/Microsoft/WindowsApps') : join(homedir(), '.local/bin')
  const file = join(folder, isWindows ? 'nightloop.cmd' : 'nightloop')
  const existing = await readFile(file, 'utf8').catch(() => SIGNATURE)
  if (!existing.includes(SIGNATURE)) {
    throw new NightloopError(
      'conflict',
      `${file} exists and is not the app's. Remove it, then install the command again.`,
    )
  }
  if (process.env.APPIMAGE) {
    throw new NightloopError(
      'usage',
      'An AppImage has no fixed place to run from. Unpack it with --appimage-extract first.',
    )
  }

  await mkdir(folder, { recursive: true })
  await writeFile(file, launcherScript([join(__dirname, 'cli.js')], SIGNATURE), { mode: 0o755 })
  const onPath = pathEntries(await loginEnvironment()).includes(folder)
  return `It is at ${file}. ${onPath ? 'Try' : `Add ${folder} to your PATH, then try`} "nightloop --help" in a terminal.`
}
