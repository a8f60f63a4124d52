const grammar = (name: string): string => `@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`

/** Where each WASM file is in node_modules. The build copies them to GRAMMAR_FOLDER, beside the bundled code. */
export const WASM_FILES = {
  runtime: 'web-tree-sitter/web-tree-sitter.wasm',
  bash: grammar('bash'),
  c: 'tree-sitter-c/tree-sitter-c.wasm',
  go: grammar('go'),
  java: grammar('java'),
  python: grammar('python'),
  ruby: grammar('ruby'),
  rust: grammar('rust'),
  tsx: grammar('tsx'),
  typescript: grammar('typescript'),
}

export const GRAMMAR_FOLDER = 'grammars'

export type Grammar = Exclude<keyof typeof WASM_FILES, 'runtime'>
