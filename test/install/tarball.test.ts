import { join } from 'node:path'
import { it } from 'vitest'
import { expectWorkingInstall, installFolder, npm, packTarball } from '../support/cli-install'

const COMPILE_HANG_MS = 900_000

it('works when installed from the tarball, outside the checkout', { timeout: COMPILE_HANG_MS }, async () => {
  const folder = installFolder()
  await npm(['install', '--global', '--prefix', folder, await packTarball(folder)], folder)
  await expectWorkingInstall(join(folder, 'bin/nightloop'))
})
