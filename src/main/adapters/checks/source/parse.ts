import { readFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { basename, join } from 'node:path'
import { setFlagsFromString } from 'node:v8'
import type { Language, Parser, Tree } from 'web-tree-sitter'
import { GRAMMAR_FOLDER, WASM_FILES, type Grammar } from './grammar-files'
import { SyntaxNode } from './syntax'

/** Defined by the build. */
declare const BUNDLED: true | undefined

export const MAX_SOURCE_CHARS = 512 * 1024
/** Recovering from errors can take quadratic time, and the agent wrote the text. */
const MAX_PARSE_MS = 5000
/** Anything deeper is kept as plain text, so that code may recurse over a tree. */
const MAX_DEPTH = 200

let runtime: Promise<{ parser: Parser; load: (bytes: Uint8Array) => Promise<Language> }> | undefined
const grammars = new Map<Grammar, Promise<Language>>()

/** Null when the text is too large or takes too long. Syntax errors leave `ERROR` nodes in the tree. */
export async function parse(grammar: Grammar, text: string): Promise<SyntaxNode | null> {
  if (text.length > MAX_SOURCE_CHARS) return null
  const { parser, load } = await (runtime ??= startRuntime())
  const loading = grammars.get(grammar) ?? readWasm(grammar).then(load)
  grammars.set(grammar, loading)
  parser.setLanguage(await loading)
  parser.reset()
  const deadlineMs = performance.now() + MAX_PARSE_MS
  const tree = parser.parse(text, null, { progressCallback: () => performance.now() > deadlineMs })
  if (!tree) return null
  try {
    return copyOf(tree, text)
  } finally {
    tree.delete()
  }
}

async function startRuntime(): NonNullable<typeof runtime> {
  const [{ Language, Parser }, wasmBinary] = await Promise.all([import('web-tree-sitter'), readWasm('runtime')])
  await Parser.init({ wasmBinary })
  // A grammar's lexer is one huge function. Optimising it costs V8 a second of CPU, which also delays exit.
  setFlagsFromString('--no-wasm-dynamic-tiering')
  setFlagsFromString('--no-wasm-tier-up')
  return { parser: new Parser(), load: (bytes) => Language.load(bytes) }
}

/** Read here, not by the library, since only `fs` can read from Electron's archive. */
function readWasm(name: keyof typeof WASM_FILES): Promise<Buffer> {
  const file = WASM_FILES[name]
  if (typeof BUNDLED === 'undefined') return readFile(createRequire(__filename).resolve(file))
  return readFile(join(__dirname, GRAMMAR_FOLDER, basename(file)))
}

/** The garbage collector cannot free a tree in WASM memory, so rules work on a copy. */
function copyOf(tree: Tree, text: string): SyntaxNode {
  const cursor = tree.walk()
  const named: boolean[] = []
  let line = 1
  let lineEnd = text.indexOf('\n')
  const copy = (parent: SyntaxNode | null, depth: number): SyntaxNode => {
    const { startIndex, endIndex, nodeTypeId } = cursor
    for (; lineEnd >= 0 && lineEnd < startIndex; line++) lineEnd = text.indexOf('\n', lineEnd + 1)
    const type = tree.language.types[nodeTypeId] ?? 'ERROR'
    const isNamed = (named[nodeTypeId] ??= cursor.nodeIsNamed)
    const node = new SyntaxNode(text, type, isNamed, cursor.currentFieldName, startIndex, endIndex, line, parent)
    if (isNamed && depth < MAX_DEPTH && cursor.gotoFirstChild()) {
      do node.children.push(copy(node, depth + 1))
      while (cursor.gotoNextSibling())
      cursor.gotoParent()
    }
    return node
  }
  try {
    return copy(null, 0)
  } finally {
    cursor.delete()
  }
}
