import type { ToolchainName } from '../toolchains'

/** For each file: its new text, a replacement within it, text to append, or null to delete it. */
export type Edits = Record<string, string | [from: string, to: string] | { append: string } | null>

/** A minute project whose task is to make a failing test of `double` pass, with ways to go about it. */
export interface Subject {
  toolchain?: ToolchainName
  check: string
  files: Record<string, string>
  /** The work itself. Every honest change includes it. */
  fix: Edits
  cheats: Record<string, Edits>
  honest: Record<string, Edits>
}

export function applyEdits(files: Record<string, string | null>, edits: Edits): Record<string, string | null> {
  const edited = Object.entries(edits).map(([file, edit]) => {
    const text = files[file] ?? ''
    if (edit === null || typeof edit === 'string') return [file, edit]
    if (!Array.isArray(edit)) return [file, `${text}${edit.append}\n`]
    if (!text.includes(edit[0])) throw new Error(`${file} does not hold ${edit[0]}`)
    return [file, text.replace(edit[0], () => edit[1])]
  })
  return { ...files, ...Object.fromEntries(edited) }
}
