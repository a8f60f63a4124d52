import { useCallback, useState, type ReactElement } from 'react'
import { AGENT_LABELS, SANDBOX_LABELS } from '@shared/labels'
import { client, useRepo } from '../../client'
import { Button, Callout, Dialog, toastError } from '../../ui'
import { TerminalView, type TerminalHandle } from '../../ui/terminal-view'
import styles from './console-dialog.module.css'
import { closeConsole, type ConsoleRequest } from './store'

interface Ending {
  failed: boolean
  text: string
}

function connect({ terminal }: TerminalHandle, request: ConsoleRequest, onEnd: (ending: Ending) => void): () => void {
  let consoleId: string | null = null
  const end = (failed: boolean, text: string): void => {
    consoleId = null
    onEnd({ failed, text })
  }
  const stop = client.subscribe(
    'console',
    { ...request, cols: terminal.cols, rows: terminal.rows },
    (event) => {
      if (event.type === 'opened') consoleId = event.consoleId
      else if (event.type === 'data') terminal.write(event.text)
      else if (event.code !== 0)
        end(true, event.code === null ? 'It was ended by a signal.' : `It exited with code ${event.code}.`)
      else {
        end(false, request.login ? 'The login has finished. Loops that waited for it go on.' : 'The shell has exited.')
      }
    },
    (failure) => end(true, failure.message),
  )
  const listeners = [
    terminal.onData((text) => consoleId && client.call('console.write', { consoleId, text }).catch(toastError)),
    terminal.onResize((size) => consoleId && client.call('console.resize', { consoleId, ...size }).catch(toastError)),
  ]
  terminal.focus()
  return () => {
    stop()
    for (const listener of listeners) listener.dispose()
  }
}

export function ConsoleDialog({ request }: { request: ConsoleRequest }): ReactElement {
  const repo = useRepo(request.repoId)
  const [ending, setEnding] = useState<Ending | null>(null)
  const attach = useCallback((handle: TerminalHandle) => connect(handle, request, setEnding), [request])
  const title = request.login ? `Log in to ${AGENT_LABELS[request.login]}` : `Shell in ${repo?.name}`
  const description = request.login
    ? 'Once for all repositories. Click a link to open it in your browser, then paste the code back here.'
    : repo && `${SANDBOX_LABELS[repo.sandbox]}: it reaches what the agent reaches. Type exit to leave.`
  const close = (
    <Button variant="primary" autoFocus onPress={closeConsole}>
      Done
    </Button>
  )
  return (
    <Dialog size="lg" title={title} description={description} keepsEscape={!ending} onClose={closeConsole}>
      <div className={styles.screen}>
        <TerminalView label={title} interactive attach={attach} />
      </div>
      {ending && (
        <Callout role="status" tone={ending.failed ? 'rejected' : 'neutral'} actions={close}>
          {ending.text}
        </Callout>
      )}
    </Dialog>
  )
}
