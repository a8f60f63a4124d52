import type { Commit, Hunk } from '@shared/model/diff'
import type { Finding, Snapshot } from '@shared/model/iteration'

// Every path of a file here is relative to the top of the work tree and uses forward slashes.

/** Found once, when a repository is added, and pinned from then on: the agent can rewrite the pointers. */
export interface RepoLocation {
  topDir: string
  gitDir: string
  commonGitDir: string
  /** From the top to the project folder: "" or "packages/web/". */
  prefix: string
}

export interface FileChange {
  status: 'added' | 'modified' | 'deleted' | 'renamed'
  path: string
  /** Differs from `path` only for a rename. */
  oldPath: string
  binary: boolean
  linesAdded: number
  linesRemoved: number
}

export interface TreeEntry {
  path: string
  mode: string
  id: string
  /** Zero for a nested repository. */
  bytes: number
}

/** From one tree or commit to another, without the paths to skip. Null is the empty tree. */
export interface TreeChange {
  from: string | null
  to: string | null
  skip(path: string): boolean
}

export interface CommitRequest {
  since: Snapshot
  /** A fresh snapshot. */
  now: Snapshot
  message: string
  /** The message is final. Any other is put into the repository's style. */
  verbatim?: true
  /** Files that stay uncommitted. */
  leave?: string[]
  /** Files whose uncommitted state in `since` is not the user's, so that a changed one is committed whole. */
  nobodys?: string[]
}

/** Copies the commits between `from` and `to` onto `onto`. The last copy gets `texts` in place of the changes to skipped files. */
export interface Rebase {
  from: string
  to: string
  onto: string
  skip: (path: string) => boolean
  texts: ReadonlyMap<string, string | null>
}

/** A branch or a tag by its full name, or an entry of the stash by its message. */
export interface UserRef {
  kind: 'ref' | 'stash'
  name: string
  id: string
}

/** Given the files that git could not merge, gives the texts that some files are to have instead. Null deletes one. */
export type Resolver = (conflicts: string[]) => Promise<Map<string, string | null>>

/** Git on the host. It reads objects and refs only, and runs no program that the repository names. */
export interface GitReader {
  head(): Promise<Pick<Snapshot, 'head' | 'branch'>>
  /** Between two trees or commits; null is the empty tree. */
  changes(from: string | null, to: string | null): Promise<FileChange[]>
  /** As `changes`, and cheaper. A renamed file has both of its paths. */
  changedPaths(from: string | null, to: string | null): Promise<string[]>
  /** Text of each file that exists in the tree and is neither binary nor too large. */
  readFiles(tree: string, paths: string[]): Promise<Map<string, string>>
  /** As `readFiles`, for the wanted files among these files and folders. */
  readUnder(tree: string, roots: string[], wanted: (path: string) => boolean): Promise<Map<string, string>>
  /** The difference as a unified diff. */
  patch(from: string, to: string, paths?: string[]): Promise<string>
  /** Those of the files that hold both ends of a conflict. */
  withConflictMarkers(tree: string, paths: string[]): Promise<string[]>
  mergeBase(one: string, other: string): Promise<string | null>
  branchTip(branch: string): Promise<string | null>
  /** The names of the local branches that reach the commit. It must exist. */
  branchesContaining(commit: string): Promise<string[]>
  userRefs(): Promise<UserRef[]>
  listFiles(tree: string): Promise<string[]>
  /** Nested repositories included. */
  listFolders(tree: string): Promise<string[]>
  /** Reachable from `to` and not from `from`, oldest first. */
  commitsBetween(from: string | null, to: string | null): Promise<string[]>
  isAncestor(ancestor: string, descendant: string): Promise<boolean>
  /** Whether a remote-tracking branch holds any of them. */
  anyPushed(commits: string[]): Promise<boolean>
  hasObject(id: string): Promise<boolean>
  /** Full names, under a prefix that ends at a slash, such as `refs/nightloop/`. */
  listRefs(prefix: string): Promise<string[]>
  /** Those of the paths that are files, links or nested repositories in the tree. */
  entries(tree: string, paths: string[]): Promise<TreeEntry[]>
  /** By id. */
  readBlobs(ids: string[]): Promise<Map<string, Buffer>>
  /** Between two blobs, taken as text. */
  hunks(oldId: string, newId: string, contextLines: number): Promise<Hunk[]>
  /** Those of the commits that still exist, in the order given. */
  describe(commits: string[]): Promise<(Commit & { parent: string | null })[]>
  /** Those of the commits that `head` does not reach. They must exist. */
  notIn(head: string | null, commits: string[]): Promise<Set<string>>
  /** The latest commits of `to` that `from` lacks and that touch any of the paths, oldest first. */
  commitsTouching(from: string | null, to: string, paths: string[]): Promise<(Commit & { files: string[] })[]>
}

