import { readdir, readFile } from 'node:fs/promises'
import { join, relative, sep } from 'node:path'
import { titleOfTest, type Proof } from '@shared/model/test-results'
import { openWorkspace } from '@main/adapters/git'
import { sandboxes } from '@main/adapters/sandboxes/registry'
import {
  failuresOf,
  hasRun,
  isRed,
  isSameFailure,
  isWorse,
  MISSING_CODE,
  runOf,
  testsOf,
  type CheckedTest,
  type CheckRun,
} from '@main/rules/test-results'
import { sandboxSpecOf } from '../checkout/sandbox-spec'
import { checkCopy } from './copy'
import { heldOutFolder, heldOutProblem } from './held-out-folder'
import type { Trial } from './trial'

const MAX_NAMES = 50

export interface HeldOutResult {
  shown: Proof['heldOut']
  /** Why they say nothing about the work. */
  unproven: string | null
}

/**
 * Lays the held-out tests over a copy of the work. Only names come out of here, since a failure's output quotes the
 * test. While other tasks are open, a test that still lacks its code, or fails exactly as before, is left waiting.
 */
export async function tryHeldOut(trial: Trial): Promise<HeldOutResult> {
  const { context, found, after } = trial
  const { checkout, settings, hostEnv } = context
  const folder = heldOutFolder(checkout, settings, hostEnv)
  if (folder === null) return { shown: null, unproven: null }
  const problem = heldOutProblem(checkout, folder)
  if (problem) return { shown: null, unproven: problem }

  const runs = await runOverlaid(trial, folder, found.after.tree)
  const visible = testsOf(...after)
  const failingIn = (run: CheckRun): CheckedTest[] => {
    const { command, output } = run.result
    const failures = failuresOf(run).filter(({ id }) => visible.get(id)?.status !== 'failed')
    if (failures.length > 0 || !isWorse(runOf(after, command), run)) return isRed(run) ? failures : []
    return [{ id: command, command, file: `\`${command}\``, name: '', status: 'failed', output }]
  }
  const failing = runs.flatMap(failingIn)
  const tests = [...testsOf(...runs).values()].filter((test) => hasRun(test) && !visible.has(test.id))
  const passed = runs.some((run) => run.tests.length > 0)
    ? tests.filter(({ status }) => status === 'passed').length
    : null
  if (failing.length === 0) {
    const replaces = (await checkout.reader.entries(found.after.tree, await filesIn(trial, folder))).length > 0
    const unproven = passed === 0 && !replaces ? 'The checks ran none of the held-out tests.' : null
    return { shown: { passed, failed: [], waiting: [] }, unproven }
  }

  const control = await trial.copyOfWork()
  if (control.some((run) => isWorse(runOf(after, run.result.command), run)))
    return {
      shown: null,
      unproven: 'The checks cannot run in a copy of the project, so the held-out tests could not either.',
    }
  const isLast = !found.planAfter?.tasks.some(({ done, optional }) => !done && !optional)
  const baseRuns = isLast ? [] : await runOverlaid(trial, folder, found.base.tree)
  const passedBefore = testsOf(...baseRuns)
  const failedBefore = new Map(baseRuns.flatMap(failingIn).map((test) => [test.id, test]))
  const waits = (test: CheckedTest): boolean =>
    !isLast &&
    passedBefore.get(test.id)?.status !== 'passed' &&
    isRed(runOf(baseRuns, test.command)) &&
    (MISSING_CODE.test(test.output) || isSameFailure(test, failedBefore.get(test.id)))
  const names = (wanted: boolean): string[] =>
    failing
      .filter((test) => waits(test) === wanted)
      .map(titleOfTest)
      .slice(0, MAX_NAMES)
  return { shown: { passed, failed: names(false), waiting: names(true) }, unproven: null }
}

/** From the top of the repository. */
async function filesIn({ context }: Trial, folder: string): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true })
  return entries
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll(sep, '/'))
    .filter((path) => !/(?:^|\/)\.git\//.test(path))
    .map((path) => context.checkout.location.prefix + path)
}

/** In a sandbox of its own: the agent never sees its folder, and the agent's code cannot write the repository from it. */
async function runOverlaid(trial: Trial, folder: string, tree: string): Promise<CheckRun[]> {
  const { context, found, testCommands } = trial
  const { checkout, settings, hostEnv } = context
  const { location } = checkout
  const files = await filesIn(trial, folder)
  // The loop's own session may hold the dev ports.
  const spec = await sandboxSpecOf(checkout, { ...settings, ports: [] }, hostEnv, true)
  const session = await sandboxes[settings.sandbox].open(spec)
  try {
    const workspace = openWorkspace({ location, exec: session.execQuick, tmpDir: session.tmpDir })
    return await checkCopy(
      { ...context, session, workspace },
      {
        doing: 'Running the held-out tests',
        commands: testCommands,
        tree,
        now: found.after,
        async edit(copy) {
          for (const file of files)
            await copy.put(file, await readFile(join(folder, file.slice(location.prefix.length))))
        },
      },
    )
  } finally {
    await session.close()
  }
}
