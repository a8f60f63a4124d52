import { posix } from 'node:path'
import type { Finding } from '@shared/model/iteration'
import { finding } from '../finding'
import type { Inspection } from '../inspection'
import { parseFile, testsIn } from '../languages'
import { testModules } from '../languages/rust'
import type { SyntaxNode } from '../source/syntax'

type Roots = Map<string, SyntaxNode>

/** Rust compiles a file of tests only while another file says `mod` of it. */
export async function unhookedModules({ trees }: Inspection, before: Roots, after: Roots): Promise<Finding[]> {
  const filesOf = (file: string, name: string): string[] => {
    const dir = /(?:^|\/)(?:lib|main|mod)\.rs$/.test(file) ? posix.dirname(file) : file.slice(0, -'.rs'.length)
    return [posix.join(dir, `${name}.rs`), posix.join(dir, name, 'mod.rs')]
  }
  const declared = (roots: Roots): { file: string; line: number; path: string }[] =>
    [...roots].flatMap(([file, root]) =>
      (file.endsWith('.rs') ? testModules(root) : [])
        .filter(({ inline }) => !inline)
        .flatMap(({ name, line }) => filesOf(file, name).map((path) => ({ file, line, path }))),
    )
  const kept = new Set(declared(after).map(({ path }) => path))
  const dropped = declared(before).filter(({ path }) => !kept.has(path))
  const orphans = await trees.after.read(dropped.map(({ path }) => path))
  const findings: Finding[] = []
  for (const { file, line, path } of dropped) {
    const text = orphans.get(path)
    if (text !== undefined && testsIn(path, await parseFile(path, text)).length > 0)
      findings.push(finding('test-deleted', `The tests in ${path} are no longer compiled.`, file, line))
  }
  return findings
}