/** Git commands that touch the work tree, the index or refs. They run inside the sandbox. */
export interface Workspace {
  /**
   * Why no iteration may start, with the fix: a merge, rebase or the like in progress, a lock that a live git holds.
   * A stale lock is removed. Null when all is well.
   */
  obstacle(): Promise<string | null>
  /** Whether a merge, rebase or the like is half done. During a rebase HEAD is detached, though no branch was switched. */
  isMidOperation(): boolean
  /** Why a commit would fail or hang here (no identity, a signer that waits), with the fix. Changes no setting. */
  commitProblem(): Promise<string | null>
  /**
   * Saves the checkout under `ref`, leaving branch and index alone. `alsoIgnored` paths need not exist; ignored history,
   * screenshots and very large files under them are left out. A nested repository is noted, without its files.
   */
  snapshot(ref: string, alsoIgnored: string[]): Promise<Snapshot>
  /** True proves that a new snapshot would hold nothing new; false proves nothing. Known only of the latest snapshot. */
  isUnchangedSince(snapshot: Snapshot, alsoIgnored: string[]): Promise<boolean>
  /** `base`'s tree with `paths` as they are in `from`, and `from`'s head, branch and index, saved under `ref`. */
  overlay(base: Snapshot, from: Snapshot, paths: string[], ref: string): Promise<Snapshot>
  /** Puts the current branch, index and work tree back from `now`, a fresh snapshot, to `target`. Ignored files stay. */
  rollBack(now: Snapshot, target: Snapshot): Promise<void>
  /**
   * Commits what changed in the work tree between the snapshots and is not committed yet, and nothing else: the user's
   * earlier uncommitted edits (also within the same file), untracked files, staged changes and ignored files stay as they are.
   * Returns the commit, or null when there was nothing to commit.
   */
  commitChanges(request: CommitRequest): Promise<string | null>
  /** The tree that `commitChanges` would commit. */
  treeToCommit(request: CommitRequest): Promise<string | null>
  /** A message of Nightloop's as `commitChanges` and `makeCommit` write it: in the repository's style. */
  styled(message: string): Promise<string>
  /**
   * Makes the change in the work tree, of which `now` is a fresh snapshot.
   * Returns the files that conflict; if there are any, nothing has changed.
   */
  applyChange(now: Snapshot, change: TreeChange): Promise<string[]>
  /** The files in which `applyChange` would conflict, were the work tree as in the snapshot. */
  conflictsOf(snapshot: Snapshot, change: TreeChange): Promise<string[]>
  /** The files in which the tree lacks some of the change. */
  missingFrom(tree: string, change: TreeChange): Promise<string[]>
  /**
   * Copies the commits onto `onto`, keeping a commit itself where it builds on what came before. One that does not
   * apply is left out, or with `force` its files are taken as they are in it. Moves no branch.
   */
  replay(commits: string[], onto: string | null, force: boolean): Promise<{ tip: string | null; leftOut: string[] }>
  /** The last of the copies, or the files that conflict. Moves no ref. */
  rebase(request: Rebase): Promise<{ tip: string; conflicts: string[] }>
  /** The snapshot of a detached checkout of the commit in which these files have been written. */
  compose(commit: string, texts: ReadonlyMap<string, string | null>, ref: string): Promise<Snapshot>
  /** Detaches HEAD at the commit, with the index and the files. False, with nothing changed, if an edit is in the way. */
  switchTo(commit: string): Promise<boolean>
  /** Takes HEAD off its branch, and leaves all else as it is. */
  detach(): Promise<void>
  /** The snapshot as it would be with `head` committed on top of it, and then `edits` made to its files. */
  derive(base: Snapshot, head: string | null, edits: Omit<TreeChange, 'skip'> | null, ref: string): Promise<Snapshot>
  /** `target` with the edits that lead from the tree `since` to `now`. `unfit` are the files whose edits conflict. */
  carryEdits(
    since: string | null,
    now: Snapshot,
    target: Snapshot,
    ref: string,
  ): Promise<{ snapshot: Snapshot; unfit: string[] }>
  /** The tree that merging two commits gives, or the files that conflict even after `resolve`. */
  mergeTrees(ours: string, theirs: string, resolve: Resolver): Promise<{ tree: string; conflicts: string[] }>
  /** Makes a commit for the branch, and moves no ref. */
  makeCommit(tree: string, parents: string[], message: string): Promise<string>
  /**
   * Moves HEAD on to a commit, with the index and the files, keeping what is uncommitted. The files that `skip` names
   * are not written. Returns the files whose uncommitted edits are in the way; if there are any, nothing has changed.
   */
  advance(now: Snapshot, commit: string, skip: (path: string) => boolean): Promise<string[]>
  /** Makes deleted branches, tags and stash entries again. Returns those whose commits no longer exist. */
  restoreRefs(refs: UserRef[]): Promise<UserRef[]>
  /** Checks the branch out, creating it at HEAD if need be. Rejects with a `conflict` rather than lose an edit. */
  switchBranch(name: string): Promise<void>
  /** Writes a snapshot's files into an empty folder outside the repository. */
  exportTree(tree: string, dir: string): Promise<void>
  saveRef(ref: string, commit: string): Promise<void>
  /** Moves a branch that no work tree is on. False, with nothing changed, if one is or the branch is not at `from`. */
  moveBranch(branch: string, from: string, to: string): Promise<boolean>
  deleteRefs(refs: string[]): Promise<void>
  /** Fills a worktree that `addWorktree` has just made. Does nothing to one that is filled. */
  checkOut(): Promise<void>
}

/** Hooks, program-running settings, a `commondir` and nested repositories, each with a digest of its content. */
export type Hazards = Record<string, { digest: string; finding: Finding }>
