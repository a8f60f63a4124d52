import { XMLParser } from 'fast-xml-parser'
import { z } from 'zod'
import { TestResult } from '@shared/model/test-results'

const JestReport = z.object({
  testResults: z.array(
    z.object({
      name: z.string(),
      status: z.string(),
      message: z.string(),
      assertionResults: z.array(
        z.object({
          ancestorTitles: z.array(z.string()),
          title: z.string(),
          status: z.string(),
          failureMessages: z.array(z.string()).nullable(),
        }),
      ),
    }),
  ),
})

const Problem = z.union([z.string(), z.object({ '@message': z.string().optional(), '#text': z.string().optional() })])
const Suite = z.object({
  '@name': z.string().optional(),
  get testsuite() {
    return z.array(z.union([z.string(), Suite])).optional()
  },
  get testsuites() {
    return z.array(z.union([z.string(), Suite])).optional()
  },
  testcase: z
    .array(
      z.object({
        '@name': z.string(),
        '@classname': z.string().optional(),
        failure: z.array(Problem).optional(),
        error: z.array(Problem).optional(),
        skipped: z.array(Problem).optional(),
      }),
    )
    .optional(),
})

const xml = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: '@',
  parseTagValue: false,
  htmlEntities: true,
  isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
})

/** The checks write these, so one that is cut short or of another shape gives no results. */
export function readReport(file: string, text: string): TestResult[] {
  try {
    if (file.endsWith('.jsonl'))
      return text
        .split('\n')
        .slice(0, -1)
        .map((line) => TestResult.parse(JSON.parse(line)))
    return file.endsWith('.jest.json') ? fromJest(text) : fromJUnit(Suite.parse(xml.parse(text)))
  } catch {
    return []
  }
}

function fromJest(text: string): TestResult[] {
  return JestReport.parse(JSON.parse(text)).testResults.flatMap(({ name: file, status, message, assertionResults }) => {
    const tests = assertionResults.map((test): TestResult => ({
      file,
      name: [...test.ancestorTitles, test.title].join(' > '),
      status: test.status === 'passed' || test.status === 'failed' ? test.status : 'skipped',
      output: (test.failureMessages ?? []).join('\n'),
    }))
    const failsAsFile = status === 'failed' && !tests.some((test) => test.status === 'failed')
    return failsAsFile ? [...tests, { file, name: '', status: 'failed', output: message }] : tests
  })
}

function fromJUnit(suite: z.infer<typeof Suite>): TestResult[] {
  const own = (suite.testcase ?? []).map((test): TestResult => {
    const problems = [...(test.failure ?? []), ...(test.error ?? [])]
    const output = problems
      .map((problem) => (typeof problem === 'string' ? problem : [problem['@message'], problem['#text']].join('\n')))
      .join('\n')
    const status = problems.length > 0 ? 'failed' : test.skipped ? 'skipped' : 'passed'
    // pytest reports a module that it could not collect as a test with no class.
    if (test['@classname'] === '' && suite['@name'] === 'pytest')
      return { file: test['@name'], name: '', status, output }
    return { file: test['@classname'] ?? suite['@name'] ?? '', name: test['@name'], status, output }
  })
  const inner = [...(suite.testsuites ?? []), ...(suite.testsuite ?? [])]
  return [...own, ...inner.flatMap((each) => (typeof each === 'string' ? [] : fromJUnit(each)))]
}
