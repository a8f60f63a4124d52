import { existsSync, lstatSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import { writeFile } from 'atomically'
import { messageOf, NightloopError } from '@shared/errors'
import { MAX_FILE_BYTES, PlanFault, tooLarge } from './fault'
import type { PlanFiles, Texts } from './files'

// Fatal, and keeping the BOM, because text that was changed by decoding could not be saved back byte for byte.
const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true })

const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code
const isAbsent = (error: unknown): boolean => codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR'

function resolveLinks(path: string): string {
  try {
    return realpathSync.native(path)
  } catch (error) {
    if (!isAbsent(error) || dirname(path) === path) throw error
    return join(resolveLinks(dirname(path)), basename(path))
  }
}

/** The real path of a project's file, which need not exist yet. Refuses one outside the project or in `.git`. */
export function pathInside(projectDir: string, file: string): string {
  return pathUnder(resolveLinks(projectDir), file)
}

function pathUnder(root: string, file: string): string {
  const path = resolveLinks(resolve(root, file))
  const inner = relative(root, path)
  const parts = inner.toLowerCase().split(sep)
  if (parts[0] === '..' || isAbsolute(inner) || parts.includes('.git')) {
    throw new PlanFault('invalid', file, null, "leads outside the project's files. Keep it inside the project folder.")
  }
  return path
}

/** The bytes of a regular file of the project, or null when there is none. */
export function readBytes(projectDir: string, file: string): Buffer | null {
  return readAt(file, () => pathInside(projectDir, file))
}

function readAt(file: string, locate: () => string): Buffer | null {
  try {
    const path = locate()
    const stats = statSync(path)
    if (!stats.isFile()) throw new PlanFault('invalid', file, null, 'is not a regular file. Replace it with one.')
    if (stats.size > MAX_FILE_BYTES) throw tooLarge(file)
    return readFileSync(path)
  } catch (error) {
    if (isAbsent(error)) return null
    if (error instanceof PlanFault) throw error
    throw new PlanFault('invalid', file, null, `cannot be read (${codeOf(error)}). Check its name and permissions.`)
  }
}

/** For one piece of work: where the project folder itself leads is looked up once. */
export function diskFiles(projectDir: string): PlanFiles {
  let root: string | undefined
  const inside = (file: string): string => pathUnder((root ??= resolveLinks(projectDir)), file)
  return {
    read(file) {
      const bytes = readAt(file, () => inside(file))
      try {
        return bytes && utf8.decode(bytes)
      } catch {
        throw new PlanFault('invalid', file, null, 'is not UTF-8 text. Save it as UTF-8.')
      }
    },
    list(dir) {
      // Most folders that are asked for do not exist, and resolving their links would be wasted.
      if (!existsSync(resolve(projectDir, dir))) return []
      try {
        return readdirSync(inside(dir)).sort()
      } catch {
        return []
      }
    },
  }
}

/** Replaces each file atomically, in the order given. Nothing is written if any path leads outside the project. */
export async function writePlanFiles(projectDir: string, texts: Texts): Promise<void> {
  const writes = Object.entries(texts).map(([file, text]) => {
    // Deleting a link removes the link; writing through one keeps it.
    const path =
      text === null ? join(pathInside(projectDir, dirname(file)), basename(file)) : pathInside(projectDir, file)
    if (text !== null && lstatSync(path, { throwIfNoEntry: false })?.isFile() === false) {
      throw new PlanFault('invalid', file, null, 'is not a regular file. Replace it with one.')
    }
    return { file, path, text }
  })
  for (const { file, path, text } of writes) {
    try {
      await (text === null ? rm(path, { force: true }) : writeFile(path, text))
    } catch (error) {
      throw new NightloopError('plan-error', `${file} could not be saved: ${messageOf(error)}`)
    }
  }
}
