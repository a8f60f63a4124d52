import { basename, dirname, join } from 'node:path'
import { MINUTE_MS } from '@shared/format'
import { runCommand } from '@main/adapters/checks/run-checks'
import { childrenOf, statOf } from '@main/adapters/process/paths'
import { shell } from '@main/adapters/process/shell'
import type { SandboxSession } from '@main/adapters/sandboxes/sandbox'
import { ok, outputEnd, type Progress, warning } from './findings'
import { failingInside } from './look-inside'
import { allowHosts } from './remedies'
import type { Target } from './target'

interface Manager {
  program: string
  /** Any of these shows that the project uses it. */
  files: string[]
  /** Fetches one small, long-lived package into the working folder, past every cache, and runs none of its code. */
  download: string
}

const NODE_PROJECT = 'echo {} > package.json; cp "$project/.npmrc" "$project/.yarnrc" . 2>/dev/null;'
const CRATE = '[package]\\nname="trial"\\nversion="0.0.0"\\n[lib]\\npath="lib.rs"\\n[dependencies]\\nitoa="=1.0.1"\\n'
const POM =
  '<project><modelVersion>4.0.0</modelVersion><artifactId>trial</artifactId><parent><groupId>org.sonatype.oss</groupId>' +
  '<artifactId>oss-parent</artifactId><version>9</version></parent><packaging>pom</packaging></project>'

// prettier-ignore
const MANAGERS: Manager[] = [
  { program: 'npm', files: ['package-lock.json'], download: `${NODE_PROJECT} npm pack is-number@7.0.0 --cache cache --fetch-retries 0` },
  { program: 'pnpm', files: ['pnpm-lock.yaml'], download: `${NODE_PROJECT} pnpm add is-number@7.0.0 --ignore-scripts --store-dir store --fetch-retries 0` },
  { program: 'yarn', files: ['yarn.lock'], download: `${NODE_PROJECT} : > yarn.lock; YARN_CACHE_FOLDER=cache YARN_ENABLE_GLOBAL_CACHE=0 YARN_IGNORE_SCRIPTS=1 yarn add is-number@7.0.0` },
  { program: 'bun', files: ['bun.lock', 'bun.lockb'], download: `${NODE_PROJECT} BUN_INSTALL_CACHE_DIR=cache bun add is-number@7.0.0 --ignore-scripts` },
  { program: 'uv', files: ['uv.lock'], download: 'uv pip install --no-cache --no-deps --no-build --target out iniconfig' },
  { program: 'pip3', files: ['requirements.txt', 'poetry.lock', 'Pipfile.lock'], download: 'pip3 download --no-cache-dir --no-deps --only-binary :all: --retries 0 iniconfig' },
  { program: 'go', files: ['go.sum'], download: 'GOPATH=$PWD/go GOFLAGS=-modcacherw go mod download rsc.io/quote@v1.5.2' },
  { program: 'cargo', files: ['Cargo.lock'], download: `printf '${CRATE}' > Cargo.toml; cp ~/.cargo/config.toml . 2>/dev/null; CARGO_HOME=$PWD CARGO_NET_RETRY=0 cargo fetch` },
  { program: 'mvn', files: ['pom.xml'], download: `echo '${POM}' > pom.xml; mvn -B -q -Dmaven.repo.local=repository validate` },
  { program: 'gem', files: ['Gemfile.lock'], download: 'gem fetch rake' },
]

/** The managers of the project and of the projects directly in it, each with the first folder that uses it. */
function managersIn(projectDir: string): (Manager & { folder: string })[] {
  const folders = [projectDir, ...childrenOf(projectDir).filter((path) => !/^\.|^node_modules$/.test(basename(path)))]
  return MANAGERS.flatMap((manager) => {
    const file = folders.flatMap((folder) => manager.files.map((name) => join(folder, name))).find(statOf)
    return file ? { ...manager, folder: dirname(file) } : []
  })
}

/**
 * A registry may serve its files from a second host, which only a real download finds. `refused` fills with the hosts
 * that the sandbox refuses, and those that are named here are taken out.
 */
export async function tryDownloads(
  { checkout, settings }: Target,
  session: SandboxSession,
  progress: Progress,
  { signal, refused }: { signal: AbortSignal; refused: string[] },
): Promise<void> {
  // The other two refuse no host.
  if (settings.sandbox !== 'builtin' && settings.sandbox !== 'sbx') return
  const managers = managersIn(checkout.path)
  const programs = managers.map(({ program }) => program)
  const absent = await failingInside(session, 'command -v "$value"', programs)
  for (const { program, download, folder } of managers.filter(({ program }) => !absent.includes(program))) {
    progress.doing(`Trying a download with ${program}`)
    const script = `project=$1; mkdir "$2" && cd "$2" || exit; ${download}`
    const argv = shell(script, folder, join(session.tmpDir, `try-${program}`))
    const { status, output } = await runCommand({ argv }, { exec: session.exec, timeoutMs: MINUTE_MS, signal })
    if (signal.aborted) return
    if (status === 'passed') {
      progress.found(ok('Packages', `${program} can download packages.`))
    } else if (refused.length > 0) {
      const hosts = refused.splice(0)
      const message = `${program} cannot download packages: the sandbox refused ${hosts.join(', ')}.`
      progress.found({ topic: 'Packages', level: 'warning', message, ...allowHosts(settings, hosts) })
    } else {
      const fix = 'Check the network and the registry. If it needs a token, pass that variable: yours is not copied in.'
      progress.found(warning('Packages', `${program} could not download a package.\n${outputEnd(output)}`.trim(), fix))
    }
  }
}
