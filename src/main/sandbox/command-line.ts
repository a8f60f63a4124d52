/** For a POSIX system. The file and the words stay arguments, so no shell reads them. */
export function withStdinFrom(file: string | undefined, argv: string[]): string[] {
  return file ? ['/bin/sh', '-c', 'file=$1; shift; exec "$@" < "$file"', 'sh', file, ...argv] : argv
}
