import { join } from 'node:path'
import type { Environment } from '../../process/command'
import { quote } from '../../process/shell'

const PATH_VARIABLE = 'NIGHTLOOP_PATH'

/** Agents start login shells, and the system's profile resets or reorders PATH. */
const RESTORE_PATH = `[ -z "$${PATH_VARIABLE}" ] || export PATH="$${PATH_VARIABLE}"\n`
export const PROFILES = { '.profile': RESTORE_PATH, '.zprofile': RESTORE_PATH }

/** For programs that would otherwise use a hidden folder, ask a question, or start a sandbox of their own. */
export function toolVariables(tmpDir: string, PATH: string): Environment {
  const ofSystem: Environment =
    process.platform === 'darwin'
      ? { xcrun_db: join(tmpDir, 'xcrun_db'), CLANG_MODULE_CACHE_PATH: join(tmpDir, 'clang') }
      : { PUPPETEER_DANGEROUS_NO_SANDBOX: 'true', ELECTRON_DISABLE_SANDBOX: '1' }
  return {
    ...ofSystem,
    PATH,
    [PATH_VARIABLE]: PATH,
    TMPDIR: tmpDir,
    CLAUDE_CODE_TMPDIR: tmpDir,
    // zsh's here-documents.
    TMPPREFIX: join(tmpDir, 'zsh'),
    COREPACK_ENABLE_DOWNLOAD_PROMPT: '0',
  }
}

/** Java reads neither HOME nor TMPDIR. A line of shell, since the library has put its proxy in the same variable. */
export function exportJavaFolders(homeDir: string, tmpDir: string): string {
  const options = quote(` -Duser.home="${homeDir}" -Djava.io.tmpdir="${tmpDir}"`)
  return `export JAVA_TOOL_OPTIONS="$JAVA_TOOL_OPTIONS"${options}`
}
