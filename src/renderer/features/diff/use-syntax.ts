import { useEffect, useState } from 'react'
import type { DiffLine } from '@shared/model/diff'
import type { Token } from './segments'

/** The colours of some lines. They arrive after the plain text, so that it never waits for the grammars. */
export function useSyntax(path: string, lines: DiffLine[]): Map<DiffLine, Token[]> | undefined {
  const [colours, setColours] = useState<Map<DiffLine, Token[]>>()
  useEffect(() => {
    const idle = requestIdleCallback(
      () => void import('./syntax').then(({ colourLines }) => setColours(colourLines(path, lines))),
      { timeout: 300 },
    )
    return () => cancelIdleCallback(idle)
  }, [path, lines])
  return colours
}
