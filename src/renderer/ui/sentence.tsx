import type { ReactNode } from 'react'

/** One of the engine's sentences, which put commands between backticks. */
export function Sentence({ children }: { children: string }): ReactNode {
  return children.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))
}
