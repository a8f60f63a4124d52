import { z } from 'zod'
import { Diff, DiffTarget, FileDiff, Image, ObjectId } from '../model/diff'
import { IterationRow } from '../model/iteration'
import {
  DiskUse,
  HistoryFilters,
  IterationDetail,
  LineComment,
  RejectImpact,
  Report,
  Rewind,
  Trends,
} from '../model/review'
import { Run } from '../model/run'
import { ReplayPage, SearchHit, TranscriptPage } from '../model/transcript'
import { Done, FilePath, Nothing, OfRepo, OfRepoOrAll } from './define'

const cursor = z.number().int().min(0)
/** The number may belong to one of the repository's worktrees. */
const OfIteration = OfRepo.extend({ iteration: z.number().int().min(1) })
/** What was done, in a sentence for the user. */
const Said = z.object({ message: z.string() })

export const reviewCalls = {
  /** Newest first. Pass `next` as `before` for the following page. `runs` are those of the page's rows. */
  'history.list': {
    input: OfRepo.extend({
      withWorktrees: z.boolean().optional(),
      filters: HistoryFilters.optional(),
      before: cursor.optional(),
      limit: z.number().int().min(1).max(1000).optional(),
    }),
    output: z.object({ rows: z.array(IterationRow), runs: z.array(Run), next: z.number().nullable() }),
  },
  'history.get': { input: OfIteration, output: IterationDetail },
  'history.screenshot': { input: OfIteration.extend({ path: FilePath }), output: Image },

  /** The page that starts at `from`, or ends just above `before`; with neither, the first. */
  'transcript.events': {
    input: OfIteration.extend({ from: cursor.optional(), before: cursor.optional() }),
    output: TranscriptPage,
  },
  /**
   * Plays on from `from`, the `next` of the page before. With `seekMs`, starts a screenful or more before that time:
   * clear the terminal, and write at once the frames up to it.
   */
  'transcript.replay': {
    input: OfIteration.extend({
      view: z.enum(['readable', 'raw']),
      from: cursor.optional(),
      seekMs: z.number().min(0).optional(),
    }),
    output: ReplayPage,
  },
  /** As plain text, a page at a time. With no number, the latest iteration's. */
  'transcript.text': {
    input: OfIteration.partial({ iteration: true }).extend({ from: cursor.optional() }),
    output: z.object({ iteration: z.number(), text: z.string(), next: z.number().nullable() }),
  },
  /**
   * Every word must be found, the last as a prefix; "quotes" make a phrase. Newest first.
   * While `unindexed` iterations remain the answer may be incomplete, and is worth asking for again.
   */
  'search.find': {
    input: OfRepoOrAll.extend({ query: z.string().max(500), limit: z.number().int().min(1).max(500).optional() }),
    output: z.object({ hits: z.array(SearchHit), more: z.boolean(), unindexed: z.number() }),
  },

  'diff.files': { input: OfRepo.extend({ target: DiffTarget }), output: Diff },
  /** `from` and `to` come from `diff.files`. `whole` shows the unchanged lines too. */
  'diff.file': {
    input: OfRepo.extend({
      from: ObjectId.nullable(),
      to: ObjectId.nullable(),
      path: FilePath,
      oldPath: FilePath,
      whole: z.boolean().optional(),
    }),
    output: FileDiff,
  },
  /** Opens the work tree's file in the user's editor, on the engine's machine. */
  'diff.openInEditor': {
    input: OfRepo.extend({ path: FilePath, line: z.number().int().min(1).optional() }),
    output: Done,
  },

  /** What is new since the last review, in every repository. */
  'review.report': { input: Nothing, output: Report },
  'review.markdown': { input: OfRepoOrAll, output: z.string() },
  /** Marks them as reviewed, or with `undo` as not. A rejection is left as it is. */
  'review.accept': {
    input: z.object({ items: z.array(OfIteration).max(100_000), undo: z.boolean().optional() }),
    output: Done,
  },
  'review.acceptAll': { input: OfRepoOrAll, output: Done },
  'review.setPlace': { input: OfIteration, output: Done },
  'review.impact': { input: OfIteration, output: RejectImpact },

  // Those below change the checkout. While a loop runs they answer once its iteration has ended.
  // On a `conflict` nothing has changed.

  /** Reverts the work in a new commit, in the checkout that holds it, and reopens its tasks, whose next attempt gets the note. Also the `undo` command. */
  'review.reject': {
    input: OfIteration.extend({
      note: z.string().trim().max(100_000),
      comments: z.array(LineComment).max(500).optional(),
    }),
    output: Said.extend({ commit: z.string().nullable(), reopened: z.array(z.string()) }),
  },
  /** Brings back, as a commit, an attempt that has an `asideRef`. */
  'review.restore': { input: OfIteration, output: Said },
  /** Puts code and plan back to how they were just before or after the iteration. */
  'review.rewind': {
    input: OfIteration.extend({ to: z.enum(['before', 'after']) }),
    output: Said.extend({ rewind: Rewind }),
  },
  /** Newest first. */
  'review.rewinds': { input: OfRepo, output: z.array(Rewind) },
  /** Goes back to what a rewind left behind. That is a rewind too, and can be undone. */
  'review.undoRewind': { input: OfRepo.extend({ id: z.string().max(100) }), output: Said.extend({ rewind: Rewind }) },

  /** What a pull request would be, for the user to confirm. Nothing leaves the machine. */
  'handoff.preview': {
    input: OfRepo,
    output: z.object({
      branch: z.string(),
      /** The address that would be pushed to, without any password. */
      remote: z.string(),
      /** Proposed name of the remote's branch: a new one when the work is on the default branch. */
      remoteBranch: z.string(),
      title: z.string(),
      body: z.string(),
    }),
  },
  /** Pushes, never by force, and opens a draft pull request. `remote` is the address that the user saw. */
  'handoff.pullRequest': {
    input: OfRepo.extend({
      remote: z.string().max(4096),
      remoteBranch: z.string().min(1).max(200),
      title: z.string().trim().min(1, 'write a title').max(256),
      body: z.string().max(65_000),
      /** Where the branch has a pull request already, `body` takes the place of its description. */
      replaceDescription: z.boolean().optional(),
    }),
    /** `keptDescription`: the branch had a pull request, which the push has updated and whose text is as it was. */
    output: z.object({ url: z.string(), keptDescription: z.boolean().optional() }),
  },
  /** Stops `handoff.pullRequest` before its next step. That call then says how far it got. */
  'handoff.cancel': { input: OfRepo, output: Done },
  /** Merges a worktree's branch into the branch of the repository that it was made from. */
  'worktrees.merge': { input: OfRepo, output: Said },
  /** Deletes its folder. The branch, the history and a checkpoint of uncommitted work stay. */
  'worktrees.remove': {
    // It refuses while anything that `worktrees.unsaved` lists is missing from `discard`.
    input: OfRepo.extend({ discard: z.array(FilePath).max(10_000).optional() }),
    output: Said,
  },
  /** What removing it would destroy: nested repositories, unpushed submodule work, and files that no checkpoint holds. */
  'worktrees.unsaved': { input: OfRepo, output: z.array(z.object({ path: z.string(), what: z.string() })) },

  'trends.get': { input: OfRepoOrAll, output: Trends },
  /** A line of JSON per iteration, oldest first, a page at a time. */
  'trends.export': {
    input: OfRepoOrAll.extend({ from: cursor.optional() }),
    output: z.object({ text: z.string(), next: z.number().nullable() }),
  },
  'retention.diskUse': { input: Nothing, output: DiskUse },
  /** Compresses and prunes now, by `compressAfterDays` and `pruneAfterDays`. It also happens by itself every hour. */
  'retention.run': { input: Nothing, output: z.object({ compressed: z.number(), pruned: z.number() }) },
}

export const reviewTopics = {}
