import { z } from 'zod'
import { GlobalSettings, RepoSettings } from '../model/settings'
import { Board, Overview, RepoStatus } from '../model/status'
import { Done, FilePath, Nothing, OfRepo } from './define'

export const repoCalls = {
  'overview.get': { input: Nothing, output: Overview },
  /** Adding a folder twice returns the same repository. `gitInit` makes one of a folder that is not in any. */
  'repos.add': { input: z.object({ path: FilePath, gitInit: z.boolean().optional() }), output: RepoStatus },
  /** The registered repository that holds this folder. */
  'repos.find': { input: z.object({ path: FilePath }), output: RepoStatus.nullable() },
  /** Forgets the repository and touches none of its files. Adding it again brings its history back. */
  'repos.remove': { input: OfRepo, output: Done },
  /** Undoes `repos.remove`, with its worktrees and its inbox items. */
  'repos.restore': { input: OfRepo, output: RepoStatus },
  /** Points a repository whose folder was moved at its new place. With `refuseUnrelated`, another repository is a `conflict`. */
  'repos.relocate': {
    input: OfRepo.extend({ path: FilePath, refuseUnrelated: z.boolean().optional() }),
    output: RepoStatus,
  },
  /** Makes a worktree on a new branch, listed as a repository of its own. */
  'repos.addWorktree': { input: OfRepo.extend({ branch: z.string().min(1).max(200) }), output: RepoStatus },
  /** Deletes what the sandbox keeps for it between runs: its private home, or its VMs with their logins. */
  'repos.removeSandbox': { input: OfRepo, output: Done },
  'folders.complete': {
    input: z.object({ prefix: z.string().max(4096) }),
    output: z.array(z.object({ path: z.string(), isRepository: z.boolean() })),
  },
  'settings.get': {
    input: OfRepo,
    output: z.object({
      settings: RepoSettings,
      detectedChecks: z.array(z.string()),
      proposedIterations: z.number(),
      /** What a worktree is set up with while no command is set. */
      proposedSetUp: z.string().nullable().optional(),
    }),
  },
  /** With `unconfirmed`, choosing no sandbox does not yet let a schedule start the repository. */
  'settings.set': {
    input: OfRepo.extend({ settings: RepoSettings.partial(), unconfirmed: z.boolean().optional() }),
    output: RepoSettings,
  },
  'settings.setGlobal': { input: z.object({ settings: GlobalSettings.partial() }), output: GlobalSettings },
  'tasks.set': {
    input: OfRepo.extend({
      ids: z.array(z.string()),
      held: z.boolean().optional(),
      allowTestChanges: z.boolean().optional(),
      model: RepoSettings.shape.model.optional(),
    }),
    output: Done,
  },
}

export const repoTopics = {
  overview: { input: Nothing, event: Overview },
  board: { input: OfRepo, event: Board },
}
