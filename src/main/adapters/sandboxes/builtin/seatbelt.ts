import { dirname } from 'node:path'
import { NightloopError } from '@shared/errors'

/** System services that ordinary tools fail without. */
export const MACH_SERVICES = [
  // File watchers.
  'com.apple.FSEvents',
  // Rust's HTTP clients, uv's among them, panic if they cannot ask for the proxy settings.
  'com.apple.SystemConfiguration.configd',
  'com.apple.SystemConfiguration.DNSConfiguration',
  // Certificate checks, for Go and whatever else uses the system's. It may fetch an address that a certificate names,
  // which is a narrow way past the allowed hosts. Without it, those programs can reach no host at all.
  'com.apple.trustd.agent',
]

/** The library's last section. It follows the rules for files, and in Seatbelt the last match wins. */
const LAST_SECTION = '\n; Pseudo-terminal (pty) support\n'

/** Adds the rules that the library has no option for to its command line, where the profile is in single quotes. */
export function withOwnRules(wrapped: string, workFolders: string[]): string {
  const at = wrapped.lastIndexOf(LAST_SECTION)
  if (at < 0) throw new NightloopError('internal', "The sandbox library's Seatbelt profile has an unknown layout.")
  const ancestors = [...new Set(workFolders.flatMap(ancestorsOf))].map((path) => `(literal ${JSON.stringify(path)})`)
  const rules = [
    // Bun opens each folder above the working one. This shows the names in them, and nothing of what they hold.
    `(allow file-read-data ${ancestors.join(' ')})`,
    // To listen is harmless. It is connecting to localhost that would open the user's own servers.
    '(allow network-bind network-inbound (local ip "localhost:*"))',
  ]
  return `${wrapped.slice(0, at)}\n${rules.join('\n').replaceAll("'", `'\\''`)}${wrapped.slice(at)}`
}

function ancestorsOf(path: string): string[] {
  const parent = dirname(path)
  return parent === path ? [] : [parent, ...ancestorsOf(parent)]
}
