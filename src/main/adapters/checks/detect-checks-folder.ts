/** Paths are relative to the project folder. */
export interface ProjectFiles {
  read(file: string): string | null
  list(dir: string): string[]
}

/** The project's folder or a subproject's, with paths relative to it. */
export interface Folder {
  names: Set<string>
  read: (file: string) => string | null
  list: (dir: string) => string[]
  /** Whether a line of its own or the project's .gitignore names this entry. */
  ignores: (name: string) => boolean
}

export function folderAt(files: ProjectFiles, dir: string): Folder {
  const at = (path: string): string => (dir === '.' ? path : `${dir}/${path}`)
  const names = new Set(files.list(dir))
  const patterns = (file: string): string[] =>
    (files.read(file) ?? '').split('\n').map((line) => line.trim().replace(/^\*\*\/|\/?\*?$/g, ''))
  return {
    names,
    read: (file) => (names.has(file) ? files.read(at(file)) : null),
    list: (inner) => files.list(at(inner)),
    ignores: (name) =>
      patterns(at('.gitignore')).some((line) => line === name || line === `/${name}`) ||
      patterns('.gitignore').includes(name),
  }
}
