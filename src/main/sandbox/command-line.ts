/** For a POSIX system. The file and the words stay arguments, so no shell reads them. */
export function withStdinFrom(file: string | undefined, argv: string[]): string[] {
  return file ? shell('file=$1; shift; exec "$@" < "$file"', file, ...argv) : argv
}

/** One word of a POSIX shell script. */
export function quote(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`
}

/** The values follow the script as $1, $2 and so on. */
export function shell(script: string, ...values: string[]): string[] {
  return ['/bin/sh', '-c', script, 'sh', ...values]
}
