import { posix } from 'node:path'
import type { Finding } from '@shared/model/iteration'
import { finding } from '../finding'
import type { Inspection } from '../inspection'
import { testsIn } from '../languages'
import { testModules } from '../languages/rust'
import { Code } from '../source/code'
import { tokenize } from '../source/tokenize'

/** Rust compiles a file of tests only while another file says `mod` of it. */
export async function unhookedModules(
  { trees }: Inspection,
  oldTexts: Map<string, string>,
  newTexts: Map<string, string>,
): Promise<Finding[]> {
  const codeOf = (texts: Map<string, string>): [string, Code][] =>
    [...texts].flatMap(([file, text]) =>
      file.endsWith('.rs') ? [[file, new Code(tokenize(text, 'rust'))] as [string, Code]] : [],
    )
  const filesOf = (file: string, name: string): string[] => {
    const dir = /(?:^|\/)(?:lib|main|mod)\.rs$/.test(file) ? posix.dirname(file) : file.slice(0, -'.rs'.length)
    return [posix.join(dir, `${name}.rs`), posix.join(dir, name, 'mod.rs')]
  }
  const declared = (texts: Map<string, string>): { file: string; line: number; path: string }[] =>
    codeOf(texts).flatMap(([file, code]) =>
      testModules(code)
        .filter(({ inline }) => !inline)
        .flatMap(({ name, from }) => filesOf(file, name).map((path) => ({ file, line: from, path }))),
    )
  const kept = new Set(declared(newTexts).map(({ path }) => path))
  const dropped = declared(oldTexts).filter(({ path }) => !kept.has(path))
  const orphans = await trees.after.read(dropped.map(({ path }) => path))
  return dropped
    .filter(({ path }) => testsIn(path, orphans.get(path) ?? '').length > 0)
    .map(({ file, line, path }) => finding('test-deleted', `The tests in ${path} are no longer compiled.`, file, line))
}
