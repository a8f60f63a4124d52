import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { PreflightFinding } from '@shared/contract/setup'
import type { GlobalSettings } from '@shared/model/settings'
import type { WebhookResult } from '@main/engine'
import type { Environment } from '@main/adapters/process/command'
import { hostExec } from '@main/adapters/process/exec'
import { forHost } from '@main/adapters/process/host-path'
import { hasScreen } from '@main/adapters/process/screen'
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

export function webhookFindings(results: WebhookResult[]): PreflightFinding[] {
  const fix = 'Mend it in the settings, then send a test notification.'
  return results.flatMap(({ target, problem }) =>
    problem === null ? [] : warning('Notifications', `${target} failed when it was last called. ${problem}`, fix),
  )
}

/** `watchers` counts the open apps and browser tabs, without which no desktop notification is shown. */
export function noticeFinding(
  settings: GlobalSettings,
  watchers: number,
  hostEnv: Environment,
  hasChat = false,
): PreflightFinding {
  const { notify, notifyWebhooks, webhooks, quietHours } = settings
  const topic = 'Notifications'
  const silence = 'Nothing will tell you when an agent is blocked'
  const byWebhook = webhooks.length > 0 && notifyWebhooks.includes('blocked')
  const byChat = hasChat && notifyWebhooks.includes('blocked')
  const onDesktop = notify.includes('blocked') && watchers > 0
  if (onDesktop || byWebhook || byChat) {
    const quiet = quietHours ? `, with quiet hours from ${quietHours.from} to ${quietHours.to}` : ''
    const ways = [
      onDesktop && 'on the desktop while Nightloop is open',
      byWebhook && 'by webhook',
      byChat && 'on Telegram',
    ].filter(Boolean)
    return ok(
      topic,
      `A block is announced ${ways.join(' and ')}${quiet}. "nightloop test-notice" shows that it arrives.`,
    )
  }
  if (!notify.includes('blocked')) return warning(topic, `${silence}.`, 'Turn that notification on in the settings.')
  const webhook = 'a webhook in the settings, then try "nightloop test-notice".'
  return hasScreen(hostEnv)
    ? warning(
        topic,
        `${silence}: desktop notifications need the app, which is not open.`,
        `Run "nightloop open", or add ${webhook}`,
      )
    : warning(topic, `${silence}: there is no display for desktop notifications.`, `Add ${webhook}`)
}
