import type { SearchAddon } from '@xterm/addon-search'
import { ChevronDown, ChevronUp, Search } from 'lucide-react'
import { useEffect, useState, type ReactElement } from 'react'
import { IconButton, TextField } from '../../ui'
import styles from './live.module.css'

const AMBER = '#f0b64a'
const OPTIONS = {
  decorations: {
    matchBorder: AMBER,
    activeMatchBackground: AMBER,
    matchOverviewRuler: AMBER,
    activeMatchColorOverviewRuler: AMBER,
  },
}

/** Searches from the newest output backwards. */
export function TerminalSearch({ search }: { search: SearchAddon }): ReactElement {
  const [text, setText] = useState('')
  const [found, setFound] = useState({ resultIndex: -1, resultCount: 0 })
  useEffect(() => {
    const listener = search.onDidChangeResults(setFound)
    return () => listener.dispose()
  }, [search])

  const change = (next: string): void => {
    setText(next)
    search.findPrevious(next, { ...OPTIONS, incremental: true })
  }
  const older = (): unknown => search.findPrevious(text, OPTIONS)
  const newer = (): unknown => search.findNext(text, OPTIONS)
  const position = found.resultIndex < 0 ? `${found.resultCount}` : `${found.resultIndex + 1} of ${found.resultCount}`
  return (
    <div className={styles.search}>
      {text && (
        <>
          <span role="status" className="dim numeric">
            {found.resultCount > 0 ? position : 'No matches'}
          </span>
          <IconButton size="sm" icon={ChevronUp} label="Earlier match" onPress={older} />
          <IconButton size="sm" icon={ChevronDown} label="Later match" onPress={newer} />
        </>
      )}
      <TextField
        aria-label="Find in the output"
        placeholder="Find"
        icon={Search}
        className={styles.find}
        value={text}
        onChange={change}
        onKeyDown={(event) => {
          if (event.key === 'Enter') (event.shiftKey ? newer : older)()
          else if (event.key === 'Escape') change('')
          else event.continuePropagation()
        }}
      />
    </div>
  )
}
