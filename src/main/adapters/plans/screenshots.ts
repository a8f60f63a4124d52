import type { CallOutput } from '@shared/contract'
import type { Plan } from '@shared/model/plan'
import { diskFiles, readBytes } from './disk'
import { screenshotFolder } from './formats/agent'

const MAX_SCREENSHOTS = 4

/** The last few pictures named `<task id>-<index>.png` in the plan's screenshot folder. */
export function screenshotsOf(projectDir: string, plan: Plan, taskId: string): CallOutput<'plan.screenshots'> {
  const folder = screenshotFolder(plan.file)
  return diskFiles(projectDir)
    .list(folder)
    .filter((name) => name.startsWith(`${taskId}-`) && name.endsWith('.png'))
    .sort(new Intl.Collator('en', { numeric: true }).compare)
    .slice(-MAX_SCREENSHOTS)
    .flatMap((name) => {
      const bytes = readBytes(projectDir, `${folder}/${name}`)
      return bytes ? [{ name, url: `data:image/png;base64,${bytes.toString('base64')}` }] : []
    })
}
