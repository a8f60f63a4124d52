import { Sparkles } from 'lucide-react'
import type { ReactElement } from 'react'
import * as Aria from 'react-aria-components'
import type { DraftBrief, DraftQuestion } from '@shared/model/draft'
import { Button, Card, Row, TextArea, useDraft } from '../../ui'
import styles from './drafting.module.css'

interface QuestionsProps {
  draftKey: string
  questions: DraftQuestion[]
  isPending: boolean
  onAnswer: (answers: DraftBrief['answers']) => void
}

export function Questions({ draftKey, questions, isPending, onAnswer }: QuestionsProps): ReactElement {
  const [typed, setTyped] = useDraft<DraftBrief['answers']>(draftKey, [])
  const answers = questions.map(({ question }) => ({
    question,
    answer: typed.find((earlier) => earlier.question === question)?.answer ?? '',
  }))
  const setAnswer = (index: number, answer: string): void =>
    setTyped(answers.map((old, at) => (at === index ? { ...old, answer } : old)))
  return (
    <div className={styles.questions}>
      {questions.map(({ question, options }, index) => (
        <Card key={index} className={styles.question}>
          <h3>{question}</h3>
          {options.length > 0 && (
            <Row>
              {options.map((option, at) => (
                <Aria.ToggleButton
                  key={at}
                  className={styles.option}
                  isSelected={answers[index]?.answer === option}
                  onChange={(chosen) => setAnswer(index, chosen ? option : '')}
                >
                  {option}
                </Aria.ToggleButton>
              ))}
            </Row>
          )}
          <TextArea
            aria-label={question}
            placeholder="Answer in your own words"
            rows={1}
            value={answers[index]?.answer}
            onChange={(answer) => setAnswer(index, answer)}
          />
        </Card>
      ))}
      <Button
        variant="primary"
        icon={Sparkles}
        className={styles.end}
        isPending={isPending}
        onPress={() => onAnswer(answers)}
      >
        Draft with these answers
      </Button>
    </div>
  )
}
