import { readdirSync, readFileSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import react from '@vitejs/plugin-react'
import { defineConfig, type MainViteConfig, type PreloadViteConfig, type RendererViteConfig } from 'electron-vite'
import type { Plugin } from 'vite'
import { GRAMMAR_FOLDER, WASM_FILES } from './src/main/adapters/checks/source/grammar-files'

const ENTRY_SUFFIX = '.entry.ts'
/** These load native code or programs from their own folders. Every other library is bundled. */
const EXTERNAL = /^(node-pty|better-sqlite3|better-sqlite3-node20|@anthropic-ai\/sandbox-runtime)(\/|$)/

const alias = { '@shared': resolve('src/shared'), '@main': resolve('src/main') }

/** Child processes and workers, each of which becomes out/main/NAME.js. */
function helperEntries(): Record<string, string> {
  const files = readdirSync('src/main', { recursive: true, encoding: 'utf8' }).filter((file) =>
    file.endsWith(ENTRY_SUFFIX),
  )
  return Object.fromEntries(files.map((file) => [basename(file, ENTRY_SUFFIX), resolve('src/main', file)]))
}

const grammars: Plugin = {
  name: 'tree-sitter-grammars',
  generateBundle() {
    for (const file of Object.values(WASM_FILES)) {
      const source = readFileSync(resolve('node_modules', file))
      this.emitFile({ type: 'asset', fileName: `${GRAMMAR_FOLDER}/${basename(file)}`, source })
    }
  },
}

const main: MainViteConfig = {
  plugins: [grammars],
  resolve: { alias },
  // A bundled ws would take the bundler's empty stand-ins for its optional native add-ons.
  define: { BUNDLED: 'true', 'process.env.WS_NO_BUFFER_UTIL': 'true', 'process.env.WS_NO_UTF_8_VALIDATE': 'true' },
  build: {
    target: 'node20.19',
    externalizeDeps: false,
    rolldownOptions: {
      input: { desktop: resolve('electron/main.ts'), cli: resolve('src/cli/main.ts'), ...helperEntries() },
      external: [EXTERNAL],
      // Chunks sit beside the entries, so that __dirname is out/main in all bundled code.
      output: {
        format: 'cjs',
        entryFileNames: '[name].js',
        chunkFileNames: 'chunk-[name]-[hash].js',
      },
    },
  },
}

/** A sandboxed preload script cannot load other files, so it is a single one. */
const preload: PreloadViteConfig = {
  resolve: { alias },
  build: {
    target: 'node20.19',
    externalizeDeps: false,
    rolldownOptions: { input: resolve('electron/preload.ts'), output: { format: 'cjs', entryFileNames: 'preload.js' } },
  },
}

const renderer: RendererViteConfig = {
  root: resolve('src/renderer'),
  base: './',
  resolve: { alias },
  plugins: [react()],
  build: {
    // Not Electron's Chromium alone: `serve` gives the same page to any browser.
    target: 'es2023',
    minify: true,
    // The page comes from the disk or over loopback.
    chunkSizeWarningLimit: 1500,
    // The content policy allows no data: URLs.
    assetsInlineLimit: 0,
    rolldownOptions: {
      input: resolve('src/renderer/index.html'),
      // Or every control of the kit, for the sake of its style sheet, would be loaded with the first screen.
      treeshake: { moduleSideEffects: [{ test: /[\\/]renderer[\\/]ui[\\/][\w-]+\.tsx?$/, sideEffects: false }] },
    },
  },
}

export default defineConfig(({ mode }) => (mode === 'main' ? { main } : { main, preload, renderer }))
