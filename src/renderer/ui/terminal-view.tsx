import { FitAddon } from '@xterm/addon-fit'
import { SearchAddon } from '@xterm/addon-search'
import { WebLinksAddon } from '@xterm/addon-web-links'
import { Terminal } from '@xterm/xterm'
import '@xterm/xterm/css/xterm.css'
import { use, useEffect, useEffectEvent, useRef, useState, type ReactElement } from 'react'
import { terminalTheme } from './terminal-theme'
import styles from './terminal-view.module.css'
import { useTheme } from './theme'

const FONT_SIZE = 12.5
const FONT = "'JetBrains Mono Variable', ui-monospace, monospace"
const SCROLLBACK_LINES = 10_000
/** Unlike `reset()`, this takes its turn behind text that is still being parsed. */
export const RESET_SCREEN = '\x1bc'

/** xterm measures its cell once, so the font has to be there first. */
const fontLoaded = document.fonts.load(`${FONT_SIZE}px ${FONT}`)

export interface TerminalHandle {
  terminal: Terminal
  search: SearchAddon
}

interface TerminalViewProps {
  label: string
  /** Takes the keyboard. Otherwise it only shows output, and keys such as Tab work as on the rest of the page. */
  interactive?: boolean
  /** Feeds the terminal, outside React, and returns what stops that. Runs again when it changes, so memoise it. */
  attach: (handle: TerminalHandle) => (() => void) | void
}

function openLink(_event: MouseEvent, url: string): void {
  window.open(url, '_blank', 'noreferrer')
}

/** An xterm that fills its flex parent. */
export function TerminalView({ label, interactive = false, attach }: TerminalViewProps): ReactElement {
  use(fontLoaded)
  const host = useRef<HTMLDivElement>(null)
  const [handle, setHandle] = useState<TerminalHandle | null>(null)
  const theme = useTheme()
  const colours = useEffectEvent(() => terminalTheme(theme))

  useEffect(() => {
    if (!host.current) return
    const terminal = new Terminal({
      fontFamily: FONT,
      fontSize: FONT_SIZE,
      lineHeight: 1.25,
      scrollback: SCROLLBACK_LINES,
      theme: colours(),
      minimumContrastRatio: 4.5,
      disableStdin: !interactive,
      convertEol: !interactive,
      cursorInactiveStyle: interactive ? 'outline' : 'none',
      linkHandler: { activate: openLink },
      // Highlighting every match of a search needs decorations.
      allowProposedApi: true,
    })
    const fit = new FitAddon()
    const search = new SearchAddon()
    for (const addon of [fit, search, new WebLinksAddon(openLink)]) terminal.loadAddon(addon)
    terminal.attachCustomKeyEventHandler((event) => interactive || event.key.startsWith('Page'))
    terminal.open(host.current)
    fit.fit()
    const resizes = new ResizeObserver(() => fit.fit())
    resizes.observe(host.current)
    setHandle({ terminal, search })
    return () => {
      resizes.disconnect()
      terminal.dispose()
    }
  }, [interactive])

  useEffect(() => {
    if (handle) handle.terminal.options.theme = terminalTheme(theme)
  }, [handle, theme])

  useEffect(() => (handle ? attach(handle) : undefined), [handle, attach])

  return (
    <div className={styles.frame} role="group" aria-label={label}>
      <div ref={host} className={styles.host} />
    </div>
  )
}
