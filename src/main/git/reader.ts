import { readFiles } from './blobs'
import { listChanges } from './changes'
import { anyPushed, commitsBetween, hasObject, isAncestor } from './commits'
import { readHead } from './head'
import { hostGit } from './host-git'
import type { GitReader, RepoLocation } from './types'

export function openReader(location: RepoLocation): GitReader {
  const git = hostGit(location)
  const listTree = (tree: string, ...flags: string[]): Promise<string[]> =>
    git.fields(['ls-tree', '-r', '-z', '--name-only', '--full-tree', ...flags, '--end-of-options', tree])
  return {
    async head() {
      const { head, branch } = await readHead(git, location)
      return { head, branch }
    },
    changes: (from, to) => listChanges(git, location, from, to),
    readFiles: (tree, paths) => readFiles(git, tree, paths),
    listFiles: (tree) => listTree(tree),
    listFolders: (tree) => listTree(tree, '-d'),
    commitsBetween: (from, to) => commitsBetween(git, from, to),
    isAncestor: (ancestor, descendant) => isAncestor(git, ancestor, descendant),
    anyPushed: (commits) => anyPushed(git, commits),
    hasObject: (id) => hasObject(git, id),
    listRefs: (prefix) => git.lines(['for-each-ref', '--format=%(refname)', '--end-of-options', prefix]),
  }
}
