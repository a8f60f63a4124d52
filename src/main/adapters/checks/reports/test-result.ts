import type { TestResult } from '@shared/model/test-results'

export const MAX_TESTS = 200_000
export const TEST_OUTPUT_CHARS = 2000
const NAME_CHARS = 500
const RUNNER_FRAME = /^ +at .*(?:node:|node_modules\/).*\n?/gm

/** Gives tests the same names in any copy of the project, and tells namesakes apart by their order. */
export function tidyResults(results: TestResult[], topDir: string): TestResult[] {
  const portable = (text: string): string => text.replaceAll(`file://${topDir}/`, '').replaceAll(`${topDir}/`, '')
  const seen = new Map<string, number>()
  return results.slice(0, MAX_TESTS).map(({ status, ...test }) => {
    const [file, name] = [portable(test.file).slice(0, NAME_CHARS), portable(test.name).slice(0, NAME_CHARS)]
    const count = (seen.get(`${file}\n${name}`) ?? 0) + 1
    seen.set(`${file}\n${name}`, count)
    const output =
      status === 'failed' ? portable(test.output).replace(RUNNER_FRAME, '').trim().slice(0, TEST_OUTPUT_CHARS) : ''
    return { file, name: count > 1 && name ? `${name} (${count})` : name, status, output }
  })
}
