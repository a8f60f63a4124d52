import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { PreflightFinding } from '@shared/contract/setup'
import type { GlobalSettings } from '@shared/model/settings'
import type { Environment } from '@main/adapters/process/command'
import { hostExec } from '@main/adapters/process/exec'
import { forHost } from '@main/adapters/process/host-path'
import { error, ok, warning } from './findings'

const GIGABYTE = 1e9
const LOW_DISK_BYTES = 2 * GIGABYTE
const FULL_DISK_BYTES = 0.1 * GIGABYTE
const POWER_TIMEOUT_MS = 10_000

/** Judges the fullest of the folders that a run writes to. */
export function diskFinding(folders: { path: string; freeBytes: number }[]): PreflightFinding {
  const { path, freeBytes } = folders.reduce((a, b) => (b.freeBytes < a.freeBytes ? b : a))
  const message = `${(freeBytes / GIGABYTE).toFixed(1)} GB free in ${path}.`
  const fix = 'Free some space: builds, checkpoints and transcripts grow through the night.'
  if (freeBytes < FULL_DISK_BYTES) return error('Disk', message, fix)
  return freeBytes < LOW_DISK_BYTES ? warning('Disk', message, fix) : ok('Disk', message)
}

export function powerFinding(onBattery: boolean, { keepAwake }: GlobalSettings): PreflightFinding {
  if (onBattery) {
    return warning('Power', 'This machine is on battery.', 'Plug it in and leave the lid open: a closed laptop sleeps.')
  }
  if (!keepAwake) {
    return warning('Power', 'This machine may sleep during the run.', 'Turn on "Keep awake" in the settings.')
  }
  return ok('Power', 'No battery is draining, and Nightloop asks the machine to stay awake while it works.')
}

export async function isOnBattery(hostEnv: Environment): Promise<boolean> {
  if (process.platform === 'linux') return hasDrainingBattery('/sys/class/power_supply')
  const argv =
    process.platform === 'darwin'
      ? ['pmset', '-g', 'batt']
      : ['powershell.exe', '-NoProfile', '-Command', '(Get-CimInstance Win32_Battery).BatteryStatus']
  const { stdout } = await hostExec({ cwd: '/', env: forHost(hostEnv) })({ argv }, { timeoutMs: POWER_TIMEOUT_MS })
  // Windows numbers its states, and 1 is discharging.
  return /'Battery Power'|^1\s*$/m.test(stdout.toString())
}

export async function hasDrainingBattery(suppliesDir: string): Promise<boolean> {
  const read = (supply: string, file: string): Promise<string> =>
    readFile(join(suppliesDir, supply, file), 'utf8').catch(() => '')
  for (const supply of await readdir(suppliesDir).catch(() => [])) {
    // A wireless mouse is listed too, with the scope "Device".
    const isPeripheral = (await read(supply, 'scope')).trim() === 'Device'
    if (!isPeripheral && (await read(supply, 'status')).trim() === 'Discharging') return true
  }
  return false
}

export function noticeFinding({ notify, notifyWebhooks, webhooks, quietHours }: GlobalSettings): PreflightFinding {
  const topic = 'Notifications'
  const byWebhook = webhooks.length > 0 && notifyWebhooks.includes('blocked')
  if (!notify.includes('blocked') && !byWebhook) {
    return warning(
      topic,
      'Nothing will tell you when an agent is blocked.',
      'Turn that notification on in the settings.',
    )
  }
  const quiet = quietHours ? `, with quiet hours from ${quietHours.from} to ${quietHours.to}` : ''
  const ways = [notify.includes('blocked') && 'on the desktop', byWebhook && 'by webhook'].filter(Boolean).join(' and ')
  return ok(topic, `A block is announced ${ways}${quiet}. Send a test notification to see that it arrives.`)
}
