// npm runs this before it packs, which is also how it installs from a git URL.
import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import { buildIfStale } from './lib/build.mjs'
import { installPackages, npmCi } from './lib/packages.mjs'
import { fail, root } from './lib/project.mjs'

const { npm_config_global: global, npm_config_install_links: installLinks } = process.env
const isTemporaryClone = basename(root).startsWith('git-clone')
if (isTemporaryClone && global === 'true' && installLinks !== 'true') {
  fail('npm would link the command to a temporary clone and then delete that. Add --install-links and try again.')
}

// A global install and a bare "npm pack" both come here without the build's tools.
if (!existsSync(join(root, 'node_modules', 'electron-vite'))) {
  if (isTemporaryClone) npmCi('--ignore-scripts')
  else installPackages()
}
buildIfStale()
