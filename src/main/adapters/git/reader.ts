import { listEntries, pathspecs, readBlobs, readFiles, readUnder } from './blobs'
import { listChanges, PLAIN_DIFF } from './changes'
import { anyPushed, branchTip, commitsBetween, hasObject, isAncestor, mergeBase, notIn } from './commits'
import { withConflictMarkers } from './conflict-markers'
import { readHead } from './head'
import { hostGit } from './host-git'
import { readHunks } from './hunks'
import { commitsTouching, describeCommits } from './log'
import { listUserRefs } from './user-refs'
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
    readUnder: (tree, roots, wanted) => readUnder(git, tree, roots, wanted),
    patch: (from, to, paths = []) =>
      git.text(['diff', ...PLAIN_DIFF, '--end-of-options', from, to, '--', ...pathspecs(paths)]),
    withConflictMarkers: (tree, paths) => withConflictMarkers(git, tree, paths),
    mergeBase: (one, other) => mergeBase(git, one, other),
    branchTip: (branch) => branchTip(git, branch),
    branchesContaining: (commit) =>
      git.lines(['for-each-ref', '--format=%(refname:lstrip=2)', `--contains=${commit}`, 'refs/heads']),
    userRefs: () => listUserRefs(git, location),
    listFiles: (tree) => listTree(tree),
    listFolders: (tree) => listTree(tree, '-d'),
    commitsBetween: (from, to) => commitsBetween(git, from, to),
    isAncestor: (ancestor, descendant) => isAncestor(git, ancestor, descendant),
    anyPushed: (commits) => anyPushed(git, commits),
    hasObject: (id) => hasObject(git, id),
    entries: (tree, paths) => listEntries(git, tree, paths),
    readBlobs: (ids) => readBlobs(git, ids),
    hunks: (oldId, newId, contextLines) => readHunks(git, oldId, newId, contextLines),
    describe: (commits) => describeCommits(git, commits),
    notIn: (head, commits) => notIn(git, head, commits),
    commitsTouching: (from, to, paths) => commitsTouching(git, from, to, paths),
    listRefs: (prefix) => git.lines(['for-each-ref', '--format=%(refname)', '--end-of-options', prefix]),
  }
}
