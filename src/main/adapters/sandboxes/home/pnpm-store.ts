import { basename, dirname, isAbsolute, join } from 'node:path'
import type { Environment } from '../../process/command'
import { childrenOf, statOf } from '../../process/paths'
import { readPlainFile } from '../../process/plain-file'
import { userHome } from '../environment'
import type { SandboxSpec } from '../sandbox'

const RECORD_BYTES = 8 * 1024 * 1024
/** node_modules/.modules.yaml is YAML, or JSON in later versions. */
const RECORDED_STORE = /^\s*"?storeDir"?: *["']?(\/.*pnpm[^/]*(?:\/store)?\/v\d+)["']?,?\r?$/m
const STORE_VERSIONS = ['v3', 'v10', 'v11']

export interface PnpmStore {
  root: string
  versions: string[]
}

export const privateStore = (homeDir: string): string => join(homeDir, '.local/share/pnpm/store')

/** Left alone, pnpm makes its store at the top of the project's mount, which in a sandbox is the repository. */
export function pnpmSettings(
  store: string,
  platform = process.platform,
): { files: Record<string, string>; env: Environment } {
  const rc = platform === 'darwin' ? 'Library/Preferences/pnpm/rc' : '.config/pnpm/rc'
  // The file is for pnpm 10 and earlier. They also read npm's variable, but npm warns about that.
  return { files: { [rc]: `store-dir=${JSON.stringify(store)}\n` }, env: { pnpm_config_store_dir: store } }
}

/**
 * The store that the user's pnpm uses for this project; null where the project does not use pnpm. The agent can write
 * the record, so the path may be covered in the sandbox, but never shown.
 */
export function usersStore({ projectDir, topDir, hostEnv }: SandboxSpec): PnpmStore | null {
  const project = [projectDir, topDir, ...childrenOf(projectDir)].find((dir) => statOf(join(dir, 'pnpm-lock.yaml')))
  if (!project) return null
  const record = readPlainFile(join(project, 'node_modules/.modules.yaml'), RECORD_BYTES)?.content.toString() ?? ''
  const recorded = RECORDED_STORE.exec(record)?.[1]
  if (recorded) return { root: dirname(join(recorded)), versions: [basename(recorded)] }
  const data = hostEnv.PNPM_HOME || join(hostEnv.XDG_DATA_HOME || join(userHome(hostEnv), '.local/share'), 'pnpm')
  return isAbsolute(data) ? { root: join(data, 'store'), versions: STORE_VERSIONS } : null
}
