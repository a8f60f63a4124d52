import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { NightloopError } from '@shared/errors'
import { applyChange, mergeChange } from './apply-change'
import { openWorkTree, type WorkTree, type WorkspaceOptions } from './work-tree'
import { carryEdits } from './carry-edits'
import { commitChanges, planCommit } from './commit-changes'
import { inStyle, readStyle, type CommitStyle } from './commit-style'
import { hasObject } from './commits'
import { FATAL, fromRaw, NO } from './git'
import { Committer } from './identity'
import { readOuterRules, type OuterRules } from './ignore-rules'
import { clearStaleLocks } from './locks'
import { advance, mergeTrees } from './merge'
import { halfDoneOperations } from './operations'
import { compose, rebase } from './rebase'
import { derive, replay } from './replay'
import { rollBack } from './roll-back'
import { isStillSo, overlay, takeSnapshot, type Look } from './snapshot'
import type { Workspace } from './types'
import { restoreUserRefs } from './user-refs'
import { checkBranchName, isCheckedOut } from './worktrees'

export function openWorkspace(options: WorkspaceOptions): Workspace {
  const workTree = openWorkTree(options)
  const { git, location } = workTree
  const committer = new Committer(git)
  let outerRules: OuterRules | undefined
  let style: CommitStyle | undefined
  const styled = async (message: string): Promise<string> => inStyle(message, (style ??= await readStyle(workTree)))
  let lastLook: Look | undefined
  const covered = new Set<string>()
  const outer = async (): Promise<OuterRules> => (outerRules ??= await readOuterRules(workTree))
  // An agent that was ended in the middle of a git command leaves its lock behind.
  const unlocked = async <T>(write: () => Promise<T>): Promise<T> => {
    const held = await clearStaleLocks(location)
    if (held) throw new NightloopError('busy', held)
    return write()
  }

  return {
    async obstacle() {
      const [operation] = halfDoneOperations(location)
      if (!operation) return clearStaleLocks(location)
      return `A ${operation.name} is in progress. Finish it, or give it up with "git ${operation.abort}".`
    },
    isMidOperation: () => halfDoneOperations(location).length > 0,
    commitProblem: () => committer.problem(),
    async snapshot(ref, alsoIgnored) {
      for (const path of alsoIgnored) covered.add(path)
      lastLook = await takeSnapshot(workTree, await outer(), ref, alsoIgnored)
      return lastLook.snapshot
    },
    async isUnchangedSince(snapshot, alsoIgnored) {
      const look = lastLook
      return look?.snapshot === snapshot && isStillSo(workTree, await outer(), look, alsoIgnored)
    },
    overlay: (base, from, paths, ref) => overlay(workTree, base, from, paths, ref),
    rollBack: (now, target) => unlocked(async () => rollBack(workTree, await outer(), [...covered], now, target)),
    async commitChanges(request) {
      const message = request.verbatim ? request.message : await styled(request.message)
      return unlocked(async () => commitChanges(workTree, await outer(), committer, { ...request, message }))
    },
    treeToCommit: async (request) => (await planCommit(workTree, await outer(), request))?.tree ?? null,
    styled,
    applyChange: (now, change) => applyChange(workTree, now.tree, change),
    conflictsOf: async (snapshot, change) => (await mergeChange(workTree, snapshot.tree, change)).conflicts,
    async missingFrom(tree, change) {
      const { edits, conflicts } = await mergeChange(workTree, tree, change)
      return [...new Set([...[...edits.keys()].map(fromRaw), ...conflicts])]
    },
    replay: (commits, onto, force) => replay(workTree, committer, commits, onto, force),
    rebase: (request) => rebase(workTree, committer, request),
    compose: (commit, texts, ref) => compose(workTree, commit, texts, ref),
    async switchTo(commit) {
      const options = { env: { GIT_REFLOG_ACTION: `${workTree.mark}: move` } }
      const args = ['switch', '--quiet', '--detach', commit]
      return (await unlocked(() => git.attempt(args, [NO, FATAL], options))).code === 0
    },
    detach: async () => void (await git.bytes(['update-ref', '--no-deref', 'HEAD', 'HEAD'])),
    derive: (base, head, edits, ref) => derive(workTree, base, head, edits, ref),
    carryEdits: (since, now, target, ref) => carryEdits(workTree, since, now, target, ref),
    mergeTrees: (ours, theirs, resolve) => mergeTrees(workTree, ours, theirs, resolve),
    makeCommit: async (tree, parents, message) => committer.commit(tree, parents, await styled(message)),
    advance: (now, commit, skip) => unlocked(() => advance(workTree, now, commit, skip)),
    restoreRefs: (refs) => restoreUserRefs(git, refs),
    switchBranch: (name) => unlocked(() => switchBranch(workTree, name)),
    exportTree: (tree, dir) =>
      workTree.withScratch(async (scratch) => {
        await scratch.git.bytes(['read-tree', tree])
        await scratch.git.bytes(['checkout-index', '--all', `--prefix=${dir}/`])
      }),
    saveRef: async (ref, commit) => void (await git.bytes(['update-ref', '--no-deref', ref, commit])),
    async moveBranch(branch, from, to) {
      if (isCheckedOut(location, branch)) return false
      const args = ['update-ref', '--no-deref', '-m', `${workTree.mark}: move`, `refs/heads/${branch}`, to, from]
      return (await git.attempt(args, [FATAL])).code === 0
    },
    async deleteRefs(refs) {
      const input = refs.map((ref) => `delete ${ref}\0\0`).join('')
      if (refs.length > 0) await git.bytes(['update-ref', '--no-deref', '-z', '--stdin'], { input })
    },
    async checkOut() {
      if (!existsSync(join(location.gitDir, 'index')))
        await unlocked(() => git.bytes(['read-tree', '--reset', '-u', 'HEAD']))
    },
  }
}

async function switchBranch({ git }: WorkTree, name: string): Promise<void> {
  await checkBranchName(git, name)
  const target = (await hasObject(git, `refs/heads/${name}`)) ? [name] : ['--no-track', '-c', name]
  const { code, stderr } = await git.attempt(['switch', '--quiet', '--no-overwrite-ignore', ...target], [NO, FATAL])
  if (code !== 0) throw new NightloopError('conflict', `Git cannot switch to ${name}: ${stderr.trim()}`)
}
