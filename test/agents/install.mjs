// Installs the pinned agent CLIs for the tests: Claude Code, or with --all every one.
import { execFileSync } from 'node:child_process'
import { chmodSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

const PACKAGES = {
  claude: '@anthropic-ai/claude-code',
  codex: '@openai/codex',
  copilot: '@github/copilot',
  gemini: '@google/gemini-cli',
  opencode: 'opencode-ai',
}
const { devDependencies: versions } = JSON.parse(readFileSync(new URL('package.json', import.meta.url), 'utf8'))

// Outside the project and the home, because tests that start as root run the agents as an unprivileged user.
const cache = process.env.NIGHTLOOP_TEST_AGENTS ?? join(tmpdir(), `nightloop-test-agents-${process.getuid()}`)

/** Installs the CLI unless it is there already, and returns the folder to put on PATH. */
export function installAgent(name) {
  const version = versions[PACKAGES[name]]
  const prefix = join(cache, `${name}-${version}`)
  mkdirSync(cache, { recursive: true })
  if (statSync(cache).uid !== process.getuid()) {
    throw new Error(`${cache} belongs to another user. Set NIGHTLOOP_TEST_AGENTS to a folder of your own.`)
  }
  if (!existsSync(prefix)) install(name, `${PACKAGES[name]}@${version}`, prefix)
  return join(prefix, 'bin')
}

/** The finished folder is moved into place, so that an interrupted or a parallel install leaves no broken copy. */
function install(name, spec, prefix) {
  console.error(`Installing ${spec} into ${prefix}`)
  const staging = mkdtempSync(`${prefix}-`)
  // These two put their native program in place with an install script.
  const scripts = name === 'claude' || name === 'opencode'
  const flags = ['--global', `--prefix=${staging}`, `--ignore-scripts=${!scripts}`, '--no-audit', '--no-fund']
  try {
    execFileSync('npm', ['install', ...flags, '--loglevel=error', spec], { cwd: staging, stdio: ['ignore', 2, 2] })
    execFileSync('chmod', ['-R', 'a+rX', staging])
    chmodSync(cache, 0o755)
    renameSync(staging, prefix)
  } catch (error) {
    if (!existsSync(prefix)) throw error
  } finally {
    rmSync(staging, { recursive: true, force: true })
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const name of process.argv.includes('--all') ? Object.keys(PACKAGES) : ['claude']) installAgent(name)
}
