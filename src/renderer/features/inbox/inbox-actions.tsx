import { LogIn, RotateCw } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import type { InboxItem } from '@shared/model/inbox'
import { shownId } from '@shared/task-names'
import { client, useAction, useRepo } from '../../client'
import { Button, Checkbox, Composer, Row, toast, toastError, type ButtonProps } from '../../ui'
import { openLogin } from '../consoles/store'
import { OptionButtons } from '../replies/option-buttons'

function ActionButton({ perform, ...props }: ButtonProps & { perform: () => Promise<unknown> }): ReactElement {
  const { run, pending } = useAction(perform)
  return <Button {...props} isPending={pending} onPress={() => run()} />
}

const PLACEHOLDERS: Partial<Record<InboxItem['kind'], string>> = {
  decide: 'Your answer…',
  blocked: 'Say what you fixed, or what to try…',
  parked: 'Give the next attempt a hint…',
}

function Answer({ item }: { item: InboxItem }): ReactElement {
  const { id, kind, repoId, taskId } = item
  const repo = useRepo(repoId)
  const [allowTestChanges, setAllowTestChanges] = useState(false)
  const answer = useAction(async (text: string, sent: () => void) => {
    const { resumed, problem, remedy } = await client.call('inbox.answer', {
      id,
      text,
      ...(allowTestChanges && { allowTestChanges }),
    })
    sent()
    const held = `Your answer is saved, but the loop did not resume. ${problem}`
    if (remedy && repoId)
      toast(held, { action: { label: remedy.label, perform: () => client.call(remedy.call, { repoId }) } })
    else if (problem) toastError(held)
    else toast(resumed ? `Answered. ${repo?.name} goes on.` : 'Answered. The next attempt gets it.')
  })
  const skip = async (): Promise<void> => {
    await client.call('inbox.skip', { id })
    toast(`${shownId(taskId) ?? 'The task'} is on hold.`, {
      undo: () => client.call('inbox.reopen', { id, unhold: true }),
    })
  }
  return (
    <>
      {kind === 'decide' && (
        <OptionButtons
          question={item.text}
          isDisabled={answer.pending}
          onAnswer={(text) => answer.run(text, () => {})}
        />
      )}
      <Composer
        draftKey={`answer:${id}`}
        label="Answer"
        placeholder={PLACEHOLDERS[kind] ?? ''}
        action="Answer and resume"
        primary
        pending={answer.pending}
        onSend={answer.run}
      >
        {kind !== 'decide' && <ActionButton perform={() => client.call('inbox.retry', { id })}>Try again</ActionButton>}
        {taskId && <ActionButton perform={skip}>Skip task</ActionButton>}
      </Composer>
      {taskId && /test/i.test(item.text) && (
        <Checkbox isSelected={allowTestChanges} onChange={setAllowTestChanges}>
          Let this task change or remove existing tests
        </Checkbox>
      )}
    </>
  )
}

/** What the user can do about an item, by its kind. */
export function InboxActions({ item }: { item: InboxItem }): ReactElement {
  const { id, agent } = item
  const isRunning = Boolean(useRepo(item.repoId)?.run)
  const dismiss = (): Promise<void> => client.call('inbox.dismiss', { id })
  const retry = (): Promise<void> => client.call('inbox.retry', { id })
  switch (item.kind) {
    case 'decide':
    case 'blocked':
    case 'parked':
      return <Answer item={item} />
    case 'host':
      return (
        <Row>
          {isRunning && (
            <ActionButton variant="primary" perform={() => client.call('inbox.allowHost', { id, always: false })}>
              Allow once
            </ActionButton>
          )}
          <ActionButton perform={() => client.call('inbox.allowHost', { id, always: true })}>Always allow</ActionButton>
          <ActionButton perform={dismiss}>Keep refusing</ActionButton>
        </Row>
      )
    case 'login':
      return (
        <Row>
          {agent && agent !== 'acp' && (
            <Button variant="primary" icon={LogIn} onPress={() => openLogin(agent, item.repoId ?? undefined)}>
              Log in
            </Button>
          )}
          <ActionButton perform={retry}>I have logged in: resume</ActionButton>
        </Row>
      )
    case 'account':
    case 'held-up':
      return (
        <Row>
          <ActionButton variant="primary" icon={RotateCw} perform={retry}>
            Resume
          </ActionButton>
        </Row>
      )
    case 'warning':
      return (
        <Row>
          <ActionButton perform={dismiss}>Got it</ActionButton>
        </Row>
      )
  }
}
