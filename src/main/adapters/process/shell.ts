const SH = '/bin/sh'

/** One word of a POSIX shell script. */
export function quote(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`
}

/** The values follow the script as $1, $2 and so on. */
export function shell(script: string, ...values: string[]): string[] {
  return [SH, '-c', script, 'sh', ...values]
}

/** For a POSIX system. The file and the words stay arguments, so no shell reads them. */
export function withStdinFrom(file: string | undefined, argv: string[]): string[] {
  return file ? shell('file=$1; shift; exec "$@" < "$file"', file, ...argv) : argv
}

/** A line as the user would type it, for whichever system the sandbox holds: Windows runs Linux guests too. */
export function typedLine(line: string): string[] {
  return [SH, '-c', line]
}

/** What cmd.exe is to run in place of a `typedLine`, or null for any other command. It takes "/" to start an option. */
export function lineForCmd(file: string, [flag, line]: string[]): string | null {
  if (file !== SH || flag !== '-c' || line === undefined) return null
  return line.replace(/^[\w.-]+(\/[\w.-]+)+/, (program) => program.replaceAll('/', '\\'))
}

/** `C:\x` as `/c/x`, which is how Git Bash spells it and where a guest mounts it. Other text stays as it is. */
export function posixPath(path: string): string {
  if (process.platform !== 'win32' || !/^[a-z]:\\/i.test(path)) return path
  return `/${path.charAt(0).toLowerCase()}${path.slice(2).replaceAll('\\', '/')}`
}
