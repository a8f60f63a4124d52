import { mkdir, mkdtemp, realpath, rm } from 'node:fs/promises'
import { delimiter, join, posix } from 'node:path'
import type { Finding } from '@shared/model/iteration'
import type { Exec } from '../../process/command'
import { typedLine } from '../../process/shell'
import { modelChecks, type CheckModel } from '../definitions/selection'
import { finding, quoted } from '../finding'
import { isTestSide, languageOf } from '../languages'
import { withTestModules } from '../languages/rust'
import type { NewTest } from '../rules/inspect-tests'
import { runCommand } from '../run-checks'
import { openTrees, type FileChange, type TreeReader } from '../tree-files'
import { passedIn, probeFor } from './probes'
import { ScratchCheckout } from './scratch-checkout'

export interface Proof {
  newTests: NewTest[]
  changes: FileChange[]
  checks: string[]
  exec: Exec
  exportTree(tree: string, dir: string): Promise<void>
  reader: TreeReader
  /** Tree ids. */
  before: string
  after: string
  topDir: string
  prefix: string
  /** A folder that `exec` can write to. What is made in it is removed again. */
  scratchDir: string
  /** For all runs together. */
  timeoutMs: number
  signal?: AbortSignal
}

/** Flags the new tests that pass on the code from before the iteration. A test that cannot be run there is not flagged. */
export async function proveTests(proof: Proof): Promise<Finding[]> {
  const files = [...new Set(proof.newTests.map(({ file }) => file))]
  if (files.length === 0 || proof.checks.length === 0 || proof.signal?.aborted) return []
  const trees = openTrees(proof)
  const model = await modelChecks(proof.checks, trees.after, proof.prefix)
  const support = proof.changes
    .filter(({ path, status }) => status !== 'deleted' && isTestSide(path) && !files.includes(path))
    .map(({ path }) => path)
  const oldTexts = await trees.before.read(files)
  const newTexts = await trees.after.read([...files, ...support])
  const manifests = (await trees.before.list()).filter((file) => posix.basename(file) === 'package.json')

  await mkdir(proof.scratchDir, { recursive: true })
  const dir = await mkdtemp(join(await realpath(proof.scratchDir), 'proof-'))
  try {
    await proof.exportTree(proof.before, dir)
    const scratch = new ScratchCheckout(dir, await realpath(proof.topDir))
    for (const file of support) await scratch.put(file, newTexts.get(file))
    await scratch.linkDependencies([...new Set(['.', proof.prefix, ...manifests.map((file) => posix.dirname(file))])])

    const deadlineMs = performance.now() + proof.timeoutMs
    const flags: Finding[] = []
    // One file at a time: a test that honestly fails, or does not compile, must not hide one in another file.
    for (const file of files) {
      const text = await onOldCode(file, oldTexts.get(file), newTexts.get(file))
      if (text === undefined || proof.signal?.aborted) continue
      const tests = proof.newTests.filter((test) => test.file === file)
      await scratch.put(file, text)
      const passed = new Set(
        await runFile(
          proof,
          model,
          dir,
          file,
          tests.map(({ name }) => name),
          deadlineMs,
        ),
      )
      await scratch.put(file, oldTexts.get(file))
      for (const { name, line } of tests.filter((test) => passed.has(test.name))) {
        const message = `The new test ${quoted(name)} already passes on the code from before this iteration.`
        flags.push(finding('test-already-passed', message, file, line))
      }
    }
    return flags
  } finally {
    await rm(dir, { recursive: true, force: true, maxRetries: 3 })
  }
}

/** The names of the tests that passed. */
async function runFile(
  proof: Proof,
  model: CheckModel,
  dir: string,
  file: string,
  names: string[],
  deadlineMs: number,
): Promise<string[]> {
  const run = async (
    argv: string[],
    folder: string,
    env: Record<string, string> = {},
  ): Promise<{ passed: boolean; output: string }> => {
    const timeoutMs = Math.floor(deadlineMs - performance.now())
    if (timeoutMs <= 0) return { passed: false, output: '' }
    const cwd = join(dir, folder)
    // An editable install points at the real checkout, and would bring the new code back.
    const python = { PYTHONPATH: [join(cwd, 'src'), cwd, env.PYTHONPATH ?? []].flat().join(delimiter), UV_NO_SYNC: '1' }
    const { status, output } = await runCommand({ argv, cwd, env: { ...env, ...python } }, { ...proof, timeoutMs })
    return { passed: status === 'passed', output }
  }

  const selection = model.selections.find((candidate) => candidate.reaches(file))
  const probe = selection && probeFor(selection, file, names)
  if (probe)
    return passedIn((await run(probe.argv, selection.invocation.dir, selection.invocation.env)).output, probe, names)

  // With no report of single tests to read, a whole check has to pass.
  const isModelled = model.selections.some(({ runner }) => runner.language === languageOf(file))
  const check = selection?.check ?? (isModelled ? undefined : proof.checks.find((command) => /test|spec/.test(command)))
  return check && (await run(typedLine(check), proof.prefix)).passed ? names : []
}

/** Rust keeps tests in the file that they test, so only the test modules are taken over. */
async function onOldCode(file: string, before?: string, after?: string): Promise<string | undefined> {
  if (languageOf(file) !== 'rust' || isTestSide(file)) return after
  return before === undefined || after === undefined ? undefined : withTestModules(before, after)
}
