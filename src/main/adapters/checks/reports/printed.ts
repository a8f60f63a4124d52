import { stripVTControlCharacters } from 'node:util'
import type { TestResult } from '@shared/model/test-results'
import { MAX_TESTS, TEST_OUTPUT_CHARS } from './test-result'

const LINE_CHARS = 4000
const GO_STATUS = { PASS: 'passed', FAIL: 'failed', SKIP: 'skipped' } as const
/** What Go prints only because it was made verbose. */
export const GO_CHATTER = /^(?:=== (?:RUN|PAUSE|CONT|NAME) .*| *--- PASS: .*)\n/gm

/** Reads the results that Go, Cargo and CTest print, as the output comes. */
export class PrintedResults {
  private readonly results: TestResult[] = []
  private rest = ''
  /** Go names the package after its tests. */
  private unplaced: TestResult[] = []
  /** Cargo names the target before its tests. */
  private target: string | null = null
  private readonly outputs = new Map<string, string>()
  /** The test whose output is being printed. */
  private speaker: string | null = null

  add(text: string): void {
    const lines = (this.rest + text).split('\n')
    this.rest = (lines.pop() ?? '').slice(0, LINE_CHARS)
    for (const raw of lines) {
      if (this.results.length + this.unplaced.length + this.outputs.size >= MAX_TESTS) return
      const line = stripVTControlCharacters(raw.slice(0, LINE_CHARS)).trimEnd()
      if (this.readGo(line) || this.readCargo(line) || this.readCTest(line) || this.speaker === null) continue
      const output = this.outputs.get(this.speaker) ?? ''
      if (output.length < TEST_OUTPUT_CHARS) this.outputs.set(this.speaker, `${output}${line}\n`)
    }
  }

  end(): TestResult[] {
    this.add('\n')
    this.place('')
    return this.results
  }

  private readGo(line: string): boolean {
    const speaker = /^(?:=== (?:RUN|CONT|NAME) +|# )(\S+)/.exec(line)?.[1]
    const [, status, name] = /^ *--- (PASS|FAIL|SKIP): (\S+) \(\d/.exec(line) ?? []
    const [, verdict, file] = /^(ok {2}|FAIL)\t(\S+)/.exec(line) ?? []
    if (speaker) this.speaker = speaker
    else if (name) {
      this.unplaced.push({ file: '', name, status: GO_STATUS[status as keyof typeof GO_STATUS], output: '' })
      this.speaker = name
    } else if (file) {
      if (verdict === 'FAIL' && !this.unplaced.some((test) => test.status === 'failed')) {
        const output = this.outputs.get(file) ?? this.outputs.get(this.speaker ?? '') ?? line
        this.unplaced.push({ file, name: '', status: 'failed', output })
      }
      this.place(file)
    }
    return Boolean(speaker ?? name ?? file) || /^(?:PASS|FAIL)$/.test(line)
  }

  private readCargo(line: string): boolean {
    const [, path, binary, crate] =
      /^ +(?:Running (?:unittests )?(\S+) \(.*[\\/](\w+)-\w+(?:\.exe)?\)|Doc-tests (\S+))$/.exec(line) ?? []
    if (path ?? crate) {
      this.place('')
      this.target = crate ? `${crate} (doctests)` : path?.startsWith('src') ? `${binary}/${path}` : (path ?? '')
      return true
    }
    if (this.target === null) return false
    const [, name, status] = /^test (.+?)(?: - should panic)? \.\.\. (ok|FAILED|ignored)/.exec(line) ?? []
    const speaker = /^---- (.+) stdout ----$/.exec(line)?.[1]
    // A doctest is named after its line, which any edit above it moves.
    const stable = (text: string): string => text.replace(/ \(line \d+\)/, '')
    if (name) {
      const outcome = status === 'ok' ? 'passed' : status === 'FAILED' ? 'failed' : 'skipped'
      this.unplaced.push({ file: this.target, name: stable(name), status: outcome, output: '' })
    } else if (speaker) this.speaker = stable(speaker)
    else if (line === 'failures:') this.speaker = null
    return Boolean(name ?? speaker)
  }

  private readCTest(line: string): boolean {
    const [, name, word] = /^ *\d+\/\d+ Test +#\d+: (.+?) \.+ *(?:\*\*\*)?(\S.*)$/.exec(line) ?? []
    if (!name || !word) return false
    const status = word.startsWith('Passed') ? 'passed' : /Skipped|Disabled/.test(word) ? 'skipped' : 'failed'
    this.unplaced.push({ file: 'ctest', name, status, output: '' })
    this.speaker = status === 'failed' ? name : null
    return true
  }

  /** A Go test that fails only because a subtest does is not a failure of its own. */
  private place(file: string): void {
    const failed = this.unplaced.filter(({ status }) => status === 'failed')
    const parents = new Set(
      failed.flatMap(({ name }) => (file && name.includes('/') ? name.replace(/\/[^/]*$/, '') : [])),
    )
    for (const test of this.unplaced) {
      if (parents.has(test.name) || !(test.file || file)) continue
      this.results.push({
        ...test,
        file: test.file || file,
        output: test.output || (this.outputs.get(test.name) ?? ''),
      })
    }
    for (const { name } of this.unplaced) this.outputs.delete(name)
    this.unplaced = []
    this.speaker = null
  }
}
