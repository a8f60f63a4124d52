import { join } from 'node:path'
import { isWithin, passesThrough, realPaths } from '../../process/paths'
import { quote } from '../../process/shell'
import { agentFolders } from '../environment'
import { privateStore, usersStore } from '../home/pnpm-store'
import type { SandboxSpec } from '../sandbox'

export interface StoreView {
  /** The store's path, as pnpm is told it. */
  path: string
  /** The user's own store, where it would otherwise show. */
  hidden: string[]
  /** Lines of shell that lead `path` to the private store. */
  setUp: string[]
}

/**
 * pnpm refuses a node_modules that came from a store at another path, and the user's store must stay out of an agent's
 * reach. So on Linux the private store appears at the path of the user's, and each pnpm accepts the other's install.
 */
export function storeView(spec: SandboxSpec, homeDir: string, isVisible: (path: string) => boolean): StoreView {
  const own = privateStore(homeDir)
  const theirs = process.platform === 'linux' ? usersStore(spec) : null
  const plain = { path: own, hidden: [], setUp: [] }
  if (!theirs || passesThrough(theirs.root, agentFolders(spec))) return plain
  const [real] = realPaths([theirs.root])
  const visible = isVisible(theirs.root)
  // What is visible is read-only, and only a folder that exists can be covered.
  if (visible && (!real || isWithin(spec.topDir, real))) return plain
  const targets = theirs.versions.map((version) => quote(join(own, version))).join(' ')
  return {
    path: theirs.root,
    hidden: visible && real ? [real] : [],
    setUp: [`{ mkdir -p ${quote(theirs.root)} ${targets} && ln -s ${targets} ${quote(theirs.root)}; } 2>/dev/null`],
  }
}
