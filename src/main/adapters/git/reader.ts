import { listEntries, pathspecs, readBlobs, readFiles, readUnder } from './blobs'
import { listChanges, PLAIN_DIFF } from './changes'
import { anyPushed, commitsBetween, hasObject, isAncestor, linearHistory, mergeBase, notIn } from './commits'
import { withConflictMarkers } from './conflict-markers'
import { fromRaw } from './git'
import { readHead } from './head'
import { hostGit } from './host-git'
import { readHunks } from './hunks'
import { commitsTouching, describeCommits } from './log'
import { objectsOf } from './objects'
import { differences, folderLister } from './trees'
import { listUserRefs } from './user-refs'
import type { GitReader, RepoLocation } from './types'

export function openReader(location: RepoLocation): GitReader {
  const git = hostGit(location)
  const objects = objectsOf(location)
  const listFolders = folderLister(objects)
  return {
    async head() {
      const { head, branch } = await readHead(git, location)
      return { head, branch }
    },
    changes: (from, to) => listChanges(git, location, from, to),
    changedPaths: async (from, to) => [...(await differences(objects, from, to)).keys()].map(fromRaw),
    readFiles: (tree, paths) => readFiles(objects, tree, paths),
    readUnder: (tree, roots, wanted) => readUnder(objects, tree, roots, wanted),
    patch: (from, to, paths = []) =>
      git.text(['diff', ...PLAIN_DIFF, '--end-of-options', from, to, '--', ...pathspecs(paths)]),
    withConflictMarkers: (tree, paths) => withConflictMarkers(objects, tree, paths),
    mergeBase: (one, other) => mergeBase(git, one, other),
    branchTip: async (branch) => (await objects.read(`refs/heads/${branch}`))?.id ?? null,
    branchesContaining: (commit) =>
      git.lines(['for-each-ref', '--format=%(refname:lstrip=2)', `--contains=${commit}`, 'refs/heads']),
    userRefs: () => listUserRefs(git, location),
    listFiles: (tree) => git.fields(['ls-tree', '-r', '-z', '--name-only', '--full-tree', '--end-of-options', tree]),
    listFolders: async (tree) => (await listFolders(tree)).map(fromRaw),
    commitsBetween: async (from, to) => (await linearHistory(objects, from, to)) ?? commitsBetween(git, from, to),
    isAncestor: async (ancestor, descendant) =>
      (await linearHistory(objects, ancestor, descendant)) !== null || isAncestor(git, ancestor, descendant),
    anyPushed: (commits) => anyPushed(git, commits),
    hasObject: (id) => hasObject(git, id),
    entries: (tree, paths) => listEntries(objects, tree, paths),
    readBlobs: (ids) => readBlobs(objects, ids),
    hunks: (oldId, newId, contextLines) => readHunks(git, oldId, newId, contextLines),
    describe: (commits) => describeCommits(git, commits),
    notIn: (head, commits) => notIn(git, head, commits),
    commitsTouching: (from, to, paths) => commitsTouching(git, from, to, paths),
    listRefs: (prefix) => git.lines(['for-each-ref', '--format=%(refname)', '--end-of-options', prefix]),
  }
}
