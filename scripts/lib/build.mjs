import { readdirSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { ASIDE, root, run } from './project.mjs'

const SOURCE_FOLDERS = ['src', 'electron', 'resources']
const SOURCE_FILES = ['electron.vite.config.mts', 'package.json', 'package-lock.json']
/** Inside out/main, so that any other build removes it. */
const STAMP = join(root, 'out', 'main', '.built')

function modifiedMs(path) {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0
}

function sources() {
  const folders = SOURCE_FOLDERS.map((folder) => join(root, folder)).filter(modifiedMs)
  const files = folders.flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file)))
  return [...folders, ...files, ...SOURCE_FILES.map((file) => join(root, file))].filter(
    (file) => !/\.test\./.test(file),
  )
}

/** Builds out/ unless it is newer than every source. Throws if the build fails. */
export function buildIfStale() {
  const builtMs = modifiedMs(STAMP)
  if (sources().every((path) => modifiedMs(path) < builtMs)) return
  const startedAt = new Date()
  const electronVite = join(root, 'node_modules', 'electron-vite', 'bin', 'electron-vite.js')
  // A test runner's NODE_ENV would select React's development build.
  const env = { ...process.env, NODE_ENV: 'production' }
  if (run(process.execPath, [electronVite, 'build', '--logLevel', 'error'], { env, stdio: ASIDE }) !== 0) {
    throw new Error('The build failed. Its errors are above.')
  }
  writeFileSync(STAMP, '')
  utimesSync(STAMP, startedAt, startedAt)
}
