const squeeze = (line: string): string => line.replace(/\s+/g, '')

/**
 * Blanks the lines of `output` that repeat the prompt in order from its first line, also when they are prefixed,
 * wrapped, or mixed with other output. A tag that the agent itself prints stays, although the prompt holds it too.
 */
export function withoutEcho(output: string[], prompt: string): string[] {
  const promptLines = prompt.split(/[\r\n]+/).filter((line) => line.trim() !== '')
  const firstLine = promptLines[0]?.trim()
  if (firstLine === undefined) return output

  let next = promptLines.length
  /** What has not been seen yet of the prompt's current line, without its spaces. */
  let expected = ''
  const advance = (): void => {
    expected = squeeze(promptLines[next++] ?? '')
  }

  return output.map((line) => {
    if (!expected || !squeeze(line).includes(expected)) {
      if (line.includes(firstLine)) {
        next = 0
        advance()
      }
      if (!expected) return line
    }
    const seen = squeeze(line)
    if (seen.includes(expected)) {
      // After a prompt with no final newline, the agent's own words go on in the same line.
      const lastLine = next === promptLines.length ? promptLines[next - 1]?.trim() : undefined
      advance()
      return lastLine && line.includes(lastLine) ? line.slice(line.indexOf(lastLine) + lastLine.length) : ''
    }
    if (!expected.startsWith(seen)) return line
    expected = expected.slice(seen.length)
    return ''
  })
}
