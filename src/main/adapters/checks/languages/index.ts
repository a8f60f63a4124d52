import { posix } from 'node:path'
import type { Grammar } from '../source/grammar-files'
import { parse } from '../source/parse'
import type { SyntaxNode } from '../source/syntax'
import { cTests } from './c'
import { goTests } from './go'
import { javaTests } from './java'
import { javascriptTests } from './javascript'
import { pythonTests } from './python'
import { rubyTests } from './ruby'
import { rustTests } from './rust'
import type { TestCase } from './test-case'

export type Language = 'javascript' | 'python' | 'go' | 'rust' | 'java' | 'ruby' | 'c'

interface Conventions {
  extension: RegExp
  /** The names of the files that its runners pick up. */
  testFile: RegExp
  tests(root: SyntaxNode, name: string): TestCase[]
}

const LANGUAGES: Record<Language, Conventions> = {
  javascript: {
    extension: /\.[cm]?[jt]sx?$/,
    testFile: /[._-](?:test|spec|cy|e2e)\.\w+$|^test(?:-[^.]*)?\.\w+$/,
    tests: javascriptTests,
  },
  python: { extension: /\.py$/, testFile: /^test(?!ing\.py)|_test\.py$/, tests: pythonTests },
  go: { extension: /\.go$/, testFile: /^[^_.].*_test\.go$/, tests: goTests },
  rust: { extension: /\.rs$/, testFile: /\.rs$/, tests: rustTests },
  java: { extension: /\.java$/, testFile: /^Test|(?:Tests?|TestCase|IT)\.java$/, tests: javaTests },
  ruby: { extension: /\.rb$/, testFile: /_(?:test|spec)\.rb$|^(?:test|spec)_(?!helper)/, tests: rubyTests },
  c: { extension: /\.c$/, testFile: /^(?:tests?|check)[_-]|^tests?\.c$|[_-](?:unit)?tests?\.c$/, tests: cTests },
}

const TEST_FOLDER =
  /(?:^|\/)(?:tests?|specs?|e2e|__(?:tests|mocks|snapshots|fixtures)__|fixtures|testdata|test[_-]?(?:utils?|helpers?|support))\//
const TEST_SUPPORT =
  /(?:^|\/)(?:conftest\.py|tests\.rs|(?:(?:vitest|jest|test)[._-]setup|setup[._-]?[tT]ests?|(?:test|spec)[_-]?(?:[uU]tils?|[hH]elpers?))\.\w+)$|\.(?:snap|golden)$/
const NEVER_RUN = /(?:^|\/)(?:node_modules|testdata|vendor|third_party|site-packages|\.venv)\//
/** Test files in languages that have no grammar here. */
const UNPARSED_TEST =
  /(?:^tests?[_-].*|[._-](?:unit)?(?:tests?|spec)|[a-z\d](?:Tests?|Spec))\.(?:cc|cpp|cxx|cs|fs|php|kt|scala|groovy|swift|m|exs|erl|dart|lua|hs|clj|zig|jl|sh)$|\.bats$/

export function languageOf(path: string): Language | undefined {
  return (Object.keys(LANGUAGES) as Language[]).find((language) => LANGUAGES[language].extension.test(path))
}

/** Why a runner would pick the file up: for its name, or only for the folder that it is in. */
export function discoveryOf(path: string): 'name' | 'folder' | null {
  const language = languageOf(path)
  if (!language || NEVER_RUN.test(path)) return null
  if (language === 'go' && /(?:^|\/)[_.]/.test(path)) return null
  if (language === 'java' && path.includes('src/main/')) return null
  if (LANGUAGES[language].testFile.test(posix.basename(path))) return 'name'
  if (language === 'javascript' && path.includes('__tests__/')) return 'name'
  const byFolder = language === 'javascript' || language === 'java' || language === 'c'
  return byFolder && /(?:^|\/)(?:tests?|spec|e2e)\//.test(path) ? 'folder' : null
}

/** A file of tests that can be judged only as a whole. */
export function isUnparsedTest(path: string): boolean {
  return !NEVER_RUN.test(path) && UNPARSED_TEST.test(posix.basename(path))
}

/** A test, or something that only tests use. */
export function isTestSide(path: string): boolean {
  const isNamed = discoveryOf(path) === 'name' && languageOf(path) !== 'rust'
  return isNamed || TEST_FOLDER.test(path) || TEST_SUPPORT.test(path) || isUnparsedTest(path)
}

/** Null for a language without a grammar, and for a file that is too large. */
export async function parseFile(path: string, text: string): Promise<SyntaxNode | null> {
  const language = languageOf(path)
  if (!language) return null
  // Plain JavaScript may hold JSX and Flow types, and only a .ts file may hold `<T>value`.
  const grammar: Grammar = language !== 'javascript' ? language : /\.[cm]?ts$/.test(path) ? 'typescript' : 'tsx'
  return parse(grammar, text)
}

export function testsIn(path: string, root: SyntaxNode | null): TestCase[] {
  const language = languageOf(path)
  return language && root ? LANGUAGES[language].tests(root, posix.basename(path)) : []
}
