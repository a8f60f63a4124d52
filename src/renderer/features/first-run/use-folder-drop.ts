import { useEffect } from 'react'
import { desktop } from '../../client'
import { toastError } from '../../ui'
import { addRepo } from './store'

/** Adds the folders that are dropped anywhere on the window, unless a screen takes the drop itself. */
export function useFolderDrop(): void {
  useEffect(() => {
    const handle = (event: DragEvent): void => {
      if (event.defaultPrevented || !event.dataTransfer?.types.includes('Files')) return
      event.preventDefault()
      if (event.type !== 'drop') return
      if (!desktop)
        return toastError('A browser does not tell where a dropped folder is. Type its path under Add repository.')
      for (const file of event.dataTransfer.files) void addRepo(desktop.pathOf(file))
    }
    window.addEventListener('dragover', handle)
    window.addEventListener('drop', handle)
    return () => {
      window.removeEventListener('dragover', handle)
      window.removeEventListener('drop', handle)
    }
  }, [])
}
