import stripAnsi from 'strip-ansi'

/** Without colour codes, and with a newline wherever a terminal would start a line afresh. */
export function plainText(output: string): string {
  // A terminal ends every line with CRLF, and a split is several times faster on those than the pattern alone.
  return stripAnsi(output)
    .split('\r\n')
    .join('\n')
    .replace(/\r+\n?/g, '\n')
}
