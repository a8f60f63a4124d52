import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { quote } from '@main/adapters/process/shell'

/** Why the app does not open, as a clause, and what would mend it. */
export interface Obstacle {
  cause: string
  fix?: string
}

const NO_SANDBOX = /SUID sandbox helper|No usable sandbox|Failed to move to new namespace/
const PROFILE = '/etc/apparmor.d/nightloop'

interface Start {
  log: string
  executable: string
  /** Where a file for the user to install may be put. */
  folder: string
  /** AppArmor lets only programs with a profile make user namespaces, as on Ubuntu 24.04 and later. */
  restricted: boolean
}

/** The known causes for which Electron aborts before any of our code runs; null if its output shows none. */
export function knownFailure({ log, executable, folder, restricted }: Start): Obstacle | null {
  const library = /error while loading shared libraries: ([\w.+-]+)/.exec(log)?.[1]
  if (library) return { cause: `Electron needs the library ${library}`, fix: 'Install the package that holds it.' }
  if (!NO_SANDBOX.test(log)) return null
  if (!restricted) {
    return {
      cause: 'This kernel or container refuses the user namespaces that Electron needs for its own sandbox',
      fix: 'To use the app, allow unprivileged user namespaces.',
    }
  }
  const file = join(folder, 'nightloop.apparmor')
  writeFileSync(
    file,
    `abi <abi/4.0>,\nprofile nightloop ${JSON.stringify(executable)} flags=(unconfined) {\n  userns,\n}\n`,
  )
  return {
    cause: 'AppArmor keeps Electron from starting its own sandbox',
    fix: `To use the app, give Electron a profile once:\n  sudo install -m 644 ${quote(file)} ${PROFILE} && sudo apparmor_parser -r ${PROFILE}`,
  }
}
