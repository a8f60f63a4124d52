import { FileQuestion } from 'lucide-react'
import type { ReactElement } from 'react'
import { Card, CopyButton, EmptyState } from '../../ui'
import styles from './pane.module.css'

export function PromptTab({ prompt }: { prompt: string | null }): ReactElement {
  if (prompt === null) {
    return (
      <EmptyState icon={FileQuestion} title="The prompt is no longer kept">
        It was pruned with the transcript. The verdict stays.
      </EmptyState>
    )
  }
  return (
    <Card title="Exactly what the agent was given" actions={<CopyButton text={prompt} label="Copy the prompt" />}>
      <pre className={styles.prompt}>{prompt}</pre>
    </Card>
  )
}
