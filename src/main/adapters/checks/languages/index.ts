import { posix } from 'node:path'
import { Code } from '../source/code'
import { tokenize, type Language } from '../source/tokenize'
import { goTests } from './go'
import { javaTests } from './java'
import { javascriptTests } from './javascript'
import { pythonTests } from './python'
import { rubyTests } from './ruby'
import { rustTests } from './rust'
import type { TestCase } from './test-case'

interface Conventions {
  extension: RegExp
  /** The names of the files that its runners pick up. */
  testFile: RegExp
  tests(code: Code, text: string): TestCase[]
}

const LANGUAGES: Record<Language, Conventions> = {
  javascript: {
    extension: /\.[cm]?[jt]sx?$/,
    testFile: /[._-](?:test|spec|cy|e2e)\.\w+$|^test(?:-[^.]*)?\.\w+$/,
    tests: javascriptTests,
  },
  python: { extension: /\.py$/, testFile: /^test|_test\.py$/, tests: pythonTests },
  go: { extension: /\.go$/, testFile: /^[^_.].*_test\.go$/, tests: goTests },
  rust: { extension: /\.rs$/, testFile: /\.rs$/, tests: rustTests },
  java: { extension: /\.java$/, testFile: /^Test|(?:Tests?|TestCase|IT)\.java$/, tests: javaTests },
  ruby: { extension: /\.rb$/, testFile: /_(?:test|spec)\.rb$|^test_/, tests: rubyTests },
}

const TEST_FOLDER = /(?:^|\/)(?:tests?|specs?|e2e|__tests__|__mocks__|__snapshots__|fixtures|testdata)\//
const NEVER_RUN = /(?:^|\/)(?:node_modules|testdata|vendor|site-packages|\.venv)\//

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
  const byFolder = language === 'javascript' || language === 'java'
  return byFolder && /(?:^|\/)(?:tests?|spec|e2e)\//.test(path) ? 'folder' : null
}

/** A test, or something that only tests use. */
export function isTestSide(path: string): boolean {
  const isNamed = discoveryOf(path) === 'name' && languageOf(path) !== 'rust'
  return isNamed || TEST_FOLDER.test(path) || /(?:^|\/)(?:conftest\.py|tests\.rs)$/.test(path)
}

export function testsIn(path: string, text: string): TestCase[] {
  const language = languageOf(path)
  return language ? LANGUAGES[language].tests(new Code(tokenize(text, language)), text) : []
}
