import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, readdirSync, realpathSync, symlinkSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { build } from 'vite'
import { onTestFinished } from 'vitest'
import { testUser } from './cli-user'
import type { scratchUser } from './sandbox'

/** Prints `own` twice if the repository is writable, the home hidden and Electron's switch gone. */
export const CONFINEMENT_CHECK = `file=$(mktemp own.XXXXXX) && echo own > "$file" && cat "$file" ../data/token 2>/dev/null; printf %s "$ELECTRON_RUN_AS_NODE"`

/** Runs a script in the user's sandbox from a process of its own, installed under the user's hidden home. */
export async function startDriver(
  user: ReturnType<typeof scratchUser>,
  script: string,
  { runtime = process.execPath, unprivileged = false, helpersDir = '' } = {},
) {
  const account = testUser(unprivileged, user.root)
  const [app, built] = [join(user.home, 'app'), 'out/main']
  await build({
    configFile: false,
    logLevel: 'error',
    resolve: { alias: { '@shared': resolve('src/shared'), '@main': resolve('src/main') } },
    define: helpersDir ? { __dirname: JSON.stringify(helpersDir) } : {},
    ssr: { noExternal: true },
    build: {
      ssr: 'test/support/sandbox-driver.ts',
      target: 'node20.19',
      outDir: join(app, built),
      rolldownOptions: { output: { format: 'cjs', entryFileNames: 'driver.js' } },
    },
  })
  for (const name of readdirSync(built)) cpSync(join(built, name), join(app, built, name), { recursive: true })
  account.own(user.root)
  symlinkSync(realpathSync(join(account.packageRoot(), 'node_modules')), join(app, 'node_modules'))

  const child = spawn(
    account.readable(runtime),
    [join(app, built, 'driver.js'), user.kind, JSON.stringify(user.spec()), script],
    {
      ...account.ids,
      cwd: user.home,
      env: { ...user.hostEnv, ELECTRON_RUN_AS_NODE: '1' },
      stdio: ['ignore', 'pipe', 'inherit'],
    },
  )
  onTestFinished(() => void child.kill('SIGKILL'))
  let text = ''
  child.stdout.on('data', (chunk) => (text += chunk))
  return {
    child,
    closed: once(child, 'close'),
    tmpDir: () => text.split('\n')[0]!,
    lines: () => text.split('\n').slice(1),
  }
}
