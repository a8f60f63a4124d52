import { clsx } from 'clsx'
import type { ReactNode, ReactElement } from 'react'
import styles from './agent-text.module.css'

const FENCED = /^ {0,3}```[\w+#.-]*[ \t]*\r?\n([^]*?)\r?\n {0,3}```[ \t]*(?:\r?\n|$)/m
const CODE_OR_LINK = /(`[^`\n]+`|https?:\/\/[^\s<>`]*[^\s<>`.,;:!?)\]'"*])/

function inline(text: string): ReactNode[] {
  return text.split(CODE_OR_LINK).map((part, index) => {
    if (index % 2 === 0) return part
    if (part.startsWith('`')) return <code key={index}>{part.slice(1, -1)}</code>
    return (
      <a key={index} className="link" href={part} target="_blank" rel="noreferrer">
        {part}
      </a>
    )
  })
}

/**
 * An agent's words, character for character. Markdown would take the marks in `__init__.py` and `*.tmp` for emphasis,
 * and renumber a list. Only backticks are read, which change nothing between them.
 */
export function AgentText({ className, children }: { className?: string; children: string }): ReactElement {
  return (
    <div className={clsx(styles.text, className)}>
      {children
        .split(FENCED)
        .map((part, index) =>
          index % 2 ? (
            <pre key={index}>{part}</pre>
          ) : (
            part.trim() && <p key={index}>{inline(part.replace(/^[\r\n]+/, '').trimEnd())}</p>
          ),
        )}
    </div>
  )
}
