// Installs what a set of tests needs, and runs it. Further arguments go to Vitest: npm test -- src/main/adapters/plans
import { join } from 'node:path'
import { buildIfStale } from './lib/build.mjs'
import { installPackages } from './lib/packages.mjs'
import { installPrograms } from './lib/programs.mjs'
import { fail, npm, root, run } from './lib/project.mjs'

const onLinux = (...needs) => (process.platform === 'linux' ? needs : [])

const SANDBOX = [
  { programs: ['git'], package: 'git' },
  { programs: ['ps'], package: 'procps', dnf: 'procps-ng', pacman: 'procps-ng' },
  { programs: ['curl'], package: 'curl' },
  { programs: ['ssh'], package: 'openssh', 'apt-get': 'openssh-client', dnf: 'openssh-clients' },
  { programs: ['rg'], package: 'ripgrep' },
  ...onLinux({ programs: ['bwrap'], package: 'bubblewrap' }, { programs: ['socat'], package: 'socat' }),
]
const BROWSER = onLinux({ programs: ['chromium', 'chromium-browser', 'google-chrome'], package: 'chromium' })
const DESKTOP = onLinux(
  { programs: ['Xvfb'], package: 'xvfb', dnf: 'xorg-x11-server-Xvfb', pacman: 'xorg-server-xvfb' },
  { programs: ['dbus-daemon'], package: 'dbus' },
  { programs: ['dbus-send'], package: 'dbus-bin', dnf: 'dbus-tools', pacman: 'dbus' },
  { programs: ['notify-send'], package: 'libnotify', 'apt-get': 'libnotify-bin' },
  { programs: ['dunst'], package: 'dunst' },
  { programs: ['trayer'], package: 'trayer' },
  { programs: ['xdotool'], package: 'xdotool' },
)
const SSH_AND_CONTAINERS = onLinux(
  { programs: ['sshd'], package: 'openssh-server', pacman: 'openssh' },
  { programs: ['podman'], package: 'podman' },
  { programs: ['runc'], package: 'runc' },
  { programs: ['busybox'], package: 'busybox', 'apt-get': 'busybox-static' },
  { programs: ['slirp4netns'], package: 'slirp4netns' },
  { programs: ['newuidmap'], package: 'shadow', dnf: 'shadow-utils', 'apt-get': 'uidmap' },
)

/** `agents` holds the arguments of the script that installs the real agent CLIs. */
const SETS = {
  default: { projects: ['unit', 'integration', 'e2e'], needs: [...SANDBOX, ...BROWSER], agents: [] },
  // Chromium's package brings the libraries that Electron needs too.
  desktop: { projects: ['desktop'], needs: [...SANDBOX, ...BROWSER, ...DESKTOP] },
  bench: { projects: ['bench'], needs: [...SANDBOX, ...BROWSER, ...DESKTOP] },
  install: { projects: ['install'], needs: SANDBOX },
  full: {
    projects: ['unit', 'integration', 'e2e', 'install', 'full'],
    needs: [...SANDBOX, ...BROWSER, ...DESKTOP, ...SSH_AND_CONTAINERS],
    agents: ['--all'],
  },
}

const [name, ...vitestArgs] = process.argv.slice(2)
const { projects, needs, agents } = SETS[name]
const needsElectron = ['desktop', 'bench', 'full'].includes(name)

if (process.platform === 'win32') fail('The tests need Linux or macOS. On Windows, run them in WSL.')
installPrograms(needs)
installPackages()
if (agents && run(process.execPath, ['test/agents/install.mjs', ...agents]) !== 0) {
  fail('The agent CLIs for the tests could not be installed. The errors are above.')
}
// Elsewhere the browser is not on PATH, so Playwright brings its own.
if (process.platform !== 'linux' && projects.includes('e2e'))
  npm(['exec', '--', 'playwright-core', 'install', 'chromium'])
// Loading the package downloads the binary.
if (needsElectron && run(process.execPath, ['-e', 'require("electron")']) !== 0) {
  fail("Electron's binary could not be downloaded. Set ELECTRON_OVERRIDE_DIST_PATH to a folder that holds one.")
}
buildIfStale()

const vitest = join(root, 'node_modules', 'vitest', 'vitest.mjs')
process.exit(
  run(process.execPath, [vitest, 'run', ...projects.map((project) => `--project=${project}`), ...vitestArgs]),
)
