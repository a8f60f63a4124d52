import { pathspecs } from './blobs'
import { NO, type Git } from './git'

export async function withConflictMarkers(git: Git, tree: string, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return []
  const patterns = ['--all-match', '-e', '^<<<<<<< ', '-e', '^>>>>>>> ']
  const args = ['grep', '-z', '-l', '-I', '--basic-regexp', '--no-color', '--no-textconv', ...patterns, tree]
  const { stdout } = await git.attempt([...args, '--', ...pathspecs(paths)], [NO])
  const found = new Set(stdout.toString().split('\0'))
  return paths.filter((path) => found.has(`${tree}:${path}`))
}
