import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import type { CheckResult } from '@shared/model/iteration'
import type { TestResult } from '@shared/model/test-results'
import nodeReporter from '../../../../../resources/reporters/node.cjs?raw'
import rspecReporter from '../../../../../resources/reporters/rspec.rb?raw'
import type { Exec } from '../../process/command'
import { shell, typedLine } from '../../process/shell'
import { runCommand } from '../run-checks'
import { GO_CHATTER, PrintedResults } from './printed'
import { readReports } from './report-files'
import { tidyResults } from './test-result'

/** A file's time can lag the clock by a tick of the kernel's. */
const CLOCK_TICK_MS = 20
const MAVEN_REPORTS = '**/target/{surefire,failsafe}-reports/TEST-*.xml'
const GRADLE_REPORTS = '**/build/test-results/**/TEST-*.xml'

/** Adds to the variables that the sandbox has set. Cargo's two streams are joined, since their order matters. */
const WITH_REPORTERS = `
export NODE_OPTIONS="\${NODE_OPTIONS:+$NODE_OPTIONS }--require \\"$2/node.cjs\\""
export PYTEST_ADDOPTS="\${PYTEST_ADDOPTS:+$PYTEST_ADDOPTS }'--junitxml=$2/pytest.xml'"
export SPEC_OPTS="\${SPEC_OPTS:+$SPEC_OPTS }--require '$2/rspec.rb'"
if command -v go >/dev/null; then export GOFLAGS="\${GOFLAGS:-$(GOTOOLCHAIN=local go env GOFLAGS 2>/dev/null)} -test.v"; fi
exec 2>&1`

/** An editable install points at the real checkout, and would bring its code into a copy. */
const IN_A_COPY = `export PYTHONPATH="$PWD/src:$PWD\${PYTHONPATH:+:$PYTHONPATH}" UV_NO_SYNC=1`

export interface ReportedRun {
  exec: Exec
  /** The top of the work tree or of its copy, and the project folder in it. */
  topDir: string
  prefix: string
  isCopy: boolean
  /** A folder that `exec` can write to. */
  tmpDir: string
  /** JUnit XML that the checks write by themselves, as globs from the project folder. */
  reports: string[]
  timeoutMs: number
  signal?: AbortSignal
}

/** Runs a check, and collects what its test runners say of each test. */
export async function runReported(
  command: string,
  run: ReportedRun,
): Promise<{ result: CheckResult; tests: TestResult[] }> {
  const cwd = join(run.topDir, run.prefix)
  const folder = await mkdtemp(join(run.tmpDir, 'reports-'))
  try {
    await Promise.all([
      writeFile(join(folder, 'node.cjs'), nodeReporter, { flag: 'wx' }),
      writeFile(join(folder, 'rspec.rb'), rspecReporter, { flag: 'wx' }),
    ])
    const script = [WITH_REPORTERS, run.isCopy ? IN_A_COPY : '', 'exec /bin/sh -c "$1"'].join('\n')
    const argv = process.platform === 'win32' ? typedLine(command) : shell(script, command, folder)
    const printed = new PrintedResults()
    const sinceMs = Date.now() - CLOCK_TICK_MS
    const ran = await runCommand({ argv, cwd }, run, (text) => printed.add(text))

    const named = await readReports(cwd, run.reports, sinceMs)
    const found =
      named.length > 0
        ? named
        : [
            ...printed.end(),
            ...(await readReports(folder, ['*.{jsonl,json,xml}'], 0)).sort((a, b) => a.file.localeCompare(b.file)),
            ...(await readBuildReports(command, ran, cwd, sinceMs)),
          ]
    // A runner that refuses one of the added options names it.
    if (ran.status === 'failed' && found.length === 0 && /error.*(?:--junitxml|-test\.v)/i.test(ran.output))
      return { result: { command, ...(await runCommand({ argv: typedLine(command), cwd }, run)) }, tests: [] }
    const plain = found.map((test) => ({ ...test, output: stripVTControlCharacters(test.output) }))
    return {
      result: { command, ...ran, output: ran.output.replace(GO_CHATTER, '') },
      tests: tidyResults(plain, run.topDir),
    }
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}

/** Gradle leaves the reports of a task that is up to date as they are. */
function readBuildReports(
  command: string,
  { status, output }: Omit<CheckResult, 'command'>,
  cwd: string,
  sinceMs: number,
): Promise<TestResult[]> {
  if (/\bmvnw?\b/.test(command) || /^\[INFO\] BUILD /m.test(output)) return readReports(cwd, [MAVEN_REPORTS], sinceMs)
  const isGradle = /\bgradlew?\b/.test(command) || /^BUILD \w+ in /m.test(output)
  const upToDate = status === 'passed' && (/test|check|build/.test(command) || /:test UP-TO-DATE/.test(output))
  return readReports(cwd, isGradle ? [GRADLE_REPORTS] : [], upToDate ? 0 : sinceMs)
}
