import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Environment } from '../process/command'
import { readPlainFile } from '../process/plain-file'
import type { WorkTree } from './work-tree'
import { asInput, FATAL, NO, type Git } from './git'

/** The rules that live outside the work tree, where a change shows in no diff. They are read once, before any agent runs. */
export interface OuterRules {
  /** The user's global ignores, then `.git/info/exclude`. */
  excludes: Buffer
  sparse: boolean
}

export async function readOuterRules(workTree: WorkTree): Promise<OuterRules> {
  const { git, location } = workTree
  const [sparse, global] = await Promise.all([
    git.text(['config', '--type=bool', '--default=false', 'core.sparseCheckout']),
    readGlobalIgnores(git),
  ])
  const local = readPlainFile(join(location.commonGitDir, 'info', 'exclude'))?.content ?? Buffer.alloc(0)
  return { excludes: Buffer.concat([global, Buffer.from('\n'), local]), sparse: sparse === 'true' }
}

/** Through git, since the path is one in the sandbox and the repository can name it. */
async function readGlobalIgnores(git: Git): Promise<Buffer> {
  const file = await git.text(['config', '--type=path', '--default=~/.config/git/ignore', 'core.excludesFile'])
  const stored = await git.attempt(['hash-object', '-w', '--no-filters', '--', file], [FATAL])
  return stored.code === 0 ? git.bytes(['cat-file', 'blob', stored.stdout.toString().trim()]) : Buffer.alloc(0)
}

/** Those of the raw paths that git ignores now. */
export async function ignoredNow(git: Git, paths: string[], env: Environment = {}): Promise<Set<string>> {
  if (paths.length === 0) return new Set()
  const args = ['check-ignore', '--no-index', '-z', '--stdin']
  // The leading "./" keeps a name that starts with a colon from being read as pathspec magic.
  const { stdout } = await git.attempt(args, [NO], { input: asInput(paths.map((path) => `./${path}`)), env })
  const ignored = stdout.toString('latin1').split('\0').slice(0, -1)
  return new Set(ignored.map((path) => path.slice('./'.length)))
}

/** Those of the raw paths that were ignored when the work tree was `tree`. */
export async function ignoredIn(
  workTree: WorkTree,
  outer: OuterRules,
  tree: string,
  paths: string[],
): Promise<Set<string>> {
  if (paths.length === 0) return new Set()
  return workTree.withScratch(async ({ git, dir }) => {
    const copy = join(dir, 'rules')
    await mkdir(copy)
    await git.bytes(['read-tree', tree])
    const ruleFiles = await git.rawFields(['ls-files', '-z', '--', ':(glob)**/.gitignore'])
    await git.bytes(['checkout-index', `--prefix=${copy}/`, '-z', '--stdin'], { input: asInput(ruleFiles) })
    // A repository of its own, so that today's info/exclude has no say.
    const gitDir = join(dir, 'repository')
    const env = { GIT_DIR: gitDir, GIT_COMMON_DIR: gitDir, GIT_WORK_TREE: copy, GIT_INDEX_FILE: join(gitDir, 'index') }
    await git.bytes(['init', '--quiet', '--template='], { env })
    await mkdir(join(gitDir, 'info'))
    await writeFile(join(gitDir, 'info', 'exclude'), outer.excludes, { flag: 'wx' })
    return ignoredNow(git, paths, env)
  })
}
