import { execFile, spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { afterAll, beforeAll, describe, it } from 'vitest'
import { expectWorkingInstall, installFolder, npm, packTarball } from '../support/cli-install'
import { PROJECT_ROOT } from '../support/cli-user'
import { needs } from '../support/needs'

const INSTALL_HANG_MS = 1_800_000
const hasMicromamba = spawnSync('micromamba', ['--version']).status === 0
/** This installs the last commit, not the work tree. */
const GIT_URL = `git+${pathToFileURL(PROJECT_ROOT).href}`

describe.for([20, 24])('on Node %i', { timeout: INSTALL_HANG_MS }, (major) => {
  const isThisNode = process.versions.node.startsWith(`${major}.`)
  const test = it.runIf(needs(isThisNode || hasMicromamba, `Node ${major}, or micromamba to install it`))
  let environment
  let nodeBin

  beforeAll(async () => {
    if (isThisNode) return
    environment = mkdtempSync(join(tmpdir(), 'nl-node-'))
    const prefix = join(environment, 'node')
    await promisify(execFile)('micromamba', ['create', '-qy', '-p', prefix, '-c', 'conda-forge', `nodejs=${major}`])
    nodeBin = join(prefix, 'bin')
  }, INSTALL_HANG_MS)
  afterAll(() => environment && rmSync(environment, { recursive: true }))

  test('works from the tarball, installed into a project', async () => {
    const folder = installFolder()
    await npm(['install', '--prefix', folder, await packTarball(folder)], folder, nodeBin)
    await expectWorkingInstall(join(folder, 'node_modules/.bin/nightloop'), nodeBin)
  })

  test('works from a git URL, installed globally', async () => {
    const folder = installFolder()
    await npm(['install', '--global', '--install-links', '--prefix', folder, GIT_URL], folder, nodeBin)
    await expectWorkingInstall(join(folder, 'bin/nightloop'), nodeBin)
  })
})
