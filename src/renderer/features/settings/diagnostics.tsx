import { Download } from 'lucide-react'
import type { ReactElement } from 'react'
import { client, useAction } from '../../client'
import { Button } from '../../ui'
import { Setting } from './controls'

export function Diagnostics(): ReactElement {
  const save = useAction(async () => {
    const link = document.createElement('a')
    link.href = URL.createObjectURL(
      new Blob([await client.call('diagnostics.collect', {})], { type: 'application/json' }),
    )
    link.download = 'nightloop-diagnostics.json'
    link.click()
    URL.revokeObjectURL(link.href)
  })
  return (
    <Setting
      label="Diagnostics"
      help="A file to attach to a bug report: versions, states and the end of the log, without code, prompts or keys."
    >
      <Button icon={Download} isPending={save.pending} onPress={() => save.run()}>
        Save diagnostics
      </Button>
    </Setting>
  )
}
