// npm run dev: the app with hot reload. Further arguments go to electron-vite: npm run dev -- --inspect
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { installPackages } from './lib/packages.mjs'
import { fail, root, run, say } from './lib/project.mjs'

installPackages()

function electronPath() {
  try {
    // Loading the package downloads the binary, which electron-vite does not do.
    return createRequire(import.meta.url)('electron')
  } catch {
    return fail(
      "Electron's binary could not be downloaded. Set ELECTRON_OVERRIDE_DIST_PATH to a folder that holds one.",
    )
  }
}

// Each rebuild restarts the engine, so it keeps away from the data folder of your real loops.
const { default: envPaths } = await import('env-paths')
const home = process.env.NIGHTLOOP_HOME || envPaths('nightloop', { suffix: 'dev' }).data
say(`The data folder is ${home}.`)

const env = { ...process.env, NIGHTLOOP_HOME: home, ELECTRON_EXEC_PATH: electronPath() }
// Chromium refuses to start its own sandbox as root.
const rootFlags = process.getuid?.() === 0 ? ['--noSandbox'] : []
const electronVite = join(root, 'node_modules', 'electron-vite', 'bin', 'electron-vite.js')
process.exit(run(process.execPath, [electronVite, 'dev', '--watch', ...rootFlags, ...process.argv.slice(2)], { env }))
