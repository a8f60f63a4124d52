import { join } from 'node:path'
import { lstatOf } from '../../process/paths'
import type { Grammar } from './grammar-files'
import { parse } from './parse'

const MARKS: Record<string, [Grammar, string]> = {
  'package.json': ['tsx', 'f(1)'],
  'tsconfig.json': ['typescript', 'f(1)'],
  'pyproject.toml': ['python', 'f(1)'],
  'go.mod': ['go', 'package a'],
  'Cargo.toml': ['rust', 'fn f() {}'],
}

/** Loads the grammars that judging this project's work will need. A failure shows when they are needed. */
export async function warmParser(projectDir: string): Promise<void> {
  const likely = Object.entries(MARKS).flatMap(([file, sample]) => (lstatOf(join(projectDir, file)) ? [sample] : []))
  for (const [grammar, text] of [['bash', 'true'] as const, ...likely]) await parse(grammar, text).catch(() => null)
}
