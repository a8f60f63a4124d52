import type { reviewCalls, reviewTopics } from '@shared/contract/review'
import type { Engine } from '@main/engine'
import { loginEnvironment } from '@main/adapters/process/login-environment'
import { cancelPullRequest, openPullRequest, previewPullRequest } from '@main/features/review/actions/pull-request'
import { impactOfRejecting, reject } from '@main/features/review/actions/reject'
import { restoreAttempt } from '@main/features/review/actions/restore'
import { rewind, undoRewind } from '@main/features/review/actions/rewind'
import { listRewinds } from '@main/features/review/actions/saved-rewinds'
import { discardWorktree, listUnsaved, mergeIntoRepository } from '@main/features/review/actions/worktrees'
import { diffFile } from '@main/features/review/diffs/diff-file'
import { listDiff } from '@main/features/review/diffs/diff-files'
import { openInEditor } from '@main/features/review/diffs/editor'
import { readScreenshot } from '@main/features/review/diffs/screenshots'
import { describeIteration, listHistory } from '@main/features/review/history'
import { folderOf, iterationOf, repoOf, requireReader } from '@main/features/review/lookup'
import { reportAsMarkdown } from '@main/features/review/report/markdown'
import { accept, acceptAll, buildReport, setPlace } from '@main/features/review/report/report'
import { find, searchFilesOf } from '@main/features/review/search/find'
import { SearchWorker } from '@main/features/review/search/search-worker'
import { readPage } from '@main/features/review/transcripts/entries'
import { readLog } from '@main/features/review/transcripts/log'
import { readReplay } from '@main/features/review/transcripts/replay'
import { keepTidy, measureDiskUse } from '@main/features/review/transcripts/retention'
import { buildTrends, exportMetrics } from '@main/features/review/trends'
import type { Handlers } from '../handler-types'

export function reviewHandlers(engine: Engine): Handlers<typeof reviewCalls, typeof reviewTopics> {
  const searchFiles = searchFilesOf(engine)
  const search = new SearchWorker(searchFiles)
  const tidy = keepTidy(engine)
  engine.closers.push(() => search.close())

  return {
    calls: {
      'history.list': (input) => listHistory(engine, input),
      'history.get': (key) => describeIteration(engine, key),
      'history.screenshot': (input) => readScreenshot(engine, input, input.path),

      'transcript.events': (input) => {
        const iteration = iterationOf(engine, input)
        return readPage(folderOf(engine, iteration), input, iteration.verdict === null)
      },
      'transcript.replay': (input) => readReplay(folderOf(engine, iterationOf(engine, input)), input),
      'transcript.text': (input) => readLog(engine, input),
      'search.find': (input) => find(engine, search, input),

      'diff.files': ({ repoId, target }) => listDiff(engine, repoId, target),
      'diff.file': (input) => diffFile(requireReader(engine, input.repoId), input),
      'diff.openInEditor': async ({ repoId, path, line = 1 }) =>
        openInEditor(
          repoOf(engine, repoId).location,
          path,
          line,
          engine.settings.value.editor,
          await loginEnvironment(),
        ),

      'review.report': () => buildReport(engine),
      'review.markdown': ({ repoId }) => reportAsMarkdown(buildReport(engine, repoId)),
      'review.accept': ({ items, undo = false }) => accept(engine, items, undo),
      'review.acceptAll': ({ repoId }) => acceptAll(engine, repoId),
      'review.setPlace': (key) => setPlace(engine, key),
      'review.impact': (key) => impactOfRejecting(engine, key),
      'review.reject': (input) => reject(engine, input),
      'review.restore': (key) => restoreAttempt(engine, key),
      'review.rewind': (input) => rewind(engine, input),
      'review.rewinds': ({ repoId }) => listRewinds(engine, repoId),
      'review.undoRewind': (input) => undoRewind(engine, input),

      'handoff.preview': ({ repoId }) => previewPullRequest(engine, repoId),
      'handoff.pullRequest': (input) => openPullRequest(engine, input, loginEnvironment()),
      'handoff.cancel': ({ repoId }) => cancelPullRequest(engine, repoId),
      'worktrees.merge': ({ repoId }) => mergeIntoRepository(engine, repoId),
      'worktrees.remove': (input) => discardWorktree(engine, input),
      'worktrees.unsaved': ({ repoId }) => listUnsaved(engine, repoId),

      'trends.get': ({ repoId }) => buildTrends(engine, repoId),
      'trends.export': ({ repoId, from = 0 }) => exportMetrics(engine, repoId, from),
      'retention.diskUse': () => measureDiskUse(engine, searchFiles.index),
      'retention.run': tidy,
    },
    topics: {},
  }
}
