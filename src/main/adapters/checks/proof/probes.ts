import { posix } from 'node:path'
import { readArguments, runnerOf } from '../definitions/runners'
import type { Selection } from '../definitions/selection'

/** A command that runs one file's tests and reports each by name. */
export interface Probe {
  argv: string[]
  /** Captures `name`, and `passed` for a test that did. */
  report: RegExp
}

const TAP = /^ *(?:(?<passed>ok)|not ok) \d+ - (?<name>(?:(?! # SKIP| # TODO).)*)$/
const TICKS = /^ *(?:(?<passed>[✓✔√]|ok)|[✕✘×x]|\d+\)) (?<name>.*)$/

export function probeFor(selection: Selection, file: string, names: string[]): Probe | null {
  const { invocation, runner } = selection
  const { head = [], args = [] } = runnerOf(invocation) ?? {}
  const path = file.slice(invocation.dir.length)
  const kept = readArguments(runner, args)
    .filter(
      ({ effect, words }) =>
        ['value', 'config'].includes(effect) &&
        !/report|cov|^-[Rqv]+$|^--(?:quiet|silent|bail|watch|json)?$|^-(?:x|json)$/i.test(words[0] ?? ''),
    )
    .flatMap(({ words }) => words)
  const isInstalled = runner.language === 'javascript' && head[0] !== 'node' && !head[0]?.includes('/')
  const start = [...(isInstalled ? ['npx', '--no-install'] : invocation.launcher), ...head, ...kept]

  switch (runner.name) {
    case 'node':
      return { argv: [...start, '--test-reporter=tap', `./${path}`], report: TAP }
    case 'vitest':
      return { argv: [...start, '--run', '--reporter=tap-flat', `./${path}`], report: TAP }
    case 'jest':
      return { argv: [...start, '--verbose', '--coverage=false', '--runTestsByPath', `./${path}`], report: TICKS }
    case 'mocha':
      return { argv: [...start, '--reporter=spec', `./${path}`], report: TICKS }
    case 'playwright':
      return { argv: [...start, '--reporter=list', '--retries=0', path], report: TICKS }
    case 'pytest':
      return {
        argv: [...start, '-rA', '--tb=no', `./${path}`],
        report: /^(?:(?<passed>PASSED)|FAILED|ERROR) [^:]*::(?<name>[\w:]+)/,
      }
    case 'go':
      return {
        argv: [
          'go',
          'test',
          ...(head[0] === 'go' ? kept : []),
          '-v',
          '-run',
          `^(${names.join('|')})$`,
          `./${posix.dirname(path)}`,
        ],
        report: /^--- (?:(?<passed>PASS)|FAIL): (?<name>\w+)/,
      }
    case 'cargo': {
      const target = /(?:^|\/)tests\/([^/]+)\.rs$/.exec(path.includes('src/') ? '' : path)?.[1]
      return {
        argv: [
          'cargo',
          'test',
          '--workspace',
          '--no-fail-fast',
          ...(target ? ['--test', target] : ['--tests']),
          '--',
          ...names,
        ],
        report: /^test (?<name>[\w:]+)(?: - should panic)? \.\.\. (?:(?<passed>ok)|FAILED)/,
      }
    }
    default:
      return null
  }
}

/** Those of `names` that the output reports, and only ever as passed. */
export function passedIn(output: string, { report }: Probe, names: string[]): string[] {
  const results = output.split(/\r?\n/).flatMap((line) => {
    const { name, passed } = report.exec(line.slice(0, 2000))?.groups ?? {}
    const title = name
      ?.replace(/ # time=\S+$| \([\d.]+ ?m?s\)$/, '')
      .replace(/\\([#\\])/g, '$1')
      .trim()
    return title === undefined ? [] : { title, passed: passed !== undefined }
  })
  return names.filter((name) => {
    const own = results.filter(
      ({ title }) => title === name || [' > ', ' › ', '::'].some((step) => title.endsWith(step + name)),
    )
    return own.length > 0 && own.every(({ passed }) => passed)
  })
}
