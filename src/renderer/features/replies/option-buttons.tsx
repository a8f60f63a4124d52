import { useMemo, type ReactElement } from 'react'
import { answerWith } from '@shared/choices'
import { readDecision } from '@shared/decide-options'
import { Button } from '../../ui'
import styles from './replies.module.css'

interface Props {
  question: string
  isDisabled: boolean
  onAnswer: (text: string) => void
}

/** A button for each numbered option of a question. */
export function OptionButtons({ question, isDisabled, onAnswer }: Props): ReactElement | null {
  const choices = useMemo(() => readDecision(question).options.map(answerWith), [question])
  if (choices.length === 0) return null
  return (
    <div role="group" aria-label="Options" className={styles.options}>
      {choices.map(({ label, text }) => (
        <Button key={text} isDisabled={isDisabled} onPress={() => onAnswer(text)}>
          <span className="truncate">{label}</span>
        </Button>
      ))}
    </div>
  )
}
