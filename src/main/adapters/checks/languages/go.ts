import type { Code } from '../source/code'
import { Outline, skipInBody, type TestCase } from './test-case'

const TEST_NAME = /^(?:Test|Fuzz|Example)(?![a-z])/
const SKIP_CALL = /^\w+\.(?:Skip|Skipf|SkipNow)$/

export function goTests(code: Code, text: string): TestCase[] {
  const outline = new Outline()
  const header = text.split('\n', code.line(0))
  const tagIndex = header.findIndex((line) => /^\/\/(?:go:build| ?\+build) (?!go1\.\d+\s*$)/.test(line))
  if (tagIndex >= 0) outline.skipScope({ line: tagIndex + 1, always: /\bignore\b/.test(header[tagIndex] ?? '') })

  for (let index = 0; index < code.length; index = code.close(index) + 1) {
    if (code.at(index) !== 'func') continue
    const nameAt = code.at(index + 1) === '(' ? code.close(index + 1) + 1 : index + 1
    const name = code.at(nameAt)
    if (!TEST_NAME.test(name)) continue
    const open = code.find(['{'], nameAt, code.length)
    const close = code.close(open)
    const line = code.line(index)
    const handle = code.at(nameAt + 2)
    if (name !== 'TestMain') {
      const skip = skipInBody(code, open + 1, close, (at) => {
        const call = code.path(at)
        const isOnHandle = [handle, 't', 'tb'].includes(code.at(at)) && SKIP_CALL.test(call.name)
        return isOnHandle || /^\.T\(\)\.Skip/.test(code.text(at + 1, at + 7)) ? 'always' : null
      })
      outline.add({ name, line, body: code.slice(open + 1, close), skip })
    } else if (!code.slice(open, close).some((token) => token.text === handle)) {
      // A TestMain that never hands `m` on, nor runs it, runs no test.
      outline.skipScope({ line, always: true })
    }
    index = open
  }
  return outline.tests()
}
